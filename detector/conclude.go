package detector

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// report builds the report for findings: it leaves out those that are known, waived or unrelated to
// the change, and computes the outcome. It modifies findings. isWhole is true if every rule has
// run.
func (x *Index) report(findings []Finding, counts action.Counts, isWhole bool) Report {
	report := Report{
		Findings:    slices.Grow(findings[:0], 1), // It is never null in JSON.
		Coverage:    x.coverage(counts),
		Problems:    x.read.Problems,
		Stale:       []Record{},
		StaleLabels: gather(x, func(pool *Index) []known.StaleLabel { return pool.resolution.Stale }, nil, 0),
		DoneLabels:  len(x.DoneLabels()),
		Work:        Work{x.read.BytesScanned, x.index.Meter.Load()},
	}
	finding.MakeIDsUnique(findings)
	change, hasCandidates := x.change(), len(x.input.Candidates) > 0
	if change != nil {
		change.Mark(findings)
	}
	isKnown, stale := x.knownOf(findings)
	isWaived, idle := x.waivedOf(findings)
	// An unmatched record or waiver is stale only if all findings were computed.
	if isWhole && !hasCandidates {
		report.Stale = append(report.Stale, stale...)
		report.StaleWaivers = idle
	}
	for i, f := range findings {
		isUntouched := change != nil && !f.IsChanged()
		switch {
		case isUntouched && hasCandidates:
		case isKnown[i]:
			report.Known++
		case isWaived[i]:
			report.Waived++
		case isUntouched && f.Level == corpus.Error:
			// Adding or removing a third entry changes catalog-wide counts, which can turn an old
			// pair into an error. That must not block the change.
			f.Level = corpus.Warning
			f.Message = f.Message + "; the change touches none of them, so it does not block"
			fallthrough
		default:
			report.Findings = append(report.Findings, f)
		}
	}
	if change != nil {
		rules.Sort(report.Findings)
		report.Newcomers = gather(x, func(pool *Index) []Newcomer {
			return ranking.Newcomers(pool.index, pool.space, change.Newcomers[pool.index.Pool], report.Findings)
		}, nil, 0)
	}
	for _, earlier := range x.snapshots() {
		report.Problems = earlier.NewProblems(report.Problems)
		report.OldProblems = len(x.read.Problems) - len(report.Problems)
	}
	report.Outcome = x.gate.Stages.Outcome(x.gate.Policy, report)
	return report
}

func (x *Index) coverage(counts action.Counts) Coverage {
	others := map[string]int{}
	for _, kind := range slices.Concat(corpus.Kinds(), x.gate.Policy.Kinds) {
		if kind.Name != corpus.Skill {
			others[kind.Plural] = 0
		}
	}
	for pool, s := range index.Each(x.read.Pools[1:]) {
		kind, _ := x.gate.Policy.KindNamed(pool.Entries[s].Kind)
		others[kind.Plural]++
	}
	setAside := len(x.index.AsideFeatures)
	for pool, s := range index.Each(x.read.Pools) {
		if pool.IsAside(s) {
			setAside++
		}
	}
	return Coverage{
		SetAside:    setAside,
		Skills:      len(x.index.Entries),
		Others:      others,
		Stored:      x.read.Among,
		Features:    x.read.Features,
		Scenarios:   len(x.index.Fingerprints),
		Counts:      counts,
		Unfollowed:  x.read.Unfollowed,
		InOneFolder: x.gate.Policy.Scope == scenario.CrossNode && x.index.HasOneNode(),
	}
}

// change returns the entries and scenarios that the run is about, or nil if it is about the whole
// catalog. With several snapshots, as during a merge, the change holds only what differs from all
// of them.
func (x *Index) change() (change *known.Change) {
	if len(x.input.Candidates) > 0 {
		return known.Candidates(x.read.Pools)
	}
	for _, earlier := range x.snapshots() {
		change = earlier.ChangeTo(x.read.Pools, x.read.Listed).CommonWith(change)
	}
	return change
}

func (x *Index) snapshots() (snapshots []*known.Snapshot) {
	for _, baseline := range x.input.Baselines {
		if baseline.Earlier != nil {
			snapshots = append(snapshots, baseline.Earlier)
		}
	}
	return snapshots
}

// knownOf reports, for each finding, whether a baseline covers it. It also returns the baseline
// records that match no finding.
func (x *Index) knownOf(findings []Finding) (isKnown []bool, stale []Record) {
	if len(x.input.Baselines) == 0 {
		return make([]bool, len(findings)), nil
	}
	parts, wholeOf := known.Parts(findings)
	parts = known.WithMirrors(x.read.Pools, parts)
	isKnown = make([]bool, len(parts))
	for _, baseline := range x.input.Baselines {
		presence := x.presence(baseline)
		isCovered, isUsed := known.Match(baseline.Records, parts, presence, func(r, f int) bool {
			return baseline.Records[r].Covers(parts[f], presence)
		})
		for i := range parts {
			isKnown[i] = isKnown[i] || isCovered[i]
		}
		for i, record := range baseline.Records {
			// Older baselines hold notes, which come and go with any edit.
			if !isUsed[i] && baseline.Earlier == nil && record.Level != corpus.Note {
				stale = append(stale, record)
			}
		}
	}
	return known.FullyMatched(len(findings), wholeOf, isKnown), stale
}

// presence returns the test for whether a member of the baseline is still there.
func (x *Index) presence(baseline Baseline) func(path string) known.Presence {
	return func(path string) known.Presence {
		switch {
		case x.read.Listed[path]:
			return known.Read
		case baseline.Earlier == nil && x.input.Exists != nil && x.input.Exists(path):
			return known.OutOfView
		default:
			return known.Gone
		}
	}
}

// waivedOf reports, for each finding, whether a waiver covers it. It also returns the waivers that
// cover no finding.
func (x *Index) waivedOf(findings []Finding) (isWaived []bool, idle []Waiver) {
	waivers := x.gate.Policy.Allow
	if len(waivers) == 0 {
		return make([]bool, len(findings)), nil
	}
	parts, wholeOf := known.Parts(findings)
	parts = known.WithMirrorsAsOne(x.read.Pools, parts)
	isWaived, isUsed := known.Waive(waivers, parts, func(w, f int) bool { return waivers[w].Covers(parts[f]) })
	for i, waiver := range waivers {
		if !isUsed[i] {
			idle = append(idle, waiver)
		}
	}
	return known.FullyMatched(len(findings), wholeOf, isWaived), idle
}
