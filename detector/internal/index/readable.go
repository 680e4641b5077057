package index

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/detector/prose"
)

// maxPhrasePairs keeps a phrase about as long as a term of two or three words.
const maxPhrasePairs = 7

// Readable prepares shared words for display. Chinese and Japanese text is indexed as pairs of
// characters, so each such pair is replaced by the longer phrase around it that entries a and b
// share.
func (x *Index) Readable(words []string, a, b int) []string {
	if !slices.ContainsFunc(words, prose.IsCharacterPair) {
		return words
	}
	all := func(s int) []uint32 { return slices.Concat(x.Texts[s].Description, x.Texts[s].Name, x.Texts[s].Body) }
	left, right := all(a), all(b)
	var phrases []string
	for _, word := range words {
		if id, _ := x.Words.Find(word); prose.IsCharacterPair(word) {
			word = x.phraseAround(id, left, right)
		}
		if !slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(phrase, word) }) {
			phrases = append(phrases, word)
		}
	}
	return phrases
}

func (x *Index) phraseAround(pair uint32, left, right []uint32) string {
	follows := map[[2]uint32]bool{}
	for at, word := range right {
		for i := max(1, at-maxPhrasePairs); word == pair && i < min(len(right), at+maxPhrasePairs); i++ {
			follows[[2]uint32{right[i-1], right[i]}] = true
		}
	}
	runsOn := func(i int) bool {
		return i > 0 && i < len(left) && follows[[2]uint32{left[i-1], left[i]}] && !strings.Contains(prose.Spell(x.Words.Strings(left[i-1:i+1])), " ")
	}
	longest := []uint32{pair}
	for at, word := range left {
		if word != pair {
			continue
		}
		start, end := at, at+1
		for end-start < maxPhrasePairs/2+1 && runsOn(start) {
			start--
		}
		for end-start < maxPhrasePairs && runsOn(end) {
			end++
		}
		if end-start > len(longest) {
			longest = left[start:end]
		}
	}
	return prose.Spell(x.Words.Strings(longest))
}
