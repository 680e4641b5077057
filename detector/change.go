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

// Since compares the catalog with earlier, the same catalog at a past commit. It returns the errors
// that are new since then, and reports whether any entry or scenario differs. The errors are those
// of a run that has the Gate.Snapshot of earlier as its baseline, but Since is faster, because it
// applies only the rules that can block.
func (x *Index) Since(earlier *Index) (blocking []Finding, differs bool) {
	snapshot := known.NewSnapshot(earlier.read.Pools, earlier.read.Problems)
	change := snapshot.ChangeTo(x.read.Pools, x.read.Listed)
	if len(change) == 0 {
		return nil, !maps.Equal(x.read.Listed, earlier.read.Listed) || len(x.skills.Fingerprints) != len(earlier.skills.Fingerprints)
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

// snapshotSimilar is how many findings of the "similar" rule are recorded for each skill in a
// snapshot (the baseline that is made from an earlier commit). It is far more than a report shows,
// so that an old pair does not look new when it moves up the ranking.
const snapshotSimilar = 10 * rules.Nearest

// Listed returns the set of paths of all entries and feature files that were found.
func (x *Index) Listed() map[string]bool { return maps.Clone(x.read.Listed) }

// AddCleared warns about the errors that a change has silenced by editing the settings or labels
// file. uncleared holds the findings that the change would have without that edit, and clearedBy
// names the edited file: "settings" or "labels". Each error in uncleared that r lacks is added as a
// warning, before the ordinary warnings. r.Outcome does not change.
func (r *Report) AddCleared(uncleared []Finding, clearedBy string) {
	var cleared []Finding
	for _, f := range uncleared {
		isReported := func(other Finding) bool {
			return (other.Level == corpus.Error || other.ClearedBy != "") && hasMembersOf(other, f)
		}
		if f.Level != corpus.Error || slices.ContainsFunc(r.Findings, isReported) {
			continue
		}
		// If the edit only lowered the level of f, as from error to note, r still has f at that
		// level. Remove it, so that f is not listed twice.
		r.Findings = slices.DeleteFunc(r.Findings, func(other Finding) bool { return other.ID == f.ID })
		f.Level = corpus.Warning
		f.ClearedBy = clearedBy
		f.Message += "; this would block, but the same change edits the " + clearedBy
		f.Fix = "Check that the edit to the " + clearedBy + " is meant. If it is not, undo it."
		cleared = append(cleared, f)
	}
	at := 0
	for at < len(r.Findings) && (r.Findings[at].Level == corpus.Error || r.Findings[at].ClearedBy != "") {
		at++
	}
	r.Findings = slices.Insert(r.Findings, at, cleared...)
}

// hasMembersOf reports whether f has every member of other.
func hasMembersOf(f, other Finding) bool {
	return lists.All(other.Members, func(wanted Member) bool {
		return slices.ContainsFunc(f.Members, func(m Member) bool { return m.Path == wanted.Path && m.ScenarioLine == wanted.ScenarioLine })
	})
}
