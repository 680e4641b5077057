package likelihood

import (
	"math"

	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

const noTerm = math.MaxUint32

// termsOf numbers the terms of a lexicon, and gives each word its term or noTerm.
func termsOf(words *intern.Strings) (termOf []uint32, terms []string) {
	termOf = make([]uint32, words.Len())
	ids := make(map[string]uint32, len(termOf))
	for word := range termOf {
		term := facts.Term(words.String(uint32(word)))
		id, isKnown := ids[term]
		switch {
		case term == "":
			id = noTerm
		case !isKnown:
			id, terms = uint32(len(terms)), append(terms, term)
			ids[term] = id
		}
		termOf[word] = id
	}
	return termOf, terms
}
