package handoff

import (
	"unicode"
	"unicode/utf8"
)

// cues is a set of two-byte sequences to search for. Each kind of sequence has one bit, which must
// be set for both the first and the second byte.
type cues struct{ first, second [256]uint8 }

// add adds every sequence of a byte in firsts followed by a byte in seconds.
func (c *cues) add(kind int, firsts, seconds string) {
	for _, b := range []byte(firsts) {
		c.first[b] |= 1 << kind
	}
	for _, b := range []byte(seconds) {
		c.second[b] |= 1 << kind
	}
}

// addWord adds the first two bytes of word, in upper and lower case.
func (c *cues) addWord(word string, kind int) {
	first, _ := utf8.DecodeRuneInString(word)
	for r := unicode.SimpleFold(first); ; r = unicode.SimpleFold(r) {
		switch start := string(r) + word[utf8.RuneLen(first):]; {
		case len(start) == 1:
			for b := range c.second {
				c.add(kind, start, string([]byte{byte(b)}))
			}
		case r < utf8.RuneSelf:
			c.add(kind, start[:1], start[1:2]+string(unicode.ToUpper(rune(start[1]))))
		default:
			c.add(kind, start[:1], start[1:2])
		}
		if r == first {
			return
		}
	}
}

// next returns the offset of the first cue at or after i, or the length of text. For speed, it
// tests four offsets at a time.
func (c *cues) next(text string, i int) int {
	first, second := &c.first, &c.second
	for ; i+5 <= len(text); i += 4 {
		t := text[i : i+5]
		if first[t[0]]&second[t[1]]|first[t[1]]&second[t[2]]|first[t[2]]&second[t[3]]|first[t[3]]&second[t[4]] != 0 {
			break
		}
	}
	for ; i+1 < len(text); i++ {
		if first[text[i]]&second[text[i+1]] != 0 {
			return i
		}
	}
	return len(text)
}
