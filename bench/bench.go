// Package bench measures how the gate scales with the size of a catalog. It also times each fast
// algorithm against its slow equivalent from package oracle, and fails if their results differ.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/corpus/synth"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/oracle"
)

// ErrWrong is wrapped by the error for a wrong result: a planted duplicate was missed, or a fast
// algorithm and its slow equivalent disagree.
var ErrWrong = errors.New("wrong result")

// MaxSlowSize is the largest catalog that the slow all-pairs algorithms are run on.
const MaxSlowSize = 5000

// Options says which catalogs Run measures, and how many times.
type Options struct {
	Sizes []int // catalog sizes, in skills; nil means 33, 300, 600 and 3000
	// Roots, if set, is a real catalog. Each size is then a random subset of it, chosen by Seed.
	// Without Roots, the catalogs are generated.
	Roots []corpus.Root
	Seed  uint64
	// Samples is how many times each algorithm is timed. 0 means six, the fewest that give a
	// confidence interval, or fewer if that would take long.
	Samples  int
	Progress func(done, total int)
}

// Run times gate on catalogs of each size in options. Generated catalogs are written to a temporary
// folder, so that the timings include reading files from disk.
func Run(ctx context.Context, gate detector.Gate, options Options) (Result, error) {
	sizes := lists.Set(options.Sizes)
	if len(sizes) == 0 {
		sizes = []int{33, 300, 600, 3000}
	}
	b := runner{ctx: ctx, gate: gate, Options: options}
	measure := b.synthetic
	if len(options.Roots) > 0 {
		listing, err := corpus.Find(ctx, options.Roots, gate.Policy.Options)
		if err != nil {
			return Result{}, err
		}
		whole := max(len(listing.Entries), min(1, len(listing.Features)))
		if whole == 0 {
			return Result{}, errors.New("there is no skill or feature to measure")
		}
		sizes = append(lists.Filter(sizes, func(size int) bool { return size < whole }), whole)
		measure = func(size int) error {
			return b.measure(subset(listing, size, options.Seed), options.Roots, size == whole, nil)
		}
	}
	for i, size := range sizes {
		if options.Progress != nil {
			options.Progress(i, len(sizes))
		}
		if err := measure(size); err != nil {
			return Result{}, err
		}
	}
	byName := lists.GroupBy(b.rows, func(row Row) string { return row.Name })
	return Result{Benchmarks: lists.Map(byName, newBenchmark), Planted: b.planted}, nil
}

type runner struct {
	Options
	ctx     context.Context
	gate    detector.Gate
	rows    []Row
	planted int
}

