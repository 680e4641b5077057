package detector

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Policy is what the gate reads, and what it is asked to tolerate. Start from DefaultPolicy.
type Policy struct {
	index.Settings
	Tolerance
	Allow      []Waiver
	AllowEmpty bool // an input with no skills or scenarios is not an error
}

// Tolerance is the part of a policy that decides how severe a finding is.
type Tolerance = rules.Tolerance

// Off is the level of a rule that reports nothing.
const Off = rules.Off

// DefaultPolicy is the policy of a catalog with no settings.
func DefaultPolicy() Policy {
	return Policy{
		Settings:  index.Settings{MinShared: 8, MaxSpread: 5, Scope: scenario.CrossNode, DescriptionCut: agent.StandardCut},
		Tolerance: Tolerance{MaxOverlap: 0.75, MinLikelihood: 0.6},
	}
}

// Validate returns an error that names the first invalid setting and its allowed range.
func (p Policy) Validate() error {
	switch {
	case !(p.MaxOverlap > 0 && p.MaxOverlap <= 1):
		return fmt.Errorf("max-overlap must be above 0 and at most 1, not %v", p.MaxOverlap)
	case p.MinShared < action.Floor:
		return fmt.Errorf("min-shared must be %d or more, not %d: a signature with fewer actions is not compared, and so few are shared by chance",
			action.Floor, p.MinShared)
	case !(p.MinLikelihood > 0 && p.MinLikelihood <= 1):
		return fmt.Errorf("min-likelihood must be above 0 and at most 1, not %v", p.MinLikelihood)
	case p.MaxSpread < 0:
		return fmt.Errorf("max-spread must be 0 (no limit) or more, not %d", p.MaxSpread)
	case p.Language != "" && !corpus.IsLanguage(p.Language):
		return fmt.Errorf("language must be one of Gherkin's, such as de or pt-BR, not %q", p.Language)
	case p.Scope != scenario.CrossNode && p.Scope != scenario.All:
		return fmt.Errorf("scope must be %s or %s, not %q", scenario.CrossNode, scenario.All, p.Scope)
	}
	var errs []error
	for _, glob := range slices.Concat(p.Exclude, p.Imported, p.Owners, p.Parallel, p.DistinctTags) {
		if !doublestar.ValidatePattern(glob) {
			errs = append(errs, fmt.Errorf("%q is not a valid glob", glob))
		}
	}
	for _, pattern := range slices.Concat(p.Platform, p.Identity) {
		errs = append(errs, action.CheckPattern(pattern))
	}
	for _, rule := range slices.Sorted(maps.Keys(p.Levels)) {
		errs = append(errs, rules.CheckLevel(rule, p.Levels[rule]))
	}
	for _, waiver := range p.Allow {
		errs = append(errs, waiver.Validate())
	}
	return errors.Join(errs...)
}

const settingsVersion = 1

// ParseSettings returns the default policy with a settings file in it. name is for errors.
func ParseSettings(name string, data []byte) (Policy, error) {
	policy := DefaultPolicy()
	err := yamlmap.Fields{
		"max-overlap":    yamlmap.Number(&policy.MaxOverlap),
		"min-shared":     yamlmap.Whole(&policy.MinShared),
		"max-spread":     yamlmap.Whole(&policy.MaxSpread),
		"exclude":        yamlmap.List(&policy.Exclude),
		"imported":       yamlmap.List(&policy.Imported),
		"platform":       yamlmap.List(&policy.Platform),
		"identity":       yamlmap.List(&policy.Identity),
		"min-likelihood": yamlmap.Number(&policy.MinLikelihood),
		"owners":         yamlmap.List(&policy.Owners),
		"parallel":       yamlmap.List(&policy.Parallel),
		"distinct-tags":  yamlmap.List(&policy.DistinctTags),
		"language":       yamlmap.Text(&policy.Language),
		"kinds":          yamlmap.Choices(&policy.Kinds, corpus.Kinds(), func(kind corpus.Kind) string { return kind.Name }),
		"levels":         yamlmap.Map(&policy.Levels),
		"allow":          known.Waivers(&policy.Allow),
	}.ReadFile(name, data, settingsVersion, func() error { return policy.Validate() }) //nolint:gocritic // The method value would bind the policy as it is now.
	return policy, err
}

// WithMaxOverlap returns a settings file with that one value set.
func WithMaxOverlap(name string, data []byte, value float64) ([]byte, error) {
	edited, err := yamlmap.WithValue(data, "max-overlap", strconv.FormatFloat(value, 'f', -1, 64))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if policy, err := ParseSettings(name, edited); err != nil || policy.MaxOverlap != value {
		return nil, fmt.Errorf("cannot edit %s safely; set max-overlap: %v by hand", name, value)
	}
	return edited, nil
}
