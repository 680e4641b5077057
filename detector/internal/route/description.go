// Package route estimates which entry an agent would pick for a request. It uses only what an agent sees: names and descriptions.
package route

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/detector/prose"
)

// Seen returns the characters of a description up to an agent's cut. A cut of 0 is none.
func Seen(description string, cut int) string {
	if cut == 0 || len(description) <= cut {
		return description
	}
	for offset := range description {
		if cut--; cut < 0 {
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

// Clauses parts a description into what it serves, and what it says that it is not for.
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

// quotationsIn needs a single quote to stand at the edge of a word, so that an apostrophe opens and closes nothing.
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
		// A name such as pg-backup is one word, but a script without spaces has none to count.
		isOneWord := len(strings.Fields(quoted)) == 1 && len(quoted) == len([]rune(quoted))
		if !isOneWord && len(words) >= leastTriggerWords && len(words) <= mostTriggerWords {
			phrases = append(phrases, prose.Spell(words))
		}
	}
	return phrases
}
