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
	isOpen   bool               // also find every possible regular name; see AnyName
}

type entry struct {
	name string // in lower case
	lead int    // bytes before its first word, as in "@scope"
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

// Find appends every mention in text to mentions, which must be empty, in order.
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

// nextWord returns the first word from an offset on, or an empty one at the end
// of the text. A word is ASCII, or a single other character: where names are
// written without spaces, one can start at any character.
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
