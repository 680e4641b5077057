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

// isEmptyWord knows the words that say nothing of a job: function words, and those that every description has.
var isEmptyWord = func() map[string]bool {
	set := map[string]bool{}
	for _, word := range slices.Concat(functionWords, strings.Fields(`
		use used uses using user users skill skills should also any all asks ask asked wants want needs need mentions says
		trigger triggers triggered including include includes via like such about whenever helps help provides covers`)) {
		set[word] = true
	}
	return set
}()

// Term returns the stem that a word in lower case counts as, so that "testing", "tested" and "tests" meet.
// It is empty for a word that does not count.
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

// TermsOf gives each word of a lexicon its term. A term has the number of its shortest word, which is how it is shown.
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

// Rarity is the inverse document frequency of a term that some of all entries hold.
// Without the 1, what every entry of a small catalog says would count for nothing, and the benchmark ranks no better.
func Rarity(holders, all int) float32 {
	return float32(1 + math.Log(float64(all+1)/float64(holders+1)))
}
