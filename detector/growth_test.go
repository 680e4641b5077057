package detector_test

import (
	"context"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/corpus/synth"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/handoff"
)

type cost struct{ bytes, postings, allocations float64 }

// countingScans returns a gate that counts the bytes in which it looks for hand-offs.
func countingScans() (detector.Gate, *atomic.Int64) {
	g, scanned := gate, &atomic.Int64{}
	g.Stages.Mentions = func(names *handoff.Names, text string, into []handoff.Mention) []handoff.Mention {
		scanned.Add(int64(len(text)))
		return gate.Stages.Mentions(names, text, into)
	}
	return g, scanned
}

// costOf lists the files itself: listing a folder in memory is quadratic, and no part of the gate.
func costOf(t *testing.T, shape synth.Shape, size int) (cost, detector.Report) {
	t.Helper()
	files := must(synth.Catalog{Shape: shape, Size: size, Seed: 1}.Files())
	var listing corpus.Listing
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := corpus.File{FS: plant.Files{name: files[name]}.Root().FS, Name: name, Path: name}
		if path.Ext(name) == ".feature" {
			listing.Features = append(listing.Features, file)
		} else if path.Base(name) == "SKILL.md" {
			listing.Entries = append(listing.Entries, corpus.Entry{Kind: corpus.Skill, Name: path.Base(path.Dir(name)), Main: file})
		}
	}
	g, scanned := countingScans()
	g.Stages.Find = func(context.Context, []corpus.Root, corpus.Options) (corpus.Listing, error) { return listing, nil }
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	report := must(g.Run(t.Context(), detector.Input{}))
	runtime.ReadMemStats(&after)
	return cost{float64(scanned.Load()), float64(report.PostingsVisited), float64(after.Mallocs - before.Mallocs)}, report
}

func TestWorkGrowsWithSizeAndNotWithPairs(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads 20 MB")
	}
	const small, factor = 400, 4
	for _, shape := range []synth.Shape{synth.Ordinary, synth.Template, synth.Scenarios, synth.OneScenario} {
		before, _ := costOf(t, shape, small)
		after, report := costOf(t, shape, factor*small)
		// Pairs would grow 16-fold. Posting lists are still filling up to their bound at this size.
		if after.bytes > 1.2*factor*before.bytes || after.allocations > 1.2*factor*before.allocations || after.postings > 2*factor*before.postings {
			t.Errorf("%s: %+v grows to %+v", shape, before, after)
		}
		if isOne := shape == synth.Template || shape == synth.OneScenario; isOne &&
			len(slices.DeleteFunc(report.Findings, func(f detector.Finding) bool { return f.Rule == detector.Similar })) != 1 {
			t.Errorf("%s: %d findings", shape, len(report.Findings))
		}
	}
}

func TestEachTextIsScannedOnce(t *testing.T) {
	g, scanned := countingScans()
	must(g.Run(t.Context(), catalog{"a": "12345", "a/b.md": "123", "c": ""}.input()))
	expect(t, int64(len("\n12345")+len("123")+len("\n")), scanned.Load())
}

func TestTwoGroupsOfCopiesGetOneVerdict(t *testing.T) {
	c, counted, verdicts := catalog{}, gate, 0
	for i := range 20 {
		c[fmt.Sprint("s", i)] = words(fmt.Sprint(i%2), 60) + shell("x", 8) + shell(fmt.Sprint("own", i%2, "n"), 2)
	}
	counted.Stages.Verdict = func(policy detector.Tolerance, pair detector.Pair) detector.Verdict {
		verdicts++
		return gate.Stages.Verdict(policy, pair)
	}
	// The two groups are one pair, and each has one within it. A pair takes three verdicts:
	// one to see if it would block, one for the pair, and one for its level without --advisory and --strict.
	if must(counted.Run(t.Context(), c.input())); verdicts != 3*3 {
		t.Errorf("%d verdicts for 100 pairs", verdicts)
	}
}
