package prose

import (
	"slices"
	"sort"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A Text is all that is kept of a skill's prose: its words, as numbers.
type Text struct {
	Name        []uint32
	Description []uint32 // without the sentences that hand work on
	Body        []uint32
	HandOffs    []Span // the sentences of the body that hand work on

	firstLine int
	lineEnds  []uint32
}

// A Span is the words of a body from Start up to End.
type Span struct{ Start, End int }

// Line returns the line of the file that holds a word of the body.
func (t *Text) Line(word int) int {
	if word >= len(t.Body) {
		return t.firstLine
	}
	return t.firstLine + sort.Search(len(t.lineEnds), func(i int) bool { return int(t.lineEnds[i]) > word })
}

// A Reader turns skills into texts. It is for one goroutine.
type Reader struct{ splitter }

// NewReader returns a reader that numbers words in the given lexicon.
func NewReader(lexicon *intern.Strings) *Reader {
	return &Reader{splitter{lexicon: lexicon, ascii: intern.NewWords(lexicon)}}
}

// Read takes the offsets, ascending, at which the description and the body name another skill.
func (r *Reader) Read(skill corpus.Skill, inDescription, inBody []int) Text {
	text := Text{firstLine: skill.Body.Line}
	r.splitAround(skill.Name, nil)
	text.Name = slices.Clone(r.words)

	// A description's line breaks are only where it was wrapped.
	spans := r.splitAround(strings.ReplaceAll(skill.Description, "\n", " "), inDescription)
	for _, span := range slices.Backward(spans) {
		r.words = slices.Delete(r.words, span.Start, span.End)
	}
	text.Description = slices.Clone(r.words)

	text.HandOffs = r.splitAround(skill.Body.Text, inBody)
	text.Body, text.lineEnds = slices.Clone(r.words), slices.Clone(append(r.lineEnds, uint32(len(r.words))))
	return text
}

// splitAround splits text, and returns the sentence around each offset.
func (r *Reader) splitAround(text string, offsets []int) (sentences []Span) {
	r.words, r.lineEnds = r.words[:0], r.lineEnds[:0]
	done := 0
	for _, offset := range offsets {
		if offset < done || offset >= len(text) {
			continue
		}
		start, end := offset, offset
		for start > done && !endsSentence(text[:start], text[start:]) {
			start--
		}
		for end++; end < len(text) && !endsSentence(text[:end], text[end:]); {
			end++
		}
		r.split(text[done:start])
		first := len(r.words)
		r.split(text[start:end])
		sentences, done = append(sentences, Span{first, len(r.words)}), end
	}
	r.split(text[done:])
	return sentences
}

func endsSentence(before, after string) bool {
	last := before[len(before)-1]
	return last == '\n' || (last == '.' || last == '!' || last == '?') && after[0] == ' ' || strings.HasSuffix(before, "。")
}

// NextLineStart returns the first word of a span that starts a line, unless
// that is past the span's middle; then it returns the span's own start.
func (t *Text) NextLineStart(span Span) int {
	i, _ := slices.BinarySearch(t.lineEnds, uint32(span.Start))
	if span.Start > 0 && i < len(t.lineEnds) && int(t.lineEnds[i]) < (span.Start+span.End)/2 {
		return int(t.lineEnds[i])
	}
	return span.Start
}
