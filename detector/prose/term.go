package prose

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// isEmptyWord has the words that say nothing about a skill's job: function words, and words that
// most descriptions use.
var isEmptyWord = func() map[string]bool {
	set := map[string]bool{}
	for _, word := range slices.Concat(functionWords, strings.Fields(`
		use used uses using user users skill skills should also any all asks ask asked wants want needs need mentions says
		trigger triggers triggered including include includes via like such about whenever helps help provides covers`)) {
		set[word] = true
	}
	return set
}()

// Term returns the stem of a lower-case word, so that "testing", "tested" and "tests" are the same
// term. It returns "" for a word that is ignored.
func Term(word string) string {
	if _, first := utf8.DecodeRuneInString(word); first == len(word) || isEmptyWord[word] {
		return ""
	}
	return Stem(word)
}

// Stem returns the English stem of a word in lower case. A word with other characters than a to z is its own stem.
func Stem(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	stem := snowballstem.NewEnv(word)
	english.Stem(stem)
	return stem.Current()
}

// NoTerm is the term of a word that does not count.
const NoTerm = math.MaxUint32

// TermsOf maps each word of lexicon to its term. A term is represented by the number of its
// shortest word, which is also how it is displayed.
func TermsOf(lexicon *intern.Strings) []uint32 {
	stems := make([]string, lexicon.Len())
	parallel.For(len(stems), func(word int) { stems[word] = Term(lexicon.String(uint32(word))) })
	numbers, termOf := intern.NewStrings(), make([]uint32, len(stems))
	var shortest []uint32 // by the number of a stem
	for word, stem := range stems {
		n := numbers.ID(stem)
		if termOf[word] = n; int(n) == len(shortest) {
			shortest = append(shortest, uint32(word))
		} else if own, best := lexicon.String(uint32(word)), lexicon.String(shortest[n]); cmp.Or(len(own)-len(best), strings.Compare(own, best)) < 0 {
			shortest[n] = uint32(word)
		}
	}
	for word, stem := range stems {
		if termOf[word] = shortest[termOf[word]]; stem == "" {
			termOf[word] = NoTerm
		}
	}
	return termOf
}

// Rarity returns the inverse document frequency of a term that holders of all entries contain. The
// added 1 keeps a term that every entry of a small catalog has from counting for nothing. Leaving
// it out did not improve the ranking.
func Rarity(holders, all int) float32 {
	return float32(1 + math.Log(float64(all+1)/float64(holders+1)))
}
