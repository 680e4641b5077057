// Package route estimates which entry an agent would pick for a request. It uses only what an agent
// sees, which is names and descriptions.
//
// Entries are ranked by BM25 over word stems and pairs of adjacent stems. Words in a clause such as
// "not for invoices" count against an entry. The package also reads the example requests that
// skills ship, and measures how many are routed correctly.
package route

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/detector/prose"
)

// Seen returns the first cut characters of a description, which is all that an agent sees. If cut
// is 0, it returns the whole description.
func Seen(description string, cut int) string {
	if cut == 0 || len(description) <= cut {
		return description
	}
	for offset := range description {
		cut--
		if cut < 0 {
			return description[:offset]
		}
	}
	return description
}

// declining matches from where a description starts to say what it is not for, to the end of that sentence or bracket.
var declining = regexp.MustCompile(`(?is)\b(?:(?:do|does|should|must) ?n[o'’]t(?: be)? (?:use|trigger|invoke|activate|load|apply|cover|handle)|` +
	`never (?:use|trigger|invoke)|not (?:intended |meant |used )?for|not when|skip (?:when|if|for)|out of scope|exclud(?:es|ing)\b)` +
	`(?:[^.!?()]|[.!?]\S|\([^()]*\))*`)

var decliningWords = []string{"not", "n't", "n’t", "never", "skip", "scope", "exclud"}

// Clauses splits a description into the part that says what the entry is for, and the clauses that
// say what it is not for.
func Clauses(description string) (serves, declines string) {
	lower := strings.ToLower(description)
	if !slices.ContainsFunc(decliningWords, func(word string) bool { return strings.Contains(lower, word) }) {
		return description, "" // The pattern is slow, and most descriptions decline nothing.
	}
	serves = declining.ReplaceAllStringFunc(description, func(clause string) string {
		declines += clause + " "
		return " "
	})
	return serves, declines
}

var closers = map[rune]string{'"': `"`, '“': "”", '「': "」", '\'': "'’", '‘': "'’"}

// quotationsIn returns the quoted phrases in text. A single quote counts only at the edge of a
// word, so that apostrophes are ignored.
func quotationsIn(text string) (quotations []string) {
	closer, start, before := "", 0, ' '
	for at, r := range text {
		switch end := at + utf8.RuneLen(r); {
		case r < utf8.RuneSelf && r != '"' && r != '\'':
		case closer == "" && (!strings.Contains(closers[r], "'") || !unicode.IsLetter(before) && !unicode.IsDigit(before)):
			closer, start = closers[r], end
		case strings.ContainsRune(closer, r):
			if next, _ := utf8.DecodeRuneInString(text[end:]); !strings.Contains(closer, "'") || !unicode.IsLetter(next) {
				closer, quotations = "", append(quotations, text[start:at])
			}
		}
		before = r
	}
	return quotations
}

// A quotation with more words is an example of a whole request, which two descriptions share only if one is copied.
const leastTriggerWords, mostTriggerWords = 2, 12

// Triggers returns the phrases that a description quotes, in lower case and without punctuation.
func Triggers(description string) (phrases []string) {
	for _, quoted := range quotationsIn(description) {
		words := prose.Words(quoted)
		// A name such as pg-backup is not a phrase. Text in a script without spaces can be.
		isOneWord := len(strings.Fields(quoted)) == 1 && len(quoted) == len([]rune(quoted))
		if !isOneWord && len(words) >= leastTriggerWords && len(words) <= mostTriggerWords {
			phrases = append(phrases, prose.Spell(words))
		}
	}
	return phrases
}
