package prose

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// twice returns the blocks that occur twice in one body.
func (s *Shingles) twice(body int) (passages []Passage) {
	words := s.texts[body].Body
	hashes := windows(words, passageWords, nil)
	first := make(map[uint64]int, len(hashes))
	for at := 0; at < len(hashes); at++ {
		earlier, seen := first[hashes[at]]
		if !seen {
			first[hashes[at]] = at
		}
		if !seen || at-earlier < passageWords {
			continue
		}
		length := agreeing(words[earlier:at], words[at:])
		if isVaried(words[at : at+length]) {
			passages = append(passages, Passage{{body, Span{earlier, earlier + length}}, {body, Span{at, at + length}}})
		}
		at += max(length, passageWords) - 1
	}
	return slices.Clip(passages)
}

// agreeing counts the words with which a and b both start.
func agreeing(a, b []uint32) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// isVaried reports whether at least half of a block's five-word sequences are distinct. It rules
// out tables whose rows repeat each other.
func isVaried(block []uint32) bool { return 2*len(windowSet(block, shingleWords)) >= len(block) }

// A Repeat is a block of a skill's body that occurs in one of its own bundled files too.
type Repeat struct {
	Span        // the range of words in the body
	Path string // the bundled file that has the same text
	Line int    // the line in that file
}

// RepeatsIn returns the blocks of text, the body of skill, that its bundled Markdown has too.
func (r *Reader) RepeatsIn(text *Text, skill corpus.Source) (repeats []Repeat) {
	var inBody map[uint64]int // where the body first has each window
	var ends lineEnds
	for _, file := range skill.Bundle {
		if file.Language != corpus.Markdown {
			continue
		}
		if ends == nil {
			ends = endsOf(skill.Body.Text)
		}
		if !ends.mayShareBlock(file.Text) {
			continue
		}
		if inBody == nil {
			inBody = make(map[uint64]int, len(text.Body))
			for at, hash := range slices.Backward(windows(text.Body, passageWords, nil)) {
				inBody[hash] = at
			}
		}
		r.split(file.Text)
		page, hashes := Text{Body: r.words, FirstLine: 1, LineEnds: r.lineEnds}, windows(r.words, passageWords, nil)
		for at := 0; at < len(hashes); at++ {
			if start, isShared := inBody[hashes[at]]; isShared {
				length := agreeing(text.Body[start:], r.words[at:])
				if isVaried(r.words[at : at+length]) {
					repeats = append(repeats, Repeat{Span{start, start + length}, file.Path, page.Line(at)})
				}
				at += max(length, passageWords) - 1
			}
		}
	}
	return repeats
}

// lineEnds is the set of the first and last bytes of a text's lines. It is a quick filter: most
// bundled files share none with their skill's body, and need not be split into words. As a result,
// a block in which every line was rewrapped is missed.
type lineEnds map[string]bool

const (
	lineEndBytes = 16
	// leastBlockBytes is a safe bound for the whole lines of a block of 50 words, which has some 300 bytes.
	leastBlockBytes = 150
)

func endsOf(text string) lineEnds {
	ends := make(lineEnds, 2*strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		first, last := endsOfLine(line)
		ends[first], ends[last] = true, true
	}
	return ends
}

func endsOfLine(line string) (first, last string) {
	line = strings.TrimSpace(line)
	return line[:min(len(line), lineEndBytes)], line[max(0, len(line)-lineEndBytes):]
}

// mayShareBlock reports whether text has enough lines in a row that start or end as one of the set's does.
func (ends lineEnds) mayShareBlock(text string) bool {
	run := 0
	for line := range strings.Lines(text) {
		run += len(line)
		if first, last := endsOfLine(line); first != "" && !ends[first] && !ends[last] {
			run = 0
		} else if run >= leastBlockBytes {
			return true
		}
	}
	return false
}
