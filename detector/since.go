package detector

import (
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// Since compares the catalog with an earlier state. It returns the errors that a run against that
// state's Snapshot would report, and whether any entry or scenario differs. It is faster than such
// a run, because it applies only the rules that can block.
func (x *Index) Since(earlier *Index) (blocking []Finding, differs bool) {
	snapshot := known.NewSnapshot(earlier.read.Pools, earlier.read.Problems)
	change := snapshot.ChangeTo(x.read.Pools, x.read.Listed)
	if change.IsEmpty() {
		return nil, !maps.Equal(x.read.Listed, earlier.read.Listed) || len(x.index.Fingerprints) != len(earlier.index.Fingerprints)
	}
	canBlock := func(rule *Definition) bool {
		return rule.Level == corpus.Error || x.gate.Policy.LevelOf(rule.Name) == corpus.Error
	}
	findings := lists.Filter(x.run(Selection{canBlock, rules.Nearest}), Finding.IsError)
	change.Mark(findings)
	if !slices.ContainsFunc(findings, Finding.IsChanged) {
		return nil, true
	}
	baseline := known.BaselineOf(earlier.run(Selection{canBlock, snapshotSimilar}))
	baseline.Earlier = snapshot
	later := *x
	later.input.Baselines = append(slices.Clone(x.input.Baselines), baseline)
	return lists.Filter(later.report(findings, action.Counts{}, false).Findings, Finding.IsError), true
}

// snapshotSimilar is how many similar notes a snapshot records for each skill. It is far more than
// a report shows, so that an old pair does not look new when it moves up the ranking.
const snapshotSimilar = 10 * rules.Nearest

// Listed has the path of every entry and feature that was found.
func (x *Index) Listed() map[string]bool { return maps.Clone(x.read.Listed) }
