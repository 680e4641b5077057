package detector

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/decide"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/shape"
)

// A Run is one catalog and its report. Agent is empty unless the catalog is what an agent loads.
type Run struct {
	Agent  string
	Index  *Index
	Report Report
	Budget *agent.Budget // the characters that the agent allows for skill names and descriptions; nil if unlimited
}

// Runs holds several catalogs, one for each agent, that were judged separately under the same policy.
type Runs []Run

// AgentCoverage holds, for one agent, how many entries and pairs were compared, and how much of its
// character limit for skill names and descriptions they use.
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
		all.Waived += r.Waived
		all.Known += r.Known
		all.Coverage.add(r.Coverage)
		for _, newcomer := range r.Newcomers {
			newcomer.Agent = run.Agent
			all.Newcomers = append(all.Newcomers, newcomer)
		}
	}
	// A baseline record, waiver or label is reported as stale (no longer applying to anything) only
	// if it is stale for every agent.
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

// inAll calls list on the report of each run, and returns the items that are in every result.
func inAll[T any](runs Runs, list func(Report) []T) []T {
	return append([]T{}, lists.Filter(list(runs[0].Report), func(item T) bool {
		return lists.All(runs[1:], func(run Run) bool {
			return slices.ContainsFunc(list(run.Report), func(other T) bool { return reflect.DeepEqual(item, other) })
		})
	})...)
}

func (c *Coverage) add(other Coverage) {
	c.Skills += other.Skills
	c.Features += other.Features
	c.Scenarios += other.Scenarios
	c.Pairs += other.Pairs
	c.Judged += other.Judged
	c.NotJudged += other.NotJudged
	c.UnderFloor += other.UnderFloor
	c.SetAside += other.SetAside
	c.Unfollowed += other.Unfollowed
	for plural, count := range other.Others {
		c.Others[plural] += count
	}
}

// With returns the Index of the first run that has both of the entries left and right. If no run
// has both, it returns the Index of runs[0].
func (runs Runs) With(left, right string) *Index {
	return runs[max(0, slices.IndexFunc(runs, func(run Run) bool { return run.Index.Has(left, right) }))].Index
}

type (
	// A Card holds what a person or a model needs to decide whether two entries are duplicates.
	Card = decide.Card
	// Pending is a pair of entries that may be duplicates, and has no label yet.
	Pending = decide.Pending
	// A ListedEntry is the summary of one entry on a Page.
	ListedEntry = decide.Listed
	// A Page is one portion of the list of all entries, which a reviewer reads to spot duplicates.
	Page = decide.Page
	// Advice is the result of a clean-up: what can be dropped, what should be generated from one
	// source, and what needs a decision first.
	Advice = decide.Advice
	// A CleanupGroup is a skill to keep, and those that it makes redundant.
	CleanupGroup = decide.Group
	// A Step is a command or a setting that unloads installed entries.
	Step = decide.Step
	// A Drop is a skill that the clean-up advises removing.
	Drop = decide.Drop
)

// A Query says which unlabelled pairs a reviewer, who may be a person or a model, wants to see.
type Query struct {
	// Asked are the pairs that the reviewer has requested, with each entry given by name or path.
	// They are returned first, in this order.
	Asked [][2]string
	// Suspected is the most pairs to return after those in Asked. They are the pairs that the gate
	// suspects of being duplicates, the likeliest first. Use All for no limit.
	Suspected int
	// ForJudge is true if the reviewer is a language model. Pairs that a model has already labelled
	// are then left out.
	ForJudge bool
}

// All is the value of Query.Suspected that sets no limit.
const All = math.MaxInt

// Review returns the unlabelled pairs that query selects. more is the number of suspected pairs
// that were left out because of the limit query.Suspected. The error lists every pair in
// query.Asked that does not name two comparable entries.
func (runs Runs) Review(query Query) (pairs []Pending, more int, err error) {
	queues := map[*index.Index]*decide.Queue{}
	for _, pool := range lists.FlatMap(runs, Run.pools) {
		queues[pool.Index] = pool.NewQueue(query.ForJudge)
	}
	var asked, suspected []decide.Pending
	for i, pair := range query.Asked {
		if pool, at, failure := runs.With(pair[0], pair[1]).locate(pair[0], pair[1]); failure != nil {
			err = errors.Join(err, fmt.Errorf("pair %d: %w", i+1, failure))
		} else {
			asked = append(asked, queues[pool.Index].Asked(at[0], at[1])...)
		}
	}
	for _, run := range runs {
		for _, pool := range run.Index.pools {
			suspected = append(suspected, queues[pool.Index].Suspected(lists.FlatMap(run.Report.Newcomers, Newcomer.pairs))...)
		}
	}
	// Remove repeats, since the same pair can be found for several agents.
	ids := func(pair Pending) [2]string { return [2]string{pair.Left, pair.Right} }
	suspected = lists.UniqueBy(slices.Concat(asked, suspected), ids)[len(lists.UniqueBy(asked, ids)):]
	slices.SortStableFunc(suspected, func(a, b decide.Pending) int { return cmp.Compare(b.Likelihood, a.Likelihood) })
	taken := min(len(suspected), query.Suspected)
	return slices.Concat(asked, suspected[:taken]), len(suspected) - taken, err
}

