package likelihood

import (
	"math"

	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

const noTerm = math.MaxUint32

// termsOf numbers the terms of a lexicon, and gives each word its term or noTerm.
func termsOf(words *intern.Strings) (termOf []uint32, terms *intern.Strings) {
	termOf, terms = make([]uint32, words.Len()), intern.NewStrings()
	for word := range termOf {
		termOf[word] = noTerm
		if term := facts.Term(words.String(uint32(word))); term != "" {
			termOf[word] = terms.ID(term)
		}
	}
	return termOf, terms
}
