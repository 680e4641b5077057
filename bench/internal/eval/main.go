// Command eval measures the rankings against labelled pairs, and the bounded
// searches against their exact answers.
//
// CATALOGS holds one folder for each catalog. LABELS has tab-separated columns
// catalog, left, right and label; any label but "distinct" is an overlap.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: eval CATALOGS LABELS")
	}
	if err := evaluate(context.Background(), os.Args[1], os.Args[2], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// lowestScore is where a ranking is cut; labelled pairs below it tie for last.
const lowestScore = 0.05

type label struct {
	catalog    string
	pair       [2]string
	isOverlap  bool
	raw, score float64
}

func pairOf(a, b string) [2]string { return [2]string{min(a, b), max(a, b)} }

func evaluate(ctx context.Context, catalogs, labelFile string, out io.Writer) error {
	labels, err := readLabels(labelFile)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(catalogs)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "catalog\tlabels\tAP raw\tAP distinctive\tsimilar found\tfamilies found")
	var all []label
	for _, entry := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() }) {
		root, err := corpus.OnDisk(filepath.Join(catalogs, entry.Name()))
		if err != nil {
			return err
		}
		root.Dir = ""
		input := detector.Input{Roots: []corpus.Root{root}}
		own := slices.DeleteFunc(slices.Clone(labels), func(l label) bool { return l.catalog != entry.Name() })
		if err := score(ctx, input, own); err != nil {
			return err
		}
		similar, families, err := recall(ctx, input)
		if err != nil {
			return err
		}
		all = append(all, own...)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", entry.Name(), figures(own), similar, families)
	}
	if len(all) < len(labels) {
		return fmt.Errorf("%d labels name a catalog that %s lacks", len(labels)-len(all), catalogs)
	}
	fmt.Fprintf(table, "pooled\t%s\t\n", figures(all))
	return table.Flush()
}

func readLabels(name string) (labels []label, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) < 4 {
			return nil, fmt.Errorf("%s:%d: want catalog, left, right and label, separated by tabs", name, i+2)
		}
		labels = append(labels, label{catalog: fields[0], pair: pairOf(path.Join(fields[1], "SKILL.md"), path.Join(fields[2], "SKILL.md")), isOverlap: fields[3] != "distinct"})
	}
	return labels, nil
}

func score(ctx context.Context, input detector.Input, labels []label) error {
	if len(labels) == 0 {
		return nil
	}
	scores := map[detector.Weighting]map[[2]string]float64{detector.RawWeights: {}, detector.DistinctiveWeights: {}}
	for weighting, of := range scores {
		report, err := detector.New(detector.DefaultPolicy()).Prose(ctx, input, detector.ProseQuery{Weighting: weighting, Threshold: lowestScore})
		if err != nil {
			return err
		}
		for _, pair := range report.Pairs {
			of[pairOf(pair.APath, pair.BPath)] = pair.Similarity
		}
	}
	for i, l := range labels {
		labels[i].raw, labels[i].score = scores[detector.RawWeights][l.pair], scores[detector.DistinctiveWeights][l.pair]
	}
	return nil
}

func figures(labels []label) string {
	if !slices.ContainsFunc(labels, func(l label) bool { return l.isOverlap }) {
		return fmt.Sprintf("%d\t-\t-", len(labels))
	}
	return fmt.Sprintf("%d\t%.3f\t%.3f", len(labels),
		averagePrecision(labels, func(l label) float64 { return l.raw }), averagePrecision(labels, func(l label) float64 { return l.score }))
}

// averagePrecision counts ties against the ranking.
func averagePrecision(labels []label, score func(label) float64) float64 {
	lateness := map[bool]int{true: 1}
	ranked := slices.SortedFunc(slices.Values(labels), func(a, b label) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), lateness[a.isOverlap]-lateness[b.isOverlap])
	})
	hits, sum := 0.0, 0.0
	for rank, l := range ranked {
		if l.isOverlap {
			hits++
			sum += hits / float64(rank+1)
		}
	}
	return sum / hits
}
