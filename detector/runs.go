package detector

import (
	"reflect"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"

	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/lists"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Run is one catalog and its report. Agent is empty unless the catalog is what an agent loads.
type Run struct {
	Agent  string
	Index  *Index
	Report Report
	Budget *agent.Budget // nil unless the agent limits the length of its skill list
}

// Runs are catalogs that were judged apart, under one policy.
type Runs []Run

// AgentCoverage is what was compared of one agent's entries.
type AgentCoverage struct {
	Agent    string        `json:"agent"`
	Coverage Coverage      `json:"coverage"`
	Budget   *agent.Budget `json:"description_budget,omitempty"`
}

// Report merges the reports of all runs. A finding that holds for several agents is listed once.
func (runs Runs) Report() Report {
	if len(runs) == 1 && runs[0].Agent == "" {
		return runs[0].Report
	}
	all := Report{Findings: []Finding{}, Problems: []corpus.Problem{}, Coverage: Coverage{Others: map[string]int{}}}
	placeOf := map[[2]string]int{}
	for _, run := range runs {
		r := run.Report
		for _, f := range r.Findings {
			key := [2]string{f.ID, f.Message}
			if _, seen := placeOf[key]; !seen {
				placeOf[key] = len(all.Findings)
				all.Findings = append(all.Findings, f)
			}
			all.Findings[placeOf[key]].LoadedBy = append(all.Findings[placeOf[key]].LoadedBy, run.Agent)
		}
		all.Problems = append(all.Problems, r.Problems...)
		all.Installed = append(all.Installed, AgentCoverage{run.Agent, r.Coverage, run.Budget})
		all.Waived, all.Known = all.Waived+r.Waived, all.Known+r.Known
		all.Coverage.add(r.Coverage)
		for _, newcomer := range r.Newcomers {
			newcomer.Agent = run.Agent
			all.Newcomers = append(all.Newcomers, newcomer)
		}
	}
	// An item is stale only if it is stale for every agent.
	all.Stale = inAll(runs, func(r Report) []Record { return r.Stale })
	all.StaleWaivers = inAll(runs, func(r Report) []Waiver { return r.StaleWaivers })
	all.StaleLabels = inAll(runs, func(r Report) []known.StaleLabel { return r.StaleLabels })
	rules.Sort(all.Findings)
	finding.MakeIDsUnique(all.Findings)
	slices.SortFunc(all.Problems, corpus.Problem.Compare)
	all.Problems = slices.Compact(all.Problems)
	gate := runs[0].Index.gate
	all.Outcome = gate.Stages.Outcome(gate.Policy, all)
	return all
}

// inAll returns the items that list gives for every run.
func inAll[T any](runs Runs, list func(Report) []T) []T {
	return append([]T{}, lists.Filter(list(runs[0].Report), func(item T) bool {
		return lists.All(runs[1:], func(run Run) bool {
			return slices.ContainsFunc(list(run.Report), func(other T) bool { return reflect.DeepEqual(item, other) })
		})
	})...)
}

func (c *Coverage) add(other Coverage) {
	c.Skills = c.Skills + other.Skills
	c.Features = c.Features + other.Features
	c.Scenarios = c.Scenarios + other.Scenarios
	c.Pairs, c.Judged = c.Pairs+other.Pairs, c.Judged+other.Judged
	c.NotJudged, c.UnderFloor = c.NotJudged+other.NotJudged, c.UnderFloor+other.UnderFloor
	for plural, count := range other.Others {
		c.Others[plural] += count
	}
}

// With returns the index of the first run that has both entries. If none has, it returns the first
// run's.
func (runs Runs) With(left, right string) *Index {
	return runs[max(0, slices.IndexFunc(runs, func(run Run) bool { return run.Index.Has(left, right) }))].Index
}
