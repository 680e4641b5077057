package detector

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/load"
)

type (
	// A Waiver lets named members break one rule.
	Waiver = known.Waiver
	// A Baseline is findings that are known, and no longer reported.
	Baseline = known.Baseline
	// A Record is one finding of a baseline.
	Record = known.Record
	// A Label is a decision about two entries.
	Label = known.Label
)

// Baseline returns the report's errors and warnings as known, in an order that depends on nothing but them.
func (r Report) Baseline() Baseline {
	return known.BaselineOf(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Level == corpus.Note }))
}

// ParseBaseline refuses a damaged or newer file whole. name is for errors.
func ParseBaseline(name string, data []byte) (Baseline, error) {
	return known.ParseBaseline(name, data)
}

// ParseLabels reads a labels file. name is for errors.
func ParseLabels(name string, data []byte) ([]Label, error) { return known.ParseLabels(name, data) }

// ByJudge is the By of a label that a model gave.
const ByJudge = known.ByJudge

// ErrPersonDecided is what WithLabels wraps if a judge's label would replace a person's.
var ErrPersonDecided = known.ErrPersonDecided

// WithLabels returns a labels file in which each of some labels is added, or replaces its pair's. No other line changes.
func WithLabels(name string, data []byte, labels ...Label) ([]byte, error) {
	return known.WithLabels(name, data, labels...)
}

// WithoutLabels returns a labels file that lacks some. One that has been changed meanwhile stays.
func WithoutLabels(name string, data []byte, labels []Label) ([]byte, error) {
	return known.WithoutLabels(name, data, labels)
}

// DoneLabels returns those that call two entries duplicates, of which one has since been dropped.
func (x *Index) DoneLabels() []Label { return x.resolution.Done }

// Saw returns what a label about two entries, each given by name or path, records: where they are, and a sketch of each.
func (x *Index) Saw(left, right string) (Label, error) {
	arena, at, err := x.locate(left, right)
	if err != nil {
		return Label{}, err
	}
	return known.LabelFor(arena.index, at[0], at[1]), nil
}

// Labels returns those that hold, without their paths.
func (x *Index) Labels() (labels []Label) {
	for _, d := range x.resolution.Decisions {
		labels = append(labels, Label{Label: d.Label, Reason: d.Reason})
	}
	return labels
}

// resolve takes an entry for gone only if it would have been judged, and is not merely unread.
func (x *Index) resolve(labels []Label) known.Resolution {
	return known.Resolve(x.index, labels, func(id string) bool {
		_, readsSkills := x.gate.Policy.KindNamed(corpus.Skill)
		main := id
		if !strings.HasSuffix(id, ".md") {
			main = path.Join(id, "SKILL.md")
		}
		isThere := x.read.Listed[main] || x.input.Exists != nil && x.input.Exists(main) ||
			slices.ContainsFunc(x.read.Problems, func(p corpus.Problem) bool { return strings.HasPrefix(main+"/", p.Path+"/") })
		return readsSkills && !isThere && len(x.input.Candidates) == 0 && load.Reaches(x.input.Roots, id, x.gate.Policy.Options)
	})
}
