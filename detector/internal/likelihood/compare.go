package likelihood

import (
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Pair is two skills, and all that the rules for close pairs ask about them.
type Pair struct {
	A, B       int // positions among the skills; A < B
	Likelihood float64
	Wording    float64 // the cosine of their distinctive wording
	// OwnText and CommonText split the share of the shorter body that occurs in the other. OwnText
	// is text that few other skills have, and CommonText is text that many have.
	OwnText, CommonText float64
	MovedText           float64 // the share of one body that occurs in the other's bundle
	LengthRatio         float64 // the longer body's length divided by the shorter's
	Description         float64 // the cosine of their descriptions; 0 if one is too short to tell
	// IsUneven is true if one description has twice the words of the other, or more.
	IsUneven bool
	// IsExtended is true if one description is the other, and a few words more.
	IsExtended bool
	// FromTemplate is true if other skills have such a description too, or the names differ as the descriptions do.
	FromTemplate bool
	Declared     bool
}

// Other returns the one of the pair that is not skill.
func (p Pair) Other(skill int) int {
	if p.A == skill {
		return p.B
	}
	return p.A
}

// A Space compares the skills of one index. It is safe for concurrent use.
type Space struct {
	x        *index.Index
	score    func(Features) float64
	splitter func() prose.Splitter
	// Close pairs each skill with its nearest neighbours in wording, and returns the pairs by
	// descending likelihood.
	Close func() []Pair
}

// NewSpace returns a space that scores pairs with score. That is Of, unless a mutant has replaced
// it.
func NewSpace(x *index.Index, score func(Features) float64) *Space {
	s := &Space{x: x, score: score}
	s.splitter = sync.OnceValue(func() prose.Splitter { return x.Shingles().Splitter(x.Grouping().Groups) })
	s.Close = sync.OnceValue(s.findClose)
	return s
}

// Prepare precomputes the data that the search for close pairs needs. It is optional; call it
// concurrently with other work to save time.
func (s *Space) Prepare() {
	s.x.Terms()
	s.x.Moves()
	s.x.Space()
	s.splitter()
	s.x.Families()
}

// wording returns the index's vector space without its discount for siblings, since the features
// account for those.
func (s *Space) wording() prose.Space {
	space := s.x.Space()
	space.Adjust = nil
	return space
}

// A Comparer measures single pairs. It is not safe for concurrent use.
type Comparer struct {
	*Space
	comparison
	cosines prose.Comparer
}

type comparison struct {
	Pair
	x           *index.Index
	a, b        *index.Entry
	left, right *side
	actions     index.Pair
	skills      int
}

// Comparer returns a new Comparer.
func (s *Space) Comparer() *Comparer {
	terms := s.x.Words.Len()
	c := comparison{x: s.x, skills: len(s.x.Entries), left: &side{byTerm: make([]weights, terms)}, right: &side{byTerm: make([]weights, terms)}}
	if whole := s.x.Config.Whole; whole != nil {
		c.skills = whole.Len()
	}
	return &Comparer{s, c, s.wording().Comparer()}
}

// Compare measures any two skills. A translation is measured by its original.
func (c *Comparer) Compare(a, b int) (Pair, Features) {
	x := c.Space.x
	wording := 1.0
	if left, right := x.MeasuredAs(a), x.MeasuredAs(b); left != right {
		a, b = left, right
		wording, _ = c.cosines.Compare(a, b)
	}
	return c.measure(min(a, b), max(a, b), wording)
}

// WithoutHandOffs is the likelihood that a pair would have if neither named the other.
func (c *Comparer) WithoutHandOffs(a, b int) float64 {
	_, f := c.Compare(a, b)
	for i := range features {
		if strings.HasSuffix(features[i].name, "-hand-off") {
			f[i] = 0
		}
	}
	return finding.Round(c.score(f))
}

// minDescriptionTerms leaves out descriptions such as "TODO" and "Deploys the app".
const minDescriptionTerms = 4

func (c *Comparer) measure(a, b int, wording float64) (Pair, Features) {
	x := c.Space.x
	profiles := x.Terms().Profiles
	c.left.load(&profiles[a])
	c.right.loadBeside(&profiles[b], &profiles[a])
	c.a, c.b, c.actions = &x.Entries[a], &x.Entries[b], x.Pair(a, b)
	c.Pair = Pair{A: a, B: b, Wording: wording, MovedText: x.Moves()[[2]int{a, b}].Share, Declared: c.actions.Declared}
	left, right := len(x.Texts[a].Body), len(x.Texts[b].Body)
	c.LengthRatio = float64(max(left, right)) / float64(max(1, min(left, right)))
	c.OwnText, c.CommonText = c.splitter().Split(a, b)
	if min(len(c.left.Description), len(c.right.Description)) >= minDescriptionTerms {
		c.Description = min(1, c.left.dot(c.right.Description, inDescription))
	}
	shorter, longer := x.Texts[a].Description, x.Texts[b].Description
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	c.IsUneven = len(longer) >= 2*len(shorter)
	c.IsExtended = c.Description > 0 && isExtension(shorter, longer)
	// Identical descriptions never count as a template: a template would have been filled in
	// differently, and an agent has nothing to choose by.
	if leftIsOwn, rightIsOwn := c.left.describesOwnName(c.right), c.right.describesOwnName(c.left); c.IsExtended {
		c.FromTemplate = leftIsOwn || rightIsOwn
	} else if !slices.Equal(shorter, longer) {
		c.FromTemplate = c.left.dot(c.right.Name, inName) > 0 || leftIsOwn && rightIsOwn
	}
	var f Features
	for i := range features {
		f[i] = features[i].of(&c.comparison)
	}
	c.Likelihood = finding.Round(c.score(f))
	return c.Pair, f
}

// isExtension reports whether one text is another with words added, at most one for every two that it had.
func isExtension(shorter, longer []uint32) bool {
	if 2*len(longer) > 3*len(shorter) {
		return false
	}
	for _, word := range longer {
		if len(shorter) > 0 && shorter[0] == word {
			shorter = shorter[1:]
		}
	}
	return len(shorter) == 0
}

// describesOwnName reports whether a word of the name is in the skill's description, and not in the other's.
func (s *side) describesOwnName(other *side) bool {
	return slices.ContainsFunc(s.Name, func(e prose.Weighted) bool {
		return s.byTerm[e.Term].description > 0 && other.byTerm[e.Term].description == 0
	})
}

// An Assessment is the likelihood of a pair, and what it was made from.
type Assessment struct {
	Pair
	Features Features
}
