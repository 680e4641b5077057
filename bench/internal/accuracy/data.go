package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

type benchmark struct {
	data, clones, catalogs, python, jscpd string

	all []*catalog
}

// A catalog is one folder of a repository at one commit, and its labelled pairs.
type catalog struct {
	name, repository, commit, root string
	use                            string // fit, tuning (thresholds only), requests (for routing) or blind
	input                          detector.Input
	index                          *detector.Index // under the default policy
	pairs                          []pair
}

type pair struct {
	detector.Label
	pool     string
	features detector.Features
}

// The pools of pairs.
const (
	near    = "near"
	more    = "more"
	drawn   = "drawn" // chosen by an earlier model, so used for fitting and never for scoring
	blocked = "blocked"
	removed = "removed"
	far     = "far"   // drawn at random, and taken to be distinct
	blind   = "blind" // every error and warning in the blind catalogs, which nothing was tuned on
)

func (b *benchmark) table(name string) ([][]string, error) {
	file, err := os.Open(filepath.Join(b.data, name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return rows[min(1, len(rows)):], nil
}

func (b *benchmark) load(ctx context.Context, onlyFit bool) error {
	catalogs, errCatalogs := b.table("catalogs.tsv")
	pairs, errPairs := b.table("pairs.tsv")
	removals, errRemovals := b.table("removals.tsv")
	if err := errors.Join(errCatalogs, errPairs, errRemovals); err != nil {
		return err
	}
	for _, row := range removals {
		pairs = append(pairs, []string{row[0], row[1], row[2], removed, "duplicate"})
	}
	for _, row := range catalogs {
		c := &catalog{name: row[0], repository: row[1], commit: row[2], root: row[3], use: row[4]}
		if onlyFit && c.use != "fit" {
			continue
		}
		for _, p := range pairs {
			if p[0] == c.name {
				c.pairs = append(c.pairs, pair{Label: detector.Label{Left: p[1], Right: p[2], Label: p[4]}, pool: p[3]})
			}
		}
		if err := b.read(ctx, c); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		b.all = append(b.all, c)
	}
	return nil
}

// read lays out a catalog, adds one random pair for every three labelled ones, and computes the
// features of all of them.
func (b *benchmark) read(ctx context.Context, c *catalog) error {
	folder, err := b.layOut(ctx, c)
	if err != nil {
		return err
	}
	root, err := corpus.OnDisk(filepath.Join(folder, c.root))
	if err != nil {
		return err
	}
	root.Dir = c.root
	c.input = detector.Input{Roots: []corpus.Root{root}}
	if c.index, err = gate.Index(ctx, c.input); err != nil {
		return err
	}
	skills, random := c.index.Skills(), rand.New(rand.NewPCG(1, 1))
	for range len(c.pairs) / 3 {
		drawn := random.Perm(len(skills))
		c.pairs = append(c.pairs, pair{
			pool: far, Label: detector.Label{
				Left: path.Dir(skills[drawn[0]].Main.Path), Right: path.Dir(skills[drawn[1]].Main.Path), Label: "distinct",
			},
		})
	}
	assessments, err := c.index.Assess(c.folders())
	for i := range assessments {
		c.pairs[i].features = assessments[i].Features
	}
	return err
}

func (c *catalog) labels() []detector.Label {
	return lists.Map(c.pairs, func(p pair) detector.Label { return p.Label })
}

func (c *catalog) folders() [][2]string {
	return lists.Map(c.pairs, func(p pair) [2]string { return [2]string{p.Left, p.Right} })
}

// gate is the one that is measured.
var gate = detector.New(detector.DefaultPolicy())

// pooled returns the catalog's pairs that are in one of pools.
func (c *catalog) pooled(pools ...string) []pair {
	return lists.Filter(c.pairs, func(p pair) bool { return slices.Contains(pools, p.pool) })
}

// usedFor returns the catalogs that have the given use.
func (b *benchmark) usedFor(use string) []*catalog {
	return lists.Filter(b.all, func(c *catalog) bool { return c.use == use })
}

// examples returns the pairs of every repository but one.
func (b *benchmark) examples(leftOut string) (pairs []pair) {
	for _, c := range b.all {
		if c.use == "fit" && c.repository != leftOut {
			pairs = slices.Concat(pairs, c.pairs)
		}
	}
	return pairs
}
