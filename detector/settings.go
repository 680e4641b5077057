package detector

import (
	"fmt"
	"strconv"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
)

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
		"allow":          known.Waivers(func(w Waiver) { policy.Allow = append(policy.Allow, w) }),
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
