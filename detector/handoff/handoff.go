// Package handoff finds the places where one skill names another, as in "for restores, use
// pg-restore". Such a mention tells an agent which skill to pick, so it declares an overlap as
// intended.
//
// A name of several words counts anywhere. A one-word name could be an ordinary word, so it needs
// context such as backticks or a leading slash. The scanner reads each text once, whatever the
// number of names.
package handoff

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// Names is the set of names to look for. Case is ignored.
type Names struct {
	byWord   map[string][]entry // by the name's first word, in lower case
	mayStart [256]bool          // the first bytes of those words, in either case
	isOpen   bool               // also match any unlisted word that is written like a name; see AnyName
}

type entry struct {
	name string // in lower case
	lead int    // the number of bytes before the name's first word, such as 1 for "@scope"
}

// A Mention is a name, in lower case, and where it starts in a text.
type Mention struct {
	Name   string
	Offset int
}

// NewNames indexes the names of a catalog's skills.
func NewNames(names []string) *Names {
	n := &Names{byWord: map[string][]entry{}}
	for _, name := range lists.Unique(lists.Map(names, strings.ToLower)) {
		if start, end := nextWord(name, 0); start < end {
			word := name[start:end]
			n.byWord[word] = append(n.byWord[word], entry{name, start})
			n.mayStart[word[0]], n.mayStart[strings.ToUpper(word)[0]] = true, true
		}
	}
	return n
}

// Find returns the mentions of names in text, in the order in which they occur. mentions is a buffer
// for the result, and must have length 0.
func (n *Names) Find(text string, mentions []Mention) []Mention {
	if n.isOpen {
		mentions = findRegular(text, mentions)
	}
	if len(n.byWord) == 0 {
		return mentions
	}
	regular := len(mentions)
	mentions = n.findListed(text, mentions)
	if regular > 0 && len(mentions) > regular {
		slices.SortStableFunc(mentions, func(a, b Mention) int { return a.Offset - b.Offset })
	}
	return mentions
}

func (n *Names) findListed(text string, mentions []Mention) []Mention {
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		if !n.mayStart[text[start]] {
			continue
		}
		for _, e := range n.byWord[strings.ToLower(text[start:end])] {
			from := start - e.lead
			if to := from + len(e.name); from >= 0 && to <= len(text) && strings.EqualFold(text[from:to], e.name) && IsMeant(text, from, to) {
				mentions = append(mentions, Mention{e.name, from})
			}
		}
	}
	return mentions
}

const (
	other  = iota
	letter // a letter or a digit
	joiner // "-" and "_" hold a word together, but do not start or end one
	wide   // part of a character beyond ASCII
)

var classes = func() (classes [256]uint8) {
	for c := range rune(len(classes)) {
		switch {
		case c >= utf8.RuneSelf:
			classes[c] = wide
		case c == '-' || c == '_':
			classes[c] = joiner
		case unicode.IsLetter(c) || unicode.IsDigit(c):
			classes[c] = letter
		}
	}
	return classes
}()

// nextWord returns the start and end of the first word of text at or after start. The two are equal
// if there is none. A word is a run of ASCII letters, digits and inner "-" or "_", or a single
// non-ASCII character, because in a script without spaces a name can start at any character.
func nextWord(text string, start int) (int, int) {
	for start < len(text) && (classes[text[start]] == other || classes[text[start]] == joiner) {
		start++
	}
	if start == len(text) {
		return start, start
	}
	if classes[text[start]] == wide {
		_, size := utf8.DecodeRuneInString(text[start:])
		return start, start + size
	}
	end := start + 1
	for end < len(text) && inName[text[end]] != 0 {
		end++
	}
	for classes[text[end-1]] == joiner {
		end--
	}
	return start, end
}

// AnyName returns a set that matches anything that could be a regular name, whether or not a skill
// has that name. A regular name is made of ASCII letters, digits, "-" and "_". The mentions found in
// a text then do not depend on the catalog. An irregular name, such as one with a dot, a space or a
// non-ASCII character, cannot be recognised by its form, so it is matched only if it is in names.
func AnyName(names []string) *Names {
	n := NewNames(Irregular(names))
	n.isOpen = true
	return n
}

// Irregular returns the names that are not a single run of ASCII letters, digits and inner "-" or
// "_", such as "node.js".
func Irregular(names []string) []string {
	return lists.Filter(names, func(name string) bool {
		start, end := nextWord(name, 0)
		return name == "" || start > 0 || end < len(name) || classes[name[0]] != letter
	})
}

// regularCues holds the two-byte sequences that mark where a skill's name may be: one of - _ ` / : $
// before a letter or digit, "](", the "us" of "use", and the "ki" of "skill". Every mention of a
// regular (plain ASCII) name contains one of them or is next to one.
var regularCues = func() (c cues) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	for kind, cue := range []struct{ firsts, seconds string }{{"-_`/:$", letters}, {"]", "("}, {"uU", "sS"}, {"kK", "iI"}} {
		for _, b := range []byte(cue.firsts) {
			c.first[b] |= 1 << kind
		}
		for _, b := range []byte(cue.seconds) {
			c.second[b] |= 1 << kind
		}
	}
	return c
}()

// findRegular appends to mentions each word of text that could be a skill's name, and is made of
// ASCII letters, digits, "-" and "_". For speed, it looks only around the byte pairs in regularCues,
// and does not split the whole text into words.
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

func introLength(text string) int {
	return len(text) - len(strings.TrimLeft(text, introMarks+introSpaces))
}

type scan struct {
	text     string
	done     int // the byte offset of the end of the last word that try examined
	mentions []Mention
}

// inName gives the class, letter or joiner, of each ASCII letter, digit, "-" and "_". It is 0 for
// every other byte.
var inName = func() (table [256]uint8) {
	copy(table[:utf8.RuneSelf], classes[:])
	return table
}()

// try records the word that contains the byte offset at as a mention, if the word is written as a
// skill's name would be. It skips words that it has already tried.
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
		return // A word that starts with "-" is a command-line option.
	case isWhole && kinds&joiner != 0 && start > 0 && end < len(text) && text[start-1]|text[end] < utf8.RuneSelf:
		// The common case: a name of several words, such as "pg-restore", between ASCII punctuation
		// or spaces. Unlike a one-word name, it counts without backticks or a leading slash.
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
	s.mentions = append(s.mentions, Mention{strings.ToLower(text[start:end]), start})
}

// cues is a set of two-byte sequences to search for. The bytes a, b are in the set if
// first[a]&second[b] != 0. Each bit stands for one group of sequences, such as "us" in either case.
type cues struct{ first, second [256]uint8 }

// next returns the offset of the first of c's byte pairs in text at or after i, or len(text) if
// there is none. For speed, it tests four offsets at a time.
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
