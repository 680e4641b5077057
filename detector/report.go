package detector

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
)

// A Report is what one run of the gate found.
type Report struct {
	Findings []Finding        `json:"findings"` // errors first, then by rule and weight
	Coverage Coverage         `json:"coverage"`
	Problems []corpus.Problem `json:"problems"`
	Waived   int              `json:"waived"` // findings left out by Policy.Allow
	Known    int              `json:"known"`  // findings left out by the baseline
	Stale    []Entry          `json:"stale"`  // entries of the baseline that match nothing
	Outcome  Outcome          `json:"outcome"`
	Work     Work             `json:"-"`
}

// Coverage says what was compared.
type Coverage struct {
	Skills    int `json:"skills"`
	Features  int `json:"features"`
	Scenarios int `json:"scenarios"`
	action.Counts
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

// A Finding is one thing written twice.
type Finding struct {
	ID       string       `json:"id"` // the same on every run, and when lines move
	Rule     Rule         `json:"rule"`
	Level    corpus.Level `json:"level"`
	Score    float64      `json:"score"`
	Members  []Member     `json:"members"`
	Evidence []string     `json:"evidence"`
	Message  string       `json:"message"`
	Fix      string       `json:"fix"`

	weight   float64      // orders the findings of one rule, heaviest first
	content  string       // a digest of what the members have in common, if that can be told
	standing corpus.Level // the level without Advisory and Strict
}

// A Member is one skill or scenario of a finding.
type Member struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	EndLine  int    `json:"end_line,omitempty"`
	SeenAt   string `json:"seen_at,omitempty"` // path:line of the evidence, if that is in a bundled file
	Imported bool   `json:"imported,omitempty"`

	sketch      func() string // of a skill's body; only baselines need it
	isCandidate bool
}

// newFinding fills in what follows from the rule and the members.
func newFinding(f Finding) Finding {
	f.weight = cmp.Or(f.weight, f.Score)
	f.Score = round(f.Score)
	f.Fix = cmp.Or(f.Fix, f.Rule.Fix())
	f.standing = cmp.Or(f.standing, f.Level)
	if f.Evidence == nil {
		f.Evidence = []string{}
	}
	identity := []string{string(f.Rule)}
	if f.Rule.isAboutContent() {
		identity = append(identity, f.content)
	}
	for _, member := range f.Members {
		identity = append(identity, member.Path)
	}
	f.ID = digestOf(identity...)
	return f
}

func (f Finding) has(path string) bool {
	return slices.ContainsFunc(f.Members, func(m Member) bool { return m.Path == path })
}

// isAboutContent reports whether the same files can have several findings of the rule.
func (r Rule) isAboutContent() bool { return r == Passage || r.order() >= ExactDuplicate.order() }

func sortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if a.Level != b.Level || a.Rule != b.Rule {
			return cmp.Or(a.Level.Compare(b.Level), a.Rule.order()-b.Rule.order())
		}
		return cmp.Compare(b.weight, a.weight)
	})
}

func outcomeOf(policy Policy, report Report) Outcome {
	readNothing := report.Coverage.Skills+report.Coverage.Features == 0
	switch {
	case readNothing && !policy.AllowEmpty, isRefused(report.Problems):
		return Incomplete
	case slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Level == corpus.Error }):
		return Blocked
	default:
		return Passed
	}
}

// blockingIf returns the level of a finding that blocks unless it is repaired upstream.
func blockingIf(authored bool) corpus.Level {
	if authored {
		return corpus.Error
	}
	return corpus.Warning
}

func digestOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

func round(score float64) float64 { return math.Round(score*1e4) / 1e4 }
