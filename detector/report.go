package detector

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
)

// A Report is what one run of the gate found.
type Report struct {
	Findings []Finding        `json:"findings"` // errors first, then by rule and weight
	Coverage Coverage         `json:"coverage"`
	Problems []corpus.Problem `json:"problems"`
	Waived   int              `json:"waived"` // findings left out by Policy.Allow
	Known    int              `json:"known"`  // findings left out by the baseline
	Stale    []Entry          `json:"stale"`  // entries of the baseline that match nothing
	// StaleLabels no longer hold.
	StaleLabels []StaleLabel `json:"stale_labels,omitempty"`
	// Newcomers is set with candidates or a snapshot.
	Newcomers []Newcomer `json:"newcomers,omitzero"`
	Outcome   Outcome    `json:"outcome"`
	Work      Work       `json:"-"`
}

// Coverage says what was compared.
type Coverage struct {
	Skills    int `json:"skills"`
	Features  int `json:"features"`
	Scenarios int `json:"scenarios"`
	action.Counts
	// Stored is the size of the index that was looked in. The other counts are then of the candidates and their neighbours.
	Stored int `json:"stored,omitempty"`
}

// Work counts what a run did, for tests that guard growth without a clock.
type Work struct {
	BytesScanned    int64
	PostingsVisited int64
}

// An Outcome is the gate's answer.
type Outcome string

// The outcomes. Incomplete wins over Blocked.
const (
	Passed     Outcome = "passed"
	Blocked    Outcome = "blocked"    // some finding is an error
	Incomplete Outcome = "incomplete" // nothing was read, or a file could not be judged
)

func outcomeOf(policy Policy, report Report) Outcome {
	readNothing := report.Coverage.Skills+report.Coverage.Features == 0
	switch {
	case readNothing && !policy.AllowEmpty, facts.IsRefused(report.Problems):
		return Incomplete
	case slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Level == corpus.Error }):
		return Blocked
	default:
		return Passed
	}
}

// report decides which findings are shown, and what they amount to.
func (x *Index) report(findings []finding.Finding, counts action.Counts) Report {
	stages, hasCandidates := x.gate.Stages, len(x.input.Candidates) > 0
	newSkills := x.markNew(findings)
	report := Report{
		Findings:    each(findings, exported),
		Coverage:    Coverage{Skills: len(cmp.Or(x.whole, x.index).Skills), Features: x.features, Scenarios: len(x.index.Prints), Counts: counts},
		Problems:    x.problems,
		Stale:       []Entry{},
		StaleLabels: x.staleLabels,
		Work:        Work{x.bytesScanned, x.index.Meter.Load()},
	}
	all := slices.Clone(report.Findings)
	for _, baseline := range x.input.Baselines {
		exists, knownIDs := cmp.Or(x.whole, x.index).Existence(), map[string]bool{}
		isKnown, isUsed := known.Match(each(baseline.Entries, Entry.internal), findings, exists, func(e, f int) bool { return stages.Knows(baseline.Entries[e], all[f], exists) })
		for i, f := range all {
			knownIDs[f.ID] = isKnown[i]
		}
		report.Known += report.drop(func(f Finding) bool { return knownIDs[f.ID] })
		for i, entry := range baseline.Entries {
			// Nobody keeps a snapshot up, and with candidates not every finding was looked for.
			if !isUsed[i] && baseline.earlier == nil && !hasCandidates {
				report.Stale = append(report.Stale, entry)
			}
		}
		if baseline.earlier != nil {
			report.Problems = slices.DeleteFunc(slices.Clone(report.Problems), baseline.earlier.Had)
		}
	}
	report.Waived = report.drop(func(f Finding) bool {
		return slices.ContainsFunc(x.gate.Policy.Allow, func(w Waiver) bool { return stages.Waives(w, f) })
	})
	if hasCandidates {
		report.drop(func(f Finding) bool { return !f.internal().IsNew() })
	}
	if newSkills != nil {
		report.Newcomers = ranking.Newcomers(x.index, x.space, newSkills, each(report.Findings, Finding.internal))
	}
	report.Outcome = stages.Outcome(x.gate.Policy, report)
	return report
}

// markNew marks the members that are new, and puts them first. It returns the new skills, or nil if the input does not tell new from old.
func (x *Index) markNew(findings []finding.Finding) (skills []int) {
	if len(x.input.Candidates) > 0 {
		skills = x.index.Candidates()
	}
	for _, baseline := range x.input.Baselines {
		if baseline.earlier != nil && len(x.input.Candidates) == 0 {
			change := baseline.earlier.ChangeTo(x.index)
			skills = append([]int{}, change.NewSkills...)
			for _, f := range findings {
				change.Mark(f.Members)
			}
		}
	}
	for _, f := range findings {
		finding.NewFirst(f.Members)
	}
	return skills
}

// drop takes findings out, and counts them.
func (r *Report) drop(isDropped func(Finding) bool) int {
	before := len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, isDropped)
	return before - len(r.Findings)
}
