package prose

import (
	"strings"
	"unicode/utf8"
)

// IsCharacterPair reports whether a word is two characters of a script that is written without spaces.
func IsCharacterPair(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return isUnspaced(first) && size < len(word)
}

// Spell writes words as text: overlapping character pairs become one run again.
func Spell(words []string) string {
	var text strings.Builder
	for i, word := range words {
		_, size := utf8.DecodeRuneInString(word)
		switch {
		case i == 0:
		case IsCharacterPair(word) && IsCharacterPair(words[i-1]) && strings.HasSuffix(words[i-1], word[:size]):
			word = word[size:]
		default:
			text.WriteByte(' ')
		}
		text.WriteString(word)
	}
	return text.String()
}