// Cards returns, for each pair, the summary that a reviewer reads to decide whether its two entries
// are duplicates.
func Cards(pairs []Pending) []Card { return parallel.Map(pairs, Pending.Card) }

// Pages returns a list of all entries, split into pages, in which a reviewer can look for
// duplicates. Deliberate copies kept for other agents (mirrors) are left out. With --candidate or
// --base, there is instead one page for each new entry. A page holds only kinds of entry that
// compete for the same requests.
func (runs Runs) Pages() []Page {
	pages := []Page{}
	for _, run := range runs {
		pools := run.pools()
		// pools[0] holds only the skills. If a later pool holds them too, together with commands,
		// skip pools[0] so that each skill is listed once.
		if slices.ContainsFunc(pools[1:], func(pool decide.Run) bool { return pool.Where(isSkill) != nil }) {
			pools = pools[1:]
		}
		for _, pool := range pools {
			if newcomers := run.Report.Newcomers; newcomers == nil {
				pages = append(pages, pool.Pages()...)
			} else {
				pages = append(pages, pool.PagesAround(pool.AllAt(lists.Map(newcomers, func(n Newcomer) string { return n.Path })))...)
			}
		}
	}
	return pages
}

func isSkill(e *index.Entry) bool { return e.Kind == corpus.Skill }

// pools returns each pool of the run (a set of entries that are compared with each other), together
// with the findings about that pool.
func (run Run) pools() []decide.Run {
	catalog := index.Each(run.Index.read.Pools)
	return lists.Map(run.Index.pools, func(pool rules.Pool) decide.Run {
		findings := lists.Filter(run.Report.Findings, func(f Finding) bool { return f.Pool == pool.Number })
		return decide.Run{Pool: pool, Catalog: catalog, Findings: findings}
	})
}

// Cleanup says which entries can be dropped. isKept reports whether the user wants to keep the
// entry with a given main file; it may be nil.
func (runs Runs) Cleanup(isKept func(main string) bool) Advice {
	if isKept == nil {
		isKept = func(string) bool { return false }
	}
	byAgent := lists.Map(runs, Run.pools)
	if len(runs) > 0 && runs[0].Agent != "" {
		if runs[0].Report.Newcomers != nil {
			// A run with --candidate is about a skill that is not installed yet, so there is
			// nothing to uninstall.
			return decide.Join(nil)
		}
		return decide.CleanUpInstalled(byAgent, runs[0].Index.input.OnMachine, isKept)
	}
	return decide.Join(lists.Map(slices.Concat(byAgent...), func(run decide.Run) Advice { return run.Cleanup(isKept) }))
}

// An Outline is what the HTML report needs to know about an entry, besides its findings.
type Outline struct {
	shape.Shape
	Names []string // the folder name and, if it differs, the name in the front matter
	// Digests maps the path of each bundled file, relative to the entry's folder, to a hash of its
	// content.
	Digests map[string]uint64
	// Files are the entry's main file and the files bundled with it. If the entry comes from a
	// stored index, they can be read even when the original catalog is no longer on disk.
	Files []corpus.File
}

// Outlines returns the Outline of every entry, keyed by the path of its main file, such as its
// SKILL.md.
func (runs Runs) Outlines() map[string]Outline {
	outlines := map[string]Outline{}
	for _, run := range runs {
		maps.Copy(outlines, run.Index.outlines())
	}
	return outlines
}

func (x *Index) outlines() map[string]Outline {
	outlines := map[string]Outline{}
	for _, e := range index.Each(x.read.Pools) {
		digests := map[string]uint64{}
		for _, file := range e.Bundle {
			digests[file.Name] = file.Digest
		}
		outlines[e.Path] = Outline{e.Shape, e.AllNames, digests, slices.Concat([]corpus.File{e.Files.Main}, e.Files.Bundle, e.Files.Others)}
	}
	return outlines
}
