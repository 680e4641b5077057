package detector

import (
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

type (
	// A Label is a decision about two skills.
	Label = known.Label
	// A StaleLabel is one whose skill is gone, or has changed much.
	StaleLabel = known.StaleLabel
	// A Resolution is the labels that hold in an index, and those that do not.
	Resolution = known.Resolution
)

// ParseLabels reads a labels file. name is for errors.
func ParseLabels(name string, data []byte) ([]Label, error) { return known.ParseLabels(name, data) }

// WithLabels returns a labels file in which each label is added, or replaces its pair's. Comments are kept.
func WithLabels(name string, data []byte, labels ...Label) ([]byte, error) {
	return known.WithLabels(name, data, labels...)
}

// Saw returns what a label about two skills, each given by name or path, records: their folders, and a sketch of each.
func (x *Index) Saw(left, right string) (Label, error) { return known.LabelFor(x.index, left, right) }

// Labels returns those that hold, without their paths.
func (x *Index) Labels() []Label {
	return each(x.resolution.Decisions, func(d rules.Decision) Label { return Label{Label: d.Label, Reason: d.Reason} })
}

// resolve takes a skill for gone only if it would have been judged.
func (x *Index) resolve(labels []Label) Resolution {
	return known.Resolve(x.index, labels, func(folder string) bool {
		return len(x.input.Candidates) == 0 && load.Reaches(x.input.Roots, folder, x.gate.Policy.Options)
	})
}
