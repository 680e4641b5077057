package detector

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Policy is what the gate is asked to tolerate. Start from DefaultPolicy.
type Policy struct {
	corpus.Options

	MaxOverlap float64  // the containment above which an undeclared pair blocks
	MinShared  int      // the fewest shared actions of a judged pair
	MaxSpread  int      // the most skills that have a distinctive action; 0 is no limit
	Platform   []string // actions or globs to ignore, besides the built-in list
	Identity   []string // actions or globs that are always distinctive
	Scope      scenario.Scope
	Allow      []Waiver
	// DistinctTags are globs of tags that tell scenarios apart.
	DistinctTags []string
	// MinLikelihood is where same-job starts.
	MinLikelihood float64
	// DescriptionCut is how many characters of a description an agent sees when it picks.
	DescriptionCut int
	// Levels moves the findings at a rule's highest level to another, or Off.
	Levels map[Rule]corpus.Level

	Advisory   bool // undeclared pairs do not block
	Strict     bool // every authored undeclared pair blocks
	AllowEmpty bool // reading nothing is no failure
}

// Off is the level of a rule that reports nothing.
const Off = rules.Off

// DefaultPolicy is the policy of a catalog with no settings.
func DefaultPolicy() Policy {
	return Policy{MaxOverlap: 0.75, MinShared: 8, MaxSpread: 5, Scope: scenario.CrossNode, MinLikelihood: 0.6, DescriptionCut: agent.StandardCut}
}

// Validate names the first setting that is out of range, and its range.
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

// Decimal reads a threshold to nine places.
func Decimal(value float64) Fraction { return Fraction{Num: int64(math.Round(value * 1e9)), Den: 1e9} }

// LevelOf returns the level of a rule's most severe findings.
func (p Policy) LevelOf(rule Rule) corpus.Level { return cmp.Or(p.Levels[rule], Define(rule).Level) }

func isSameJob(policy Policy, pair ClosePair) bool {
	return rules.IsSameJob(pair, policy.MinLikelihood)
}

func isDistinctive(policy Policy, spread int, isIdentity bool) bool {
	return isIdentity || policy.MaxSpread == 0 || spread <= policy.MaxSpread
}
