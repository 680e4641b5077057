// Package likelihood estimates, from 0 to 1, how likely it is that a maintainer would merge two
// skills or want a hand-off between them. The estimate ranks pairs for review, and never blocks by
// itself.
//
// The model is a logistic regression over the named features in the table "features". Its weights are in
// weights.txt, which "make fit" generates from labelled pairs.
package likelihood

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/prose"
)

//go:embed weights.txt
var weightsFile string

// A model holds the fitted coefficients. A pair's log-odds are the bias, plus each feature's weight
// times its difference from the mean.
type model struct {
	bias           float64
	weights, means Features
}

var fitted = sync.OnceValue(func() (m model) {
	for line := range strings.Lines(weightsFile) {
		var name string
		var weight, mean float64
		if n, _ := fmt.Sscan(line, &name, &weight, &mean); n == 3 { // Lines that do not parse are comments.
			if i := slices.Index(m.weights.Names(), name); i >= 0 {
				m.weights[i], m.means[i] = weight, mean
			} else if name == "bias" {
				m.bias = weight
			}
		}
	}
	return m
})

// Of returns the likelihood, from 0 to 1, that a pair of skills with the features f are duplicates.
func Of(f Features) float64 {
	m := fitted()
	sum := m.bias
	for i, value := range f {
		// The conversion prevents a fused multiply-add, whose result differs between processors.
		sum += float64(m.weights[i] * (value - m.means[i]))
	}
	return 1 / (1 + math.Exp(-sum))
}

// A Reason is the contribution of one feature to a pair's log-odds, relative to the average
// labelled pair.
type Reason struct {
	Feature string  `json:"feature"`
	Doc     string  `json:"doc"`
	Value   float64 `json:"value"`
	Effect  float64 `json:"effect"`
}

