package prose

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// Terms maps the words of a catalog to terms (stems), and holds the weighted terms of each text.
type Terms struct {
	Of       []uint32  // the term ID of each word, indexed by word ID
	Rarity   []float32 // each term's weight factor, such as its inverse document frequency, by term ID
	Profiles []Profile // one for each text passed to NewTerms, in the same order
}

// Weighted is a term with its weight.
type Weighted = join.Weighted

// termsIn appends the term of each element of parts to into, without its weight.
func termsIn(into []uint32, parts ...[]Weighted) []uint32 {
	for _, part := range parts {
		for _, w := range part {
			into = append(into, w.Term)
		}
	}
	return into
}

// A Profile holds the weighted terms (word stems) of a skill's name, description and body. Each list
// is a unit vector: the squares of its weights sum to 1.
type Profile struct{ Name, Description, Body []Weighted }

// NewTerms builds the Profile of each of texts. termOf maps each word to its term (stem). rarity is
// called for each term that occurs, with the number of texts that have it, and returns the factor by
// which that term is weighted.
func NewTerms(texts []Text, termOf []uint32, rarity func(term uint32, holders int) float32) Terms {
	t := Terms{Of: termOf, Rarity: make([]float32, len(termOf)), Profiles: make([]Profile, len(texts))}
	parallel.Workers(len(texts), func() func(int) {
		counts := newTally(len(termOf))
		count := func(words []uint32) []Weighted {
			counts.addTerms(words, termOf)
			return counts.take()
		}
		return func(i int) {
			t.Profiles[i] = Profile{count(texts[i].Name), count(texts[i].Description), count(texts[i].Body)}
		}
	})
	termsOf := func(i int, into []uint32) []uint32 {
		return termsIn(into, t.Profiles[i].Name, t.Profiles[i].Description, t.Profiles[i].Body)
	}
	for term, holders := range join.SpreadBy(termsOf, len(termOf), join.Alone(len(texts))) {
		if holders > 0 {
			t.Rarity[term] = rarity(uint32(term), int(holders))
		}
	}
	parallel.For(len(texts), func(i int) {
		for _, part := range [][]Weighted{t.Profiles[i].Name, t.Profiles[i].Description, t.Profiles[i].Body} {
			weigh(part, t.Rarity)
		}
	})
	return t
}

var damped = func() (table [64]float32) {
	for count := range table {
		table[count] = 1 + float32(math.Log(float64(count)))
	}
	return table
}()

// weigh replaces the count in each of terms by its TF-IDF weight, (1 + log count) × rarity, and
// scales the list to a unit vector.
func weigh(terms []Weighted, rarity []float32) {
	var square float32
	for i, w := range terms {
		terms[i].Weight = damped[min(int(w.Weight), len(damped)-1)] * rarity[w.Term]
		square += terms[i].Weight * terms[i].Weight
	}
	scale := float32(1 / math.Sqrt(float64(square)))
	for i := range terms {
		terms[i].Weight *= scale
	}
}

// emptyWords has the words that say nothing about a skill's job: function words, and words that
// most descriptions use.
var emptyWords = lists.Counts(slices.Concat(functionWords, strings.Fields(`
	use used uses using user users skill skills should also any all asks ask asked wants want needs need mentions says
	trigger triggers triggered including include includes via like such about whenever helps help provides covers`)))

// Term returns the stem of a lower-case word, so that "testing", "tested" and "tests" are the same
// term. It returns "" for a word that is ignored.
func Term(word string) string {
	if _, first := utf8.DecodeRuneInString(word); first == len(word) || emptyWords[word] > 0 {
		return ""
	}
	return Stem(word)
}

// Stem returns the English stem of a word in lower case. A word with other characters than a to z is
// its own stem.
func Stem(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	stem := snowballstem.NewEnv(word)
	english.Stem(stem)
	return stem.Current()
}

// NoTerm is the term ID of a word that is ignored, such as "the".
const NoTerm = math.MaxUint32

// TermsOf returns the term (stem) of each word of lexicon, or NoTerm if the word is ignored. A term
// is identified by the ID of the shortest word with that stem, and is displayed as that word:
// "tests" and "testing" both map to the ID of "test", if lexicon has it.
func TermsOf(lexicon *intern.Strings) []uint32 {
	stems := parallel.Map(lexicon.All(), Term)
	numbers, termOf := intern.NewStrings(), make([]uint32, len(stems))
	var shortest []uint32 // the shortest word for each stem
	for word, stem := range stems {
		n := numbers.ID(stem)
		termOf[word] = n
		if int(n) == len(shortest) {
			shortest = append(shortest, uint32(word))
		} else if own, best := lexicon.String(uint32(word)), lexicon.String(shortest[n]); cmp.Or(len(own)-len(best), strings.Compare(own, best)) < 0 {
			shortest[n] = uint32(word)
		}
	}
	for word, stem := range stems {
		termOf[word] = shortest[termOf[word]]
		if stem == "" {
			termOf[word] = NoTerm
		}
	}
	return termOf
}

// Rarity returns the inverse document frequency of a term. holders is the number of entries that
// contain the term, and all is the total number of entries. The 1 added to the logarithm gives some
// weight to a term that every entry of a small catalog has. Ranking is no better without it.
func Rarity(holders, all int) float32 {
	return float32(1 + math.Log(float64(all+1)/float64(holders+1)))
}
