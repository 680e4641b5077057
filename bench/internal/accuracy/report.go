package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"text/tabwriter"

	"github.com/overlap-lint/overlap/bench/score"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// A row holds one detector's results for the labelled pairs. They are grouped by pool, which is how
// the pairs were chosen, such as "near" or "removed".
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

//go:embed peers.py
var peersScript string

func (b *benchmark) scorePeers(ctx context.Context, c *catalog, peers *rows) error {
	folders := c.folders()
	for _, weighting := range []detector.Weighting{detector.DistinctiveWeights, detector.RawWeights} {
		var scores []score.Scored
		for i, cosine := range c.index.Cosines(weighting, folders) {
			scores = append(scores, score.Scored{Left: folders[i][0], Right: folders[i][1], Score: cosine})
		}
		peers.add(string(weighting)+" cosine", c, score.Other(scores, c.labels()))
	}
	if b.python == "" {
		return nil
	}
	results, err := b.runPython(ctx, c.index.Skills(), folders)
	for _, result := range results {
		peers.add(result.Name, c, score.Other(result.Pairs, c.labels()))
	}
	return err
}

type peerResult struct {
	Name  string
	Pairs []score.Scored
}

// runPython runs the other detectors ("peers") on the pairs. They get the text as overlap has parsed
// it, so that differences in parsing do not affect their scores.
func (b *benchmark) runPython(ctx context.Context, skills []corpus.Entry, pairs [][2]string) (results []peerResult, err error) {
	request := struct {
		Descriptions map[string]string `json:"descriptions"`
		Bodies       map[string]string `json:"bodies"`
		Pairs        [][2]string       `json:"pairs"`
	}{map[string]string{}, map[string]string{}, pairs}
	for _, files := range skills {
		skill, _ := corpus.ReadEntry(corpus.Entry{Main: files.Main})
		request.Descriptions[path.Dir(files.Main.Path)] = skill.Description
		request.Bodies[path.Dir(files.Main.Path)] = skill.Body.Text
	}
	input, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, b.python, "-c", peersScript, b.jscpd)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, err
	}
	return results, json.Unmarshal(output, &results)
}

// A tally counts how many findings are right, out of a total.
type tally struct{ right, all int }

func (t *tally) add(isRight bool) {
	t.all++
	if isRight {
		t.right++
	}
}

func (t tally) String() string { return fmt.Sprintf("%d of %d", t.right, t.all) }

// reportBlind prints how many errors and warnings are right on the "blind" catalogs, which were never
// used for tuning. It also counts the catalogs that the gate blocks although none of their errors is
// labelled as right.
func (b *benchmark) reportBlind(ctx context.Context, out io.Writer) error {
	byLevel := map[corpus.Level]*tally{corpus.Error: {}, corpus.Warning: {}}
	var red, undeserved tally
	unlabelled := 0
	for _, c := range b.usedFor(blind) {
		report, err := gate.Run(ctx, c.input)
		if err != nil {
			return err
		}
		isDeserved := false
		for _, f := range report.Findings {
			if f.Level == corpus.Note {
				continue
			}
			if label, exists := c.labelOf(f); exists {
				byLevel[f.Level].add(label.IsOverlap())
				isDeserved = isDeserved || f.Level == corpus.Error && label.IsOverlap()
			} else {
				unlabelled++
			}
		}
		red.add(report.Outcome == detector.Blocked)
		undeserved.add(report.Outcome == detector.Blocked && !isDeserved)
	}
	_, err := fmt.Fprintf(out, "\nblind catalogs\nerrors right: %v\nwarnings right: %v\nfindings with no label: %d\nred: %v, undeserved: %v\n",
		byLevel[corpus.Error], byLevel[corpus.Warning], unlabelled, red, undeserved)
	return err
}

// labelOf returns the label of a pair whose two entries are both members of f, if there is one.
func (c *catalog) labelOf(f detector.Finding) (detector.Label, bool) {
	has := func(id string) bool {
		return slices.ContainsFunc(f.Members, func(m detector.Member) bool { return corpus.IDOf(m.Path) == id })
	}
	p, exists := lists.Find(c.pooled(blind), func(p pair) bool { return has(p.Left) && has(p.Right) })
	return p.Label, exists
}

// reportKeepers takes the duplicate pairs of which maintainers removed one skill, and prints how
// often the cleanup command would keep the same skill as they did. It tries each pair twice:
// without labels, and with the pair labelled duplicate.
func (b *benchmark) reportKeepers(ctx context.Context, out io.Writer) error {
	var asItIs, labelled tally
	for _, c := range b.all {
		for _, p := range c.pooled(removed) {
			for _, t := range []*tally{&asItIs, &labelled} {
				input := c.input
				if t == &labelled {
					input.Labels = []detector.Label{p.Label}
				}
				index, err := gate.Index(ctx, input)
				if err != nil {
					return err
				}
				advice := detector.Runs{{Index: index, Report: index.Report()}}.Cleanup(nil)
				if isRight := prefers(advice, p.Right, p.Left); isRight || prefers(advice, p.Left, p.Right) {
					t.add(isRight)
				}
			}
		}
	}
	_, err := fmt.Fprintf(out, "\nthe keeper is the one that maintainers kept: %v that cleanup decides unasked, %v once labelled duplicate\n",
		asItIs, labelled)
	return err
}

// prefers reports whether advice favours the first of two skills, whose folders are kept and other.
// It does if it drops the second in favour of the first, or proposes to generate the second from
// the first.
func prefers(advice detector.Advice, kept, other string) bool {
	for _, group := range advice.Groups {
		for _, drop := range group.Drop {
			if corpus.IDOf(group.Keep) == kept && corpus.IDOf(drop.Path) == other {
				return true
			}
		}
	}
	for _, shared := range advice.OneSource {
		if corpus.IDOf(shared.Source) == kept && slices.ContainsFunc(shared.Others, func(main string) bool { return corpus.IDOf(main) == other }) {
			return true
		}
	}
	return false
}
