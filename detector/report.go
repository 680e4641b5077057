package detector

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Report is what one run of the gate found.
type Report struct {
	Findings []Finding        `json:"findings"` // errors first, then by rule and weight
	Coverage Coverage         `json:"coverage"`
	Problems []corpus.Problem `json:"problems"`
	Waived   int              `json:"waived"` // findings left out by Policy.Allow
	Known    int              `json:"known"`  // findings left out by the baseline
	Stale    []Record         `json:"stale"`  // records of the baseline that match nothing
	// StaleLabels are the labels that have expired, or whose entries are gone.
	StaleLabels []known.StaleLabel `json:"stale_labels,omitempty"`
	// StaleWaivers cover no finding. They are listed only when every rule has run on the whole catalog.
	StaleWaivers []Waiver `json:"stale_waivers,omitempty"`
	// DoneLabels counts the duplicate labels of which one entry has been dropped.
	DoneLabels int `json:"done_labels,omitempty"`
	// Installed is set if the catalogs are what agents load. Coverage is then the sum.
	Installed []AgentCoverage `json:"installed,omitempty"`
	// OldProblems counts the problems that were left out because the base commit had them too.
	OldProblems int `json:"old_problems,omitempty"`
	// Newcomers is set with candidates or a snapshot.
	Newcomers []Newcomer `json:"newcomers,omitzero"`
	Outcome   Outcome    `json:"outcome"`
	Work      Work       `json:"-"`
	// Outlines describes the candidates and their neighbours. Only LookUp sets it, because it
	// returns no Index.
	Outlines map[string]Outline `json:"-"`
}

// Coverage says what was compared.
type Coverage struct {
	Skills    int `json:"skills"`
	Features  int `json:"features"`
	Scenarios int `json:"scenarios"`
	// Others counts the entries of each other kind, by its plural. In JSON they stand beside the skills.
	Others map[string]int `json:"-"`
	action.Counts
	// SetAside counts the entries and feature files that are test data, examples, archives, build output or old releases.
	SetAside int `json:"set_aside,omitempty"`
	// Unfollowed counts the skills behind links that leave their root.
	Unfollowed int `json:"unfollowed,omitempty"`
	// InOneFolder is true if all scenarios are in one folder, so that the rules that compare
	// folders have nothing to compare.
	InOneFolder bool `json:"in_one_folder,omitempty"`
	// Stored is the number of skills that the candidates were looked up in. The other counts are then of the candidates and their neighbours.
	Stored int `json:"stored,omitempty"`
}

// IsEmpty reports whether nothing was read.
func (c Coverage) IsEmpty() bool {
	return c.Skills+c.Features == 0 && !slices.ContainsFunc(slices.Collect(maps.Values(c.Others)), func(n int) bool { return n > 0 })
}

// MarshalJSON gives each kind a field of its own.
func (c Coverage) MarshalJSON() ([]byte, error) {
	type plain Coverage
	fields, err := json.Marshal(plain(c))
	if err != nil || len(c.Others) == 0 {
		return fields, err
	}
	others, err := json.Marshal(c.Others)
	return slices.Concat(fields[:len(fields)-1], []byte(","), others[1:]), err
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
	switch {
	case report.Coverage.IsEmpty() && !policy.AllowEmpty, facts.IsRefused(report.Problems):
		return Incomplete
	case slices.ContainsFunc(report.Findings, Finding.IsError):
		return Blocked
	default:
		return Passed
	}
}

type (
	// A Finding is one thing written twice.
	Finding = finding.Finding
	// A Member is one entry or scenario of a finding.
	Member = finding.Member
	// Evidence is one fact that supports a finding.
	Evidence = finding.Evidence
	// A Rule is the name of a kind of finding.
	Rule = finding.Rule
	// A Definition says what a rule finds, and what to do about it.
	Definition = rules.Definition
)

// The rules that other packages ask for by name. Rules lists them all.
const (
	Copy           = rules.Copy
	Subsumed       = rules.Subsumed
	Undeclared     = rules.Undeclared
	Similar        = rules.Similar
	Fork           = rules.Fork
	SameName       = rules.SameName
	Labelled       = rules.Labelled
	ExactDuplicate = rules.ExactDuplicate
)

// Rules lists the rules in order.
func Rules() []*Definition { return slices.Clone(rules.All) }

// Define returns a rule's definition, which is empty if there is no such rule.
func Define(rule Rule) *Definition { return rules.Named(rule) }
