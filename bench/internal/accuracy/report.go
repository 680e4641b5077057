package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/overlap-lint/overlap/bench/score"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// A row is one detector's scores for the pairs, by pool.
type row struct {
	name  string
	pools map[string][]score.Pair
}

type rows []row

func (r *rows) add(name string, c *catalog, pairs []score.Pair) {
	at := slices.IndexFunc(*r, func(earlier row) bool { return earlier.name == name })
	if at < 0 {
		at = len(*r)
		*r = append(*r, row{name, map[string][]score.Pair{}})
	}
	for i, p := range pairs {
		(*r)[at].pools[c.pairs[i].pool] = append((*r)[at].pools[c.pairs[i].pool], p)
	}
}

func (b *benchmark) report(ctx context.Context, out io.Writer) error {
	var gates, peers rows
	for _, c := range b.usedFor("fit") {
		if c.pooled(near, more, blocked, removed) == nil {
			continue
		}
		leftOut := gate
		leftOut.Stages.Likelihood = fit(b.examples(c.repository)).likelihood
		index, err := leftOut.Index(ctx, c.input)
		if err != nil {
			return err
		}
		unseen, errUnseen := score.Gate(index, c.labels())
		asFitted, errAsFitted := score.Gate(c.index, c.labels())
		if err := errors.Join(errUnseen, errAsFitted); err != nil {
			return err
		}
		gates.add("overlap, its repository left out of the fit", c, unseen)
		gates.add("overlap, as fitted", c, asFitted)
		if c.pooled(near, more) != nil {
			if err := b.scorePeers(ctx, c, &peers); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "detector\tAP near\tAP more\tnear: right\tduplicates\tmore: right\tduplicates\tblocks right\tstill loud\tremovals loud\treported")
	for i, r := range slices.Concat(gates, peers) {
		fmt.Fprintf(table, "%s\t%.2f\t%.2f", r.name, *score.Measure(r.pools[near]).AveragePrecision, *score.Measure(r.pools[more]).AveragePrecision)
		if i < len(gates) {
			r.writeCounts(table)
		} else {
			fmt.Fprint(table, "\t\t\t\t\t\t\t\t")
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table, "\nleft out, near and more\tright")
	for _, rule := range score.Measure(slices.Concat(gates[0].pools[near], gates[0].pools[more])).ByRule {
		fmt.Fprintf(table, "%s\t%d of %d\n", rule.Rule, rule.Right, rule.Found)
	}
	return table.Flush()
}

func (r row) writeCounts(table io.Writer) {
	right := func(pool string, isFound func(score.Pair) bool) {
		rates := score.RatesOf(r.pools[pool], isFound)
		fmt.Fprintf(table, "\t%d of %d", rates.Right, rates.Found)
	}
	found := func(pairs []score.Pair, isFound func(score.Pair) bool) {
		rates := score.RatesOf(pairs, isFound)
		fmt.Fprintf(table, "\t%d of %d", rates.Right, rates.Overlaps)
	}
	for _, pool := range []string{near, more} {
		right(pool, score.Pair.IsReported)
		found(lists.Filter(r.pools[pool], func(p score.Pair) bool { return p.Label == "duplicate" }), score.Pair.IsReported)
	}
	right(blocked, score.Pair.IsBlocked)
	found(r.pools[blocked], score.Pair.IsReported)
	found(r.pools[removed], score.Pair.IsReported)
	found(r.pools[removed], func(p score.Pair) bool { return p.Level != score.None })
}
