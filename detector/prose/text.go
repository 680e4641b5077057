package prose

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A Text is all that is kept of a skill's prose: its words, as numbers.
type Text struct {
	Name        []uint32
	Description []uint32 // without the sentences that contain a hand-off
	Body        []uint32
	HandOffs    []Span // the sentences of the body that contain a hand-off

	FirstLine int      // the line in the file where the body starts
	LineEnds  []uint32 // the number of words up to the end of each line
}

// A Span is the words of a body from Start up to End.
type Span struct{ Start, End int }

// Line returns the line of the file that holds a word of the body.
func (t *Text) Line(word int) int {
	if word >= len(t.Body) {
		return t.FirstLine
	}
	return t.FirstLine + sort.Search(len(t.LineEnds), func(i int) bool { return int(t.LineEnds[i]) > word })
}

// Lines returns the words on n lines of the file, from the first given.
func (t *Text) Lines(first, n int) Span {
	wordsBefore := func(line int) int {
		if line <= t.FirstLine {
			return 0
		}
		return int(t.LineEnds[min(line-t.FirstLine, len(t.LineEnds))-1])
	}
	return Span{wordsBefore(first), wordsBefore(first + n)}
}

// A Reader splits skills into words. It is not safe for concurrent use.
type Reader struct{ splitter }

// NewReader returns a reader that numbers words in the given lexicon.
func NewReader(lexicon *intern.Strings) *Reader {
	return &Reader{splitter{lexicon: lexicon}}
}

// Split returns a skill's words. It also returns the sentence around each byte offset in
// inDescription and inBody, as a span of words. An offset past the end gives an empty span.
func (r *Reader) Split(skill corpus.Source, inDescription, inBody []int) (text Text, ofDescription, ofBody []Span) {
	r.split(cmp.Or(skill.DeclaredName, skill.Name))
	text.Name = slices.Clone(r.words)

	// A description's line breaks are only where it was wrapped.
	r.split(strings.ReplaceAll(skill.Description, "\n", " "))
	text.Description, ofDescription = slices.Clone(r.words), r.sentencesAt(inDescription)

	r.split(skill.Body.Text)
	text.Body, ofBody = slices.Clone(r.words), r.sentencesAt(inBody)
	text.FirstLine = skill.Body.Line
	text.LineEnds = slices.Clone(append(r.lineEnds, uint32(len(r.words))))
	return text, ofDescription, ofBody
}

// SetHandOffs records the sentences that name another skill, and removes them from the description.
// Both lists must be in ascending order, and are modified.
func (t *Text) SetHandOffs(ofDescription, ofBody []Span) {
	distinct := func(spans []Span) []Span {
		return slices.Compact(slices.DeleteFunc(spans, func(s Span) bool { return s == Span{} }))
	}
	t.HandOffs = distinct(ofBody)
	for _, span := range slices.Backward(distinct(ofDescription)) {
		t.Description = slices.Concat(t.Description[:span.Start], t.Description[span.End:])
	}
}

// NextLineStart returns the first word of a span that starts a line, unless
// that is past the span's middle; then it returns the span's own start.
func (t *Text) NextLineStart(span Span) int {
	i, _ := slices.BinarySearch(t.LineEnds, uint32(span.Start))
	if span.Start > 0 && i < len(t.LineEnds) && int(t.LineEnds[i]) < (span.Start+span.End)/2 {
		return int(t.LineEnds[i])
	}
	return span.Start
}