// Reasons returns the contribution of each feature in f to the likelihood, the largest in magnitude
// first.
func Reasons(f Features) []Reason {
	m, reasons := fitted(), make([]Reason, len(f))
	for i, value := range f {
		doc := features[i].high
		if value < m.means[i] {
			doc = features[i].low
		}
		effect := m.weights[i] * (value - m.means[i])
		reasons[i] = Reason{Feature: features[i].name, Doc: doc, Value: twoPlaces(value), Effect: twoPlaces(effect)}
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return reasons
}

func twoPlaces(x float64) float64 { return math.Round(100*x) / 100 }

// A feature is one property of a pair that the model weighs.
type feature struct {
	name string
	// high is the explanation shown for a pair whose value is at or above the average, and low the
	// one shown if it is below.
	high, low string
	of        func(*comparison) float64
}

var features = [...]feature{
	{
		"wording", "they share distinctive wording", "they share little distinctive wording",
		func(c *comparison) float64 { return math.Sqrt(c.Wording) },
	},
	{
		"body", "the bodies use the same terms", "the bodies use different terms",
		func(c *comparison) float64 { return math.Sqrt(c.left.dot(c.right.Body, inBody)) },
	},
	{
		"description-covered", "one skill covers what the other's description says", "neither skill covers what the other's description says",
		func(c *comparison) float64 {
			return max(c.left.covers(c.right.Description, anywhere), c.right.covers(c.left.Description, anywhere))
		},
	},
	{
		"part-covered", "the longer skill covers the shorter one's description", "the longer skill does not cover the shorter one's description",
		(*comparison).partCovered,
	},
	{
		"name-in-description", "one description mentions the other skill's subject", "neither description mentions the other skill's subject",
		func(c *comparison) float64 {
			return math.Sqrt(max(c.left.nameIn(c.right, inDescription).own, c.right.nameIn(c.left, inDescription).own))
		},
	},
	{
		"name-in-body", "the names are related, and one body covers the other's subject", "neither body covers the other skill's subject",
		func(c *comparison) float64 {
			return c.nameShared() * max(c.left.nameIn(c.right, inBody).own, c.right.nameIn(c.left, inBody).own)
		},
	},
	{
		"own-subject", "one skill is about a subject that the other hardly mentions", "neither skill has a subject of its own",
		func(c *comparison) float64 { return max(c.left.ownSubject(c.right), c.right.ownSubject(c.left)) },
	},
	{
		"name-shared", "one body uses all the words of the other's name", "neither body uses all the words of the other's name",
		(*comparison).nameShared,
	},
	{
		"one-product", "both names and bodies share a word, as skills for one product do", "they do not look like skills for one product",
		func(c *comparison) float64 {
			return min(c.left.nameIn(c.right, inBody).shared, c.right.nameIn(c.left, inBody).shared)
		},
	},
	{
		"name-prefix", "the names start with the same two words, and then differ", "the names do not start with the same two words",
		func(c *comparison) float64 { return flag(haveOnePrefix(c.a.Name, c.b.Name)) },
	},
	{
		"name-reordered", "the names have the same words in another order or form", "the names are not variants of each other",
		(*comparison).nameReordered,
	},
	{
		"nested", "one is inside the other's folder or plugin", "neither is inside the other's folder",
		func(c *comparison) float64 { return flag(liesIn(c.a, c.b) || liesIn(c.b, c.a)) },
	},
	{
		"both-hand-off", "each names the other", "they do not both name each other",
		func(c *comparison) float64 { return flag(c.x.Names(c.A, c.B) && c.x.Names(c.B, c.A)) },
	},
	{
		"description-hand-off", "one description says when to use the other skill", "neither description names the other skill",
		func(c *comparison) float64 {
			return flag(c.x.NamesInDescription(c.A, c.B) || c.x.NamesInDescription(c.B, c.A))
		},
	},
	{
		"same-text", "they are copies or mirrors", "they are not copies or mirrors",
		func(c *comparison) float64 { return flag(c.x.AreTwins(c.A, c.B)) },
	},
	{
		"own-text", "they share text that few other skills have", "they share little text of their own",
		func(c *comparison) float64 { return c.OwnText * c.OwnText },
	},
	{
		"template-text", "they share text that many other skills have", "they share little template text",
		func(c *comparison) float64 { return math.Sqrt(c.CommonText) },
	},
	{
		"moved-text", "one's body is copied in the other's bundled files", "neither body is copied in the other's bundled files",
		func(c *comparison) float64 { return c.MovedText },
	},
	{
		"actions", "they share distinctive actions", "they share few distinctive actions",
		func(c *comparison) float64 { return math.Log1p(float64(c.actions.Distinctive)) },
	},
	{
		"length", "both bodies are long", "one body is short",
		func(c *comparison) float64 {
			return logWithin(min(len(c.x.Texts[c.A].Body), len(c.x.Texts[c.B].Body)), 100, 5000)
		},
	},
	{
		"description-length", "one description is long", "both descriptions are short",
		func(c *comparison) float64 {
			return logWithin(max(len(c.left.Description), len(c.right.Description)), 4, 80)
		},
	},
	{
		// A large catalog has more authors, so its duplicates are less alike in wording.
		"catalog-size", "the catalog is large", "the catalog is small",
		func(c *comparison) float64 { return logWithin(c.skills, 400, 5000) },
	},
}

// partCovered takes the description of the skill with the shorter body, and returns the weighted
// fraction of its terms that occur anywhere in the other skill.
func (c *comparison) partCovered() float64 {
	if len(c.x.Texts[c.A].Body) > len(c.x.Texts[c.B].Body) {
		return c.left.covers(c.right.Description, anywhere)
	}
	return c.right.covers(c.left.Description, anywhere)
}

func (c *comparison) nameShared() float64 {
	return max(c.left.leastShared(c.right), c.right.leastShared(c.left))
}

func (c *comparison) nameReordered() float64 {
	stems := func(s int) []uint32 {
		words := slices.Clone(c.x.Texts[s].Name)
		for i, word := range words {
			if term := c.x.Terms().Of[word]; term != prose.NoTerm {
				words[i] = term
			}
		}
		slices.Sort(words)
		return words
	}
	// Two entries with the same name score 0 here, because the same-name rule deals with them.
	if c.x.AreNamesakes(c.A, c.B) || len(c.a.Name)-len(c.b.Name) > len("ing") || len(c.b.Name)-len(c.a.Name) > len("ing") {
		return 0
	}
	joined := func(name string) string { return strings.ReplaceAll(shape.PlainName(name), "-", "") }
	return flag(slices.Equal(stems(c.A), stems(c.B)) || joined(c.a.Name) == joined(c.b.Name))
}

// Features are the measurements of a pair that the model uses.
type Features [len(features)]float64

func flag(isSet bool) float64 {
	if isSet {
		return 1
	}
	return 0
}

// logWithin clamps size to the range from least to most, and returns its logarithm. Callers pass the
// range that occurs in the labelled pairs, so that the model does not extrapolate.
func logWithin(size, least, most int) float64 { return math.Log(float64(min(max(size, least), most))) }

func haveOnePrefix(a, b string) bool {
	a, b = shape.PlainName(a), shape.PlainName(b)
	for shared := 0; a != "" && b != ""; shared++ {
		left, restOfA, _ := strings.Cut(a, "-")
		right, restOfB, _ := strings.Cut(b, "-")
		if left != right {
			return shared >= 2
		}
		a, b = restOfA, restOfB
	}
	return false
}

// liesIn reports whether inner is inside the folder of the skill outer, or in a plugin that is named
// after outer, as in OUTER/skills/INNER.
func liesIn(inner, outer *index.Entry) bool {
	folder, _ := path.Split(outer.Path)
	return outer.Kind == corpus.Skill && folder != "" && strings.HasPrefix(inner.Path, folder) ||
		strings.Contains(inner.Path, outer.Name) && strings.Contains("/"+inner.Path, "/"+outer.Name+"/skills/")
}

// Names returns the name of each feature, such as "wording". Name i belongs to element i of a
// Features value.
func (Features) Names() []string {
	return lists.Map(features[:], func(f feature) string { return f.name })
}
