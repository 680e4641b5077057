package detector

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

type (
	// A Waiver is an item of the setting "allow". It stops one rule from reporting the entries that it
	// lists.
	Waiver = known.Waiver
	// A Baseline is a list of findings that are already known, and so are no longer reported.
	Baseline = known.Baseline
	// A Record is one finding of a baseline.
	Record = known.Record
	// A Label records whether two entries are duplicate, competing or distinct.
	Label = known.Label
	// A StaleLabel is a label that no longer applies.
	StaleLabel = known.StaleLabel
)

// Baseline returns a baseline that records the report's errors and warnings, in a deterministic
// order.
func (r Report) Baseline() Baseline {
	return known.BaselineOf(lists.Filter(r.Findings, func(f Finding) bool { return f.Level != corpus.Note }))
}

// ParseBaseline parses a baseline file. A file that is damaged, or has a newer version, is an
// error. name is used in error messages.
func ParseBaseline(name string, data []byte) (Baseline, error) {
	return known.ParseBaseline(name, data)
}

// ParseLabels parses a labels file. name is used in error messages.
func ParseLabels(name string, data []byte) ([]Label, error) { return known.ParseLabels(name, data) }

// ByJudge is the value of Label.By when a language model, rather than a person, gave the label.
const ByJudge = known.ByJudge

// ErrPersonDecided is wrapped by the error that WithLabels returns if a model's label would replace
// one that a person gave.
var ErrPersonDecided = known.ErrPersonDecided

// WithLabels returns the labels file data with the given labels added. If the file already has a
// label for the same pair, that label is replaced. No other line changes.
func WithLabels(name string, data []byte, labels ...Label) ([]byte, error) {
	return known.WithLabels(name, data, labels...)
}

// WithoutLabels returns the labels file data with the given labels removed. If the file now has a
// different decision for one of those pairs, that label is kept.
func WithoutLabels(name string, data []byte, labels []Label) ([]byte, error) {
	return known.WithoutLabels(name, data, labels)
}

// DoneLabels returns the "duplicate" labels that are no longer needed, because one of the two
// entries has been deleted.
func (x *Index) DoneLabels() []Label { return x.labels.Done }

// NewLabel completes the label given, whose Left and Right are names or paths. The result has the
// entries' paths, and a sketch (a few sampled hashes) of each one's text, so that the label can
// expire when an entry is rewritten.
func (x *Index) NewLabel(given Label) (Label, error) {
	pool, at, err := x.locate(given.Left, given.Right)
	if err != nil {
		return Label{}, err
	}
	label := known.LabelFor(pool.Index, at[0], at[1])
	label.Label, label.Reason, label.By = strings.ToLower(given.Label), given.Reason, given.By
	return label, nil
}

// Labels returns the skills' labels that still apply. Only the fields Label, such as "distinct", and
// Reason are set.
func (x *Index) Labels() []Label {
	return lists.Map(x.skills.Decisions, func(d rules.Decision) Label { return Label{Label: d.Label, Reason: d.Reason} })
}

// isGone reports whether an entry has been deleted. id is its path as a label gives it: a skill's
// folder, or another entry's file. The entry counts as deleted only if this run would have read it,
// not if it is merely outside the scanned folders, excluded or unreadable.
func (x *Index) isGone(id string) bool {
	_, readsSkills := x.gate.Policy.KindNamed(corpus.Skill)
	main := id
	if !strings.HasSuffix(id, ".md") {
		main = path.Join(id, "SKILL.md")
	}
	isThere := x.read.Listed[main] || x.input.Exists != nil && x.input.Exists(main) ||
		slices.ContainsFunc(x.read.Problems, func(p corpus.Problem) bool { return strings.HasPrefix(main+"/", p.Path+"/") })
	return readsSkills && !isThere && len(x.input.Candidates) == 0 && load.Reaches(x.input.Roots, id, x.gate.Policy.Options)
}