func (b *runner) synthetic(size int) error {
	folder, err := os.MkdirTemp("", "overlap-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	var plants []synth.Plant
	for _, shape := range []synth.Shape{synth.Ordinary, synth.Scenarios} {
		catalog := synth.Catalog{Shape: shape, Size: size, Seed: b.Seed}
		if err := catalog.Write(b.ctx, folder); err != nil {
			return err
		}
		plants = append(plants, catalog.Plants()...)
	}
	root, err := corpus.OnDisk(folder)
	if err := cmp.Or(err, age(folder)); err != nil {
		return err
	}
	listing, err := corpus.Find(b.ctx, []corpus.Root{root}, corpus.Options{})
	if err != nil {
		return err
	}
	return b.measure(listing, []corpus.Root{root}, true, plants)
}

func subset(listing corpus.Listing, size int, seed uint64) corpus.Listing {
	if size >= len(listing.Entries) {
		return listing
	}
	chosen := rand.New(rand.NewPCG(seed, 0)).Perm(len(listing.Entries))[:size]
	return corpus.Listing{Entries: lists.Map(lists.Set(chosen), func(s int) corpus.Entry { return listing.Entries[s] })}
}

func (b *runner) race(twin oracle.Twin, size int) error {
	var fast, slow []oracle.Edge
	row := Row{Name: twin.Name, Size: size, Fast: b.time(func() { fast = twin.Fast() })}
	if size <= MaxSlowSize && b.ctx.Err() == nil {
		row.Slow = new(b.time(func() { slow = twin.Slow() }))
		row.Ratio = new(row.Slow.Median / row.Fast.Median)
		if !slices.Equal(fast, slow) {
			return fmt.Errorf("%w: at size %d, the %s index (%d answers) and its twin (%d) disagree", ErrWrong, size, twin.Name, len(fast), len(slow))
		}
	}
	b.rows = append(b.rows, row)
	return b.ctx.Err()
}

func (b *runner) measure(listing corpus.Listing, roots []corpus.Root, isWhole bool, plants []synth.Plant) error {
	catalog := oracle.Load(listing)
	size := cmp.Or(catalog.Skills(), catalog.Scenarios())
	for _, twin := range catalog.Twins() {
		twinSize := size
		if twin.Name == "scenarios" {
			twinSize = catalog.Scenarios()
		}
		if err := b.race(twin, twinSize); err != nil {
			return err
		}
	}
	gate := b.gate
	if !isWhole {
		gate.Stages.Find = func(context.Context, []corpus.Root, corpus.Options) (corpus.Listing, error) { return listing, nil }
	}
	var report detector.Report
	var err error
	b.rows = append(b.rows, Row{Name: "gate", Size: size, Fast: b.time(func() { report, err = gate.Run(b.ctx, detector.Input{Roots: roots}) })})
	if err != nil {
		return err
	}
	b.planted += len(plants)
	return cmp.Or(checkPlants(report, plants), b.measureIndex(size, listing, roots))
}

func checkPlants(report detector.Report, plants []synth.Plant) error {
	type membership struct{ rule, name string }
	findingsOf := map[membership][]int{}
	for i, finding := range report.Findings {
		for _, member := range finding.Members {
			key := membership{string(finding.Rule), member.Name}
			findingsOf[key] = append(findingsOf[key], i)
		}
	}
	for _, p := range plants {
		inBoth := func(i int) bool { return slices.Contains(findingsOf[membership{p.Rule, p.Names[1]}], i) }
		if !slices.ContainsFunc(findingsOf[membership{p.Rule, p.Names[0]}], inBoth) {
			return fmt.Errorf("%w: the planted %s of %s and %s was missed", ErrWrong, p.Rule, p.Names[0], p.Names[1])
		}
	}
	return nil
}

// measureIndex times three uses of a stored index: building it, judging one new skill against it, and
// updating it after one skill in a hundred has been removed or added.
func (b *runner) measureIndex(size int, listing corpus.Listing, roots []corpus.Root) error {
	if len(listing.Entries) == 0 {
		return nil
	}
	folder, err := os.MkdirTemp("", "overlap-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "index")
	var errs []error
	store := func(skills []corpus.Entry) {
		gate := b.gate
		gate.Stages.Find = func(ctx context.Context, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
			_, err := corpus.Find(ctx, roots, options) // Listing the files takes much of an update's time, so it must be timed too.
			return corpus.Listing{Entries: skills}, err
		}
		_, err := gate.Store(b.ctx, file, detector.Input{Roots: roots})
		errs = append(errs, err)
	}
	measure := func(name string, job func()) { b.rows = append(b.rows, Row{Name: name, Size: size, Fast: b.time(job)}) }

	measure("index-build", func() {
		errs = append(errs, os.RemoveAll(file))
		store(listing.Entries)
	})
	source, _ := corpus.ReadEntry(listing.Entries[len(listing.Entries)/2])
	candidate := detector.Input{Candidates: []corpus.Root{plant.Copy(source, "candidate").Root()}}
	measure("look-up", func() {
		_, err := b.gate.LookUp(b.ctx, file, candidate)
		errs = append(errs, err)
	})
	const mostChanged = 100
	states, turn := [2][]corpus.Entry{listing.Entries[min(1+size/100, mostChanged):], listing.Entries}, 0
	measure("index-update", func() {
		store(states[turn%2])
		turn++
	})
	return cmp.Or(errs...)
}

// age sets the times of the files in folder back by an hour. An index update always reads very
// recent files again, which would distort the timing.
func age(folder string) error {
	then := time.Now().Add(-time.Hour)
	return filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error { return cmp.Or(err, os.Chtimes(name, then, then)) })
}
