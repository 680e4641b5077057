package facts

import (
	"strings"
	"unicode/utf8"
)

// emptyWords say nothing of a job: function words, and those that every description has.
var emptyWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`an and are as at be but by can do does for from has have if in into is it its no not of on or
		so than that the their then there these they this to was we were when which will with you your
		use used uses using user users skill skills should also any all asks ask asked wants want needs need mentions says
		trigger triggers triggered including include includes via like such about whenever helps help provides covers`) {
		set[word] = true
	}
	return set
}()

// Term returns what a word counts as, or "" if it does not count. Endings are
// cut, so that "testing", "tested" and "tests" meet.
func Term(word string) string {
	if _, first := utf8.DecodeRuneInString(word); first == len(word) || emptyWords[word] {
		return ""
	}
	const shortest = 4
	if len(word) < shortest || strings.HasSuffix(word, "ss") {
		return word
	}
	word = strings.TrimSuffix(word, "s")
	for _, ending := range [...]string{"ization", "ation", "ment", "ator", "ating", "ate", "izing", "izer", "ize", "ing", "ion", "er", "ed", "ie", "e", "y"} {
		if stem, found := strings.CutSuffix(word, ending); found && len(stem) >= shortest {
			return stem
		}
	}
	return word
}
