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
)

// Names is the set of names to look for. Case is ignored.
type Names struct {
	byWord map[string][]entry // by the name's first word, in lower case
	filter []uint64           // a Bloom filter of the names' first words
	starts cues               // the first two bytes of each first word
	isOpen bool               // also find every possible regular name; see AnyName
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
	size := 1 << 8
	for size < len(names) {
		size *= 2
	}
	n := &Names{byWord: make(map[string][]entry, len(names)), filter: make([]uint64, size)}
	known := make(map[string]bool, len(names))
	for _, name := range names {
		name = strings.ToLower(name)
		start, end := nextWord(name, 0)
		if start == end || known[name] {
			continue
		}
		known[name] = true
		word := name[start:end]
		n.byWord[word] = append(n.byWord[word], entry{name, start})
		slot, bit := n.locate(word)
		n.filter[slot] |= bit
		n.starts.addWord(word, slot%8)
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
	if mentions = n.findListed(text, mentions); regular > 0 && len(mentions) > regular {
		slices.SortStableFunc(mentions, func(a, b Mention) int { return a.Offset - b.Offset })
	}
	return mentions
}

func (n *Names) findListed(text string, mentions []Mention) []Mention {
	var folded []byte
	for start, end := n.nextCued(text, 0); start < end; start, end = n.nextCued(text, end) {
		word := text[start:end]
		if word[0] >= utf8.RuneSelf {
			word = strings.ToLower(word)
		}
		if slot, bit := n.locate(word); n.filter[slot]&bit == 0 {
			continue
		}
		folded = append(folded[:0], word...)
		for i, c := range folded {
			if 'A' <= c && c <= 'Z' {
				folded[i] |= 0x20
			}
		}
		for _, e := range n.byWord[string(folded)] {
			from := start - e.lead
			if to := from + len(e.name); from >= 0 && to <= len(text) && strings.EqualFold(text[from:to], e.name) && IsMeant(text, from, to) {
				mentions = append(mentions, Mention{e.name, from})
			}
		}
	}
	return mentions
}

// nextCued is like nextWord, but skips most words that no name starts with.
func (n *Names) nextCued(text string, from int) (start, end int) {
	at := min(n.starts.next(text, from), len(text)-1) // A word of one byte may end the text.
	for at > from && classes[text[at]] != wide && inName[text[at-1]] != 0 {
		at--
	}
	return nextWord(text, max(at, from))
}

// locate hashes a word by its length and four of its bytes, ignoring case.
func (n *Names) locate(word string) (slot int, bit uint64) {
	last := len(word) - 1
	sketch := uint64(word[0]) | uint64(word[last])<<8 | uint64(word[last/2])<<16 | uint64(word[last*7/8])<<24 | 0x20202020 | uint64(last)<<32
	hash := sketch * 0x9e3779b97f4a7c15
	return int(hash>>32) & (len(n.filter) - 1), 1 << (hash >> 58)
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
	for start < len(text) && classes[text[start]]&letter == 0 { // non-ASCII bytes also have the letter bit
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
	for end < len(text) && classes[text[end]]-letter <= joiner-letter {
		end++
	}
	for classes[text[end-1]] == joiner {
		end--
	}
	return start, end
}
