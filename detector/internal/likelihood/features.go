package likelihood

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A feature is one thing about a pair that the model weighs.
type feature struct {
	name, doc string
	of        func(*comparison) float64
}

var features = [...]feature{
	{"wording", "distinctive wording is shared", func(c *comparison) float64 { return math.Sqrt(c.Wording) }},
	{"body", "the bodies use the same terms", func(c *comparison) float64 { return math.Sqrt(c.left.dot(c.right.Body, inBody)) }},
	{"description-covered", "what one description says is in the other skill", func(c *comparison) float64 {
		return max(c.left.covers(c.right.Description, anywhere), c.right.covers(c.left.Description, anywhere))
	}},
	{"part-covered", "what the shorter skill's description says is in the longer", func(c *comparison) float64 {
		if len(c.x.Texts[c.A].Body) > len(c.x.Texts[c.B].Body) {
			return c.left.covers(c.right.Description, anywhere)
		}
		return c.right.covers(c.left.Description, anywhere)
	}},
	{"name-in-description", "what only one name says is in the other's description", func(c *comparison) float64 {
		return math.Sqrt(max(c.left.nameIn(c.right, inDescription).own, c.right.nameIn(c.left, inDescription).own))
	}},
	{"name-in-body", "the names are related, and what only one says is in the other's body, as a step or a part", func(c *comparison) float64 {
		return c.nameShared() * max(c.left.nameIn(c.right, inBody).own, c.right.nameIn(c.left, inBody).own)
	}},
	{"own-subject", "one body keeps using a word of its name that the other hardly does", func(c *comparison) float64 {
		return max(c.left.ownSubject(c.right), c.right.ownSubject(c.left))
	}},
	{"name-shared", "the other body uses every word of one name as much as its own does", (*comparison).nameShared},
	{"one-product", "both keep using a word that is in both names, as skills for one product do", func(c *comparison) float64 {
		return min(c.left.nameIn(c.right, inBody).shared, c.right.nameIn(c.left, inBody).shared)
	}},
	{
		"name-prefix", "the names start with the same two words, and go on differently",
		func(c *comparison) float64 { return flag(haveOnePrefix(c.a.Name, c.b.Name)) },
	},
	{"name-reordered", "the names have the same words, in another order or form", (*comparison).nameReordered},
	{"nested", "one lies in the other's folder or plugin", func(c *comparison) float64 { return flag(liesIn(c.a, c.b) || liesIn(c.b, c.a)) }},
	{"both-hand-off", "each names the other", func(c *comparison) float64 { return flag(c.x.Names(c.A, c.B) && c.x.Names(c.B, c.A)) }},
	{"description-hand-off", "a description says when to use the other", func(c *comparison) float64 {
		return flag(c.x.NamesInDescription(c.A, c.B) || c.x.NamesInDescription(c.B, c.A))
	}},
	{"same-text", "they are copies or mirrors", func(c *comparison) float64 { return flag(c.x.AreTwins(c.A, c.B)) }},
	{"own-text", "they share text that few others have", func(c *comparison) float64 { return c.OwnText * c.OwnText }},
	{"template-text", "they share text that many others have", func(c *comparison) float64 { return math.Sqrt(c.CommonText) }},
	{"moved-text", "one's body stands in the other's bundle", func(c *comparison) float64 { return c.MovedText }},
	{"actions", "they share distinctive actions", func(c *comparison) float64 { return math.Log1p(float64(c.actions.Distinctive)) }},
	{"length", "the length of the shorter body", func(c *comparison) float64 {
		return logWithin(min(len(c.x.Texts[c.A].Body), len(c.x.Texts[c.B].Body)), 100, 5000)
	}},
	{"description-length", "the length of the longer description", func(c *comparison) float64 {
		return logWithin(max(len(c.left.Description), len(c.right.Description)), 4, 80)
	}},
	{
		"catalog-size", "the size of the catalog: a large one has more authors, and lower cosines",
		func(c *comparison) float64 { return logWithin(c.skills, 400, 5000) },
	},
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
	// Identical names are left to the same-name rule.
	if c.x.AreNamesakes(c.A, c.B) || len(c.a.Name)-len(c.b.Name) > len("ing") || len(c.b.Name)-len(c.a.Name) > len("ing") {
		return 0
	}
	joined := func(name string) string { return strings.ReplaceAll(shape.PlainName(name), "-", "") }
	return flag(slices.Equal(stems(c.A), stems(c.B)) || joined(c.a.Name) == joined(c.b.Name))
}

// Features are what the model weighs of a pair.
type Features [len(features)]float64

// Names lists the features in order.
func (Features) Names() []string {
	names := make([]string, len(features))
	for i, f := range features {
		names[i] = f.name
	}
	return names
}

func flag(isSet bool) float64 {
	if isSet {
		return 1
	}
	return 0
}

// logWithin returns the logarithm of size, clamped to the range that occurs in the labelled pairs.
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

// liesIn reports whether one skill is in the other's folder, or in a plugin that is named after it.
func liesIn(inner, outer *index.Entry) bool {
	folder, _ := path.Split(outer.Path)
	return outer.Kind == corpus.Skill && folder != "" && strings.HasPrefix(inner.Path, folder) ||
		strings.Contains(inner.Path, outer.Name) && strings.Contains("/"+inner.Path, "/"+outer.Name+"/skills/")
}
