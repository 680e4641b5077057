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
	"github.com/overlap-lint/overlap/detector/scenario"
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
	// StaleWaivers cover no finding. They are listed only when every rule has run on the whole catalog.
	StaleWaivers []Waiver `json:"stale_waivers,omitempty"`
	// OldProblems counts those that a snapshot had too.
	OldProblems int `json:"old_problems,omitempty"`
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
	// Unfollowed counts the skills behind links that leave their root.
	Unfollowed int `json:"unfollowed,omitempty"`
	// InOneFolder is true if the scope leaves no pair of scenarios for the rules that compare folders.
	InOneFolder bool `json:"in_one_folder,omitempty"`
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
func (x *Index) report(findings []finding.Finding, counts action.Counts, ranEveryRule bool) Report {
	stages, hasCandidates := x.gate.Stages, len(x.input.Candidates) > 0
	newSkills := known.MarkNew(x.index, findings, hasCandidates, x.snapshot())
	report := Report{
		Coverage:    Coverage{Skills: len(x.whole().Skills), Features: x.read.Features, Scenarios: len(x.index.Prints), Counts: counts, Unfollowed: x.read.Unfollowed, InOneFolder: x.gate.Policy.Scope == scenario.CrossNode && x.index.HasOneNode()},
		Problems:    x.read.Problems,
		Stale:       []Entry{},
		StaleLabels: x.resolution.Stale,
		Work:        Work{x.read.BytesScanned, x.index.Meter.Load()},
	}
	all := each(findings, exported)
	isKnownBefore := make([]bool, len(all))
	for _, baseline := range x.input.Baselines {
		exists := x.existence(baseline)
		isKnown, isUsed := known.Match(each(baseline.Entries, Entry.internal), findings, exists, func(e, f int) bool { return stages.Knows(baseline.Entries[e], all[f], exists) })
		for i := range all {
			isKnownBefore[i] = isKnownBefore[i] || isKnown[i]
		}
		for i, entry := range baseline.Entries {
			// Nobody keeps a snapshot up, and with candidates not every finding was looked for.
			if !isUsed[i] && baseline.earlier == nil && !hasCandidates && ranEveryRule {
				report.Stale = append(report.Stale, entry)
			}
		}
		if baseline.earlier != nil {
			report.Problems = baseline.earlier.NewProblems(report.Problems)
			report.OldProblems = len(x.read.Problems) - len(report.Problems)
		}
	}
	waivers := x.gate.Policy.Allow
	isWaived, isUsed := known.Waive(each(waivers, Waiver.internal), findings, func(w, f int) bool { return stages.Waives(waivers[w], all[f]) })
	for i, waiver := range waivers {
		if !isUsed[i] && ranEveryRule && !hasCandidates {
			report.StaleWaivers = append(report.StaleWaivers, waiver)
		}
	}
	report.Findings = all[:0]
	for i, f := range all {
		switch {
		case isKnownBefore[i]:
			report.Known++
		case isWaived[i]:
			report.Waived++
		case !hasCandidates || findings[i].IsNew():
			report.Findings = append(report.Findings, f)
		}
	}
	if newSkills != nil {
		report.Newcomers = ranking.Newcomers(x.index, x.space, newSkills, each(report.Findings, Finding.internal))
	}
	report.Outcome = stages.Outcome(x.gate.Policy, report)
	return report
}

func (x *Index) snapshot() (earlier *known.Snapshot) {
	for _, baseline := range x.input.Baselines {
		earlier = cmp.Or(baseline.earlier, earlier)
	}
	return earlier
}

// existence returns the test for whether a baseline's member is still there. One that is merely out of view was not renamed.
func (x *Index) existence(baseline Baseline) func(path string) bool {
	isRead := x.whole().Existence()
	if baseline.earlier != nil || x.input.Exists == nil {
		return isRead
	}
	return func(path string) bool { return isRead(path) || x.input.Exists(path) }
}
