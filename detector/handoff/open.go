package handoff

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AnyName returns a set that matches every regular name, which is one made of ASCII letters,
// digits, "-" and "_". The mentions found in a text then do not depend on the catalog. A name with
// a dot, a space or a non-ASCII character cannot be recognised by its form, so the set has only
// those that are in names.
func AnyName(names []string) *Names {
	n := NewNames(Irregular(names))
	n.isOpen = true
	return n
}

// Irregular returns the names that are not regular; see AnyName.
func Irregular(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		start, end := nextWord(name, 0)
		return start == 0 && end == len(name) && name != "" && classes[name[0]] == letter
	})
}

// regularCues has the byte pairs of which one occurs in or next to every mention of a regular name:
// a punctuation mark before a letter, "](", the start of "use", or the middle of "skill".
var regularCues = func() (c cues) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	for kind, cue := range [][2]string{{"-_`/:$", letters}, {"]", "("}, {"uU", "sS"}, {"kK", "iI"}} {
		c.add(kind, cue[0], cue[1])
	}
	return c
}()

// findRegular appends the mentions of regular names in text. It jumps from cue to cue instead of
// splitting the text into words.
func findRegular(text string, mentions []Mention) []Mention {
	s := scan{text: text, mentions: mentions}
	for i := regularCues.next(text, 0); i < len(text); i = regularCues.next(text, max(i+1, s.done-len("kill"))) {
		switch text[i] {
		case 'u', 'U':
			if i+3 < len(text) && text[i+2]|0x20 == 'e' && classes[text[i+3]] == other {
				s.try(i)
				s.try(i + 3 + introLength(text[i+3:]))
			}
		case 'k', 'K':
			if i > 1 && isWordAt(text, i-1, "skill") {
				s.try(len(strings.TrimRight(text[:i-1], introMarks+introSpaces)) - 1)
			}
		case '/':
			if strings.HasPrefix(text[i:], "/SKILL.md") {
				s.try(i - 1)
			}
			s.try(i + 1)
		case ']':
			s.try(i + 2)
		default:
			s.try(i + 1)
		}
	}
	return s.mentions
}

var isInIntro = func() (table [256]bool) {
	for _, c := range []byte(introMarks + introSpaces) {
		table[c] = true
	}
	return table
}()

func introLength(text string) (n int) {
	for n < len(text) && isInIntro[text[n]] {
		n++
	}
	return n
}

type scan struct {
	text     string
	done     int // the end of the last word tried
	mentions []Mention
	lowered  strings.Builder
}

const capital = 'a' - 'A'

// inName classifies the bytes that can occur in an ordinary skill name, and is 0 for any other
// byte.
var inName = func() (table [256]uint8) {
	for c, class := range classes[:utf8.RuneSelf] {
		table[c] = class
		if 'A' <= c && c <= 'Z' {
			table[c] |= capital
		}
	}
	return table
}()

// try checks whether the word that covers an offset is a name.
func (s *scan) try(at int) {
	text := s.text
	if at < s.done || at >= len(text) || inName[text[at]] == 0 {
		return
	}
	start, end, kinds := at, at, uint8(0)
	for ; start > 0 && inName[text[start-1]] != 0; start-- {
		kinds |= inName[text[start-1]]
	}
	for ; end < len(text) && inName[text[end]] != 0; end++ {
		kinds |= inName[text[end]]
	}
	s.done = end
	isWhole := (inName[text[start]]|inName[text[end-1]])&joiner == 0
	switch {
	case text[start] == '-':
		return // An option.
	case isWhole && kinds&joiner != 0 && start > 0 && end < len(text) && text[start-1]|text[end] < utf8.RuneSelf:
		// The common case: a name of several words between ASCII punctuation or spaces. It needs no
		// context.
	case isWhole:
		if !isMeant(text, start, end, kinds&joiner == 0) {
			return
		}
	default:
		start, end = nextWord(text[:end], start)
		if !IsMeant(text, start, end) {
			return
		}
	}
	name := text[start:end]
	if kinds&capital != 0 {
		name = s.lowerCase(name)
	}
	s.mentions = append(s.mentions, Mention{name, start})
}

// lowerCase returns name in lower case. All results share one buffer, because allocating each took
// a fifth of the scan's time.
func (s *scan) lowerCase(name string) string {
	s.lowered.Grow(max(len(name), 256-s.lowered.Len()))
	for _, c := range []byte(name) {
		s.lowered.WriteByte(c | inName[c]&capital)
	}
	return s.lowered.String()[s.lowered.Len()-len(name):]
}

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
