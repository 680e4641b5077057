package likelihood

import (
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Pair is two skills, with the measurements from which rules such as fork and same-job decide about
// them.
type Pair struct {
	A, B       int // indexes into the list of entries; A < B
	Likelihood float64
	Wording    float64 // the cosine similarity of their TF-IDF word vectors, without boilerplate
	// OwnText and CommonText add up to the fraction of the shorter body that also occurs in the
	// other. OwnText counts text that few other skills have, and CommonText text that many have.
	OwnText, CommonText float64
	MovedText           float64 // the fraction of one body that occurs in the other's bundled files
	LengthRatio         float64 // the longer body's length divided by the shorter's
	Description         float64 // the cosine similarity of their descriptions; 0 if one has under minDescriptionTerms terms
	// IsUneven is true if one description has twice the words of the other, or more.
	IsUneven bool
	// IsExtended is true if one description equals the other, or only adds words to it: at most one
	// for every two that it had.
	IsExtended bool
	// FromTemplate is true if the two descriptions seem to be filled in from one template. The signs
	// are that other skills have a similar description too, that the names share a word, or that a
	// description has a word of its own skill's name which the other description lacks.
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

// A Space estimates how likely any two skills of one catalog are to be duplicates. It is safe for
// concurrent use.
type Space struct {
	x        *index.Index
	score    func(Features) float64
	splitter func() prose.Splitter
	// Close pairs each skill with its nearest neighbours in wording, and returns the pairs by
	// descending likelihood.
	Close func() []Pair
}

// NewSpace returns a Space for the skills of x. score turns a pair's features into its likelihood. It
// is the function Of, except when a bug is planted on purpose to check the self-test.
func NewSpace(x *index.Index, score func(Features) float64) *Space {
	s := &Space{x: x, score: score}
	s.splitter = sync.OnceValue(func() prose.Splitter { return x.Shingles().Splitter(x.Grouping().Groups) })
	s.Close = sync.OnceValue(s.findClose)
	return s
}

// Prepare precomputes the data that s.Close needs. It is optional; call it concurrently with other
// work to save time.
func (s *Space) Prepare() {
	s.x.Terms()
	s.x.Moves()
	s.x.Wording()
	s.splitter()
	s.x.Families()
}

// wording returns the word vectors by which skills are compared. It turns off the adjustment that
// lowers the similarity of counterparts such as aws-deploy and azure-deploy, since the model has its
// own features for those.
func (s *Space) wording() prose.Space {
	space := s.x.Wording()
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
	c := comparison{x: s.x, skills: len(s.x.Entries), left: newSide(terms), right: newSide(terms)}
	if whole := s.x.Config.Whole; whole != nil {
		c.skills = whole.Len()
	}
	return &Comparer{s, c, s.wording().Comparer()}
}

// Compare measures the skills a and b, however dissimilar they are. If one is a translation of a
// third skill, that original is measured in its place.
func (c *Comparer) Compare(a, b int) (Pair, Features) {
	x := c.Space.x
	wording := 1.0
	if left, right := x.MeasuredAs(a), x.MeasuredAs(b); left != right {
		a, b = left, right
		wording, _ = c.cosines.Compare(a, b)
	}
	return c.measure(min(a, b), max(a, b), wording)
}

// WithoutHandOffs returns the likelihood that a and b would have of being duplicates if neither
// mentioned the other.
func (c *Comparer) WithoutHandOffs(a, b int) float64 {
	_, f := c.Compare(a, b)
	for i := range features {
		if strings.HasSuffix(features[i].name, "-hand-off") {
			f[i] = 0
		}
	}
	return finding.Round(c.score(f))
}

// minDescriptionTerms is the fewest terms (distinct word stems) that a description needs to be
// compared. It leaves out descriptions such as "TODO" and "Deploys the app".
const minDescriptionTerms = 4

func (c *Comparer) measure(a, b int, wording float64) (Pair, Features) {
	x := c.Space.x
	profiles := x.Terms().Profiles
	c.left.load(&profiles[a])
	c.right.load(&profiles[b])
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
	// Look for signs of a template in the names. Identical descriptions are not marked here: a
	// template would have been filled in differently for each skill, and an agent cannot tell the two
	// apart.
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

// isExtension reports whether longer has all the words of shorter in the same order, and at most half
// as many again. The words are given by number.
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

// describesOwnName reports whether some word of this skill's name is in its own description, and not
// in the description of other.
func (s *side) describesOwnName(other *side) bool {
	return slices.ContainsFunc(s.Name, func(e prose.Weighted) bool {
		return s.byTerm[e.Term].description > 0 && other.byTerm[e.Term].description == 0
	})
}

// An Assessment holds a pair's likelihood of being duplicates, and the features from which it was
// computed.
type Assessment struct {
	Pair
	Features Features
}

// A side holds the term weights of one of the two skills being compared. They are stored in a slice
// indexed by term, for quick look-ups.
type side struct {
	*prose.Profile
	byTerm []weights
}

type weights struct{ name, description, body float32 }

func inName(w weights) float32        { return w.name }
func inDescription(w weights) float32 { return w.description }
func inBody(w weights) float32        { return w.body }
func anywhere(w weights) float32      { return w.name + w.description + w.body }

// load makes s describe the skill whose term weights are p. It clears the previous skill's weights
// from s.byTerm and fills in the new ones, so that the slice is reused from pair to pair.
func (s *side) load(p *prose.Profile) {
	if s.Profile == p {
		return
	}
	for _, part := range [...][]prose.Weighted{s.Name, s.Description, s.Body} {
		for _, e := range part {
			s.byTerm[e.Term] = weights{}
		}
	}
	s.Profile = p
	for _, e := range p.Name {
		s.byTerm[e.Term].name = e.Weight
	}
	for _, e := range p.Description {
		s.byTerm[e.Term].description = e.Weight
	}
	for _, e := range p.Body {
		s.byTerm[e.Term].body = e.Weight
	}
}

func newSide(terms int) *side { return &side{&prose.Profile{}, make([]weights, terms)} }

func (s *side) dot(v []prose.Weighted, part func(weights) float32) (sum float64) {
	for _, e := range v {
		sum += float64(e.Weight) * float64(part(s.byTerm[e.Term]))
	}
	return sum
}

// covers returns how much of v, a text's vector of term weights, occurs in this skill: the sum of the
// squared weights of the terms that the skill has too. part selects where in the skill to look, such
// as inBody or anywhere.
func (s *side) covers(v []prose.Weighted, part func(weights) float32) (share float64) {
	for _, e := range v {
		if part(s.byTerm[e.Term]) > 0 {
			share += float64(e.Weight) * float64(e.Weight)
		}
	}
	return share
}

// leastShared measures, from 0 to 1, how well the body of other covers the words of this skill's
// name. For each word it divides the weight in other's body by the weight in this skill's body, and
// it returns the lowest ratio. It returns 0 if other lacks one of the words altogether.
func (s *side) leastShared(other *side) float64 {
	least := flag(len(s.Name) > 0)
	for _, e := range s.Name {
		own, theirs := s.byTerm[e.Term], other.byTerm[e.Term]
		if own.body > 0 {
			least = min(least, float64(theirs.body/own.body))
		} else if anywhere(theirs) == 0 {
			return 0
		}
	}
	return least
}

// nameParts is the result of nameIn, split in two. shared is the sum over the words that both
// skills' names have, and own is the sum over the words that only the receiver's name has.
type nameParts struct{ shared, own float64 }

// nameIn returns the dot product of the term weights of this skill's name with those of other's
// description or body, as selected by part.
func (s *side) nameIn(other *side, part func(weights) float32) (sum nameParts) {
	for _, e := range s.Name {
		theirs := other.byTerm[e.Term]
		if product := float64(e.Weight * part(theirs)); theirs.name > 0 {
			sum.shared += product
		} else {
			sum.own += product
		}
	}
	return sum
}

// ownSubject measures how far this skill is about something that other is not. Among the words that
// are in this skill's name and not in other's, it returns the largest amount by which a word weighs
// more in this skill's body than in other's.
func (s *side) ownSubject(other *side) (most float64) {
	for _, e := range s.Name {
		if theirs := other.byTerm[e.Term]; theirs.name == 0 {
			most = max(most, float64(s.byTerm[e.Term].body-theirs.body))
		}
	}
	return most
}
