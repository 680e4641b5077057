// Package prose compares the text of skills.
//
// Text is split into words, which are numbered. Copies, templates and shared passages are found
// through shingles: hashes of every five consecutive words. Similar wording is measured by the
// cosine of TF-IDF vectors over word stems.
package prose

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A splitter cuts text into words: lower-cased runs of letters or digits, or
// overlapping character pairs in scripts that are written without spaces.
type splitter struct {
	lexicon  *intern.Strings
	words    []uint32
	lineEnds []uint32 // the number of words before each line break
	stops    []stop   // the end of each sentence
}

// A stop is the end of a sentence, given both as a byte offset and as the number of words before it.
type stop struct{ offset, words int32 }

// inWord is true for ASCII letters and digits, and for every byte of a non-ASCII character.
var inWord = func() (table [256]bool) {
	for c := range rune(len(table)) {
		table[c] = c >= utf8.RuneSelf || isWordRune(c)
	}
	return table
}()

func (s *splitter) split(text string) {
	s.words, s.lineEnds, s.stops = s.words[:0], s.lineEnds[:0], s.stops[:0]
	for i := 0; i < len(text); {
		if c := text[i]; !inWord[c] {
			i++
			if c == '\n' {
				s.lineEnds = append(s.lineEnds, uint32(len(s.words)))
				s.stopAt(i)
			} else if (c == '.' || c == '!' || c == '?') && i < len(text) && text[i] == ' ' {
				s.stopAt(i)
			}
			continue
		}
		start, bits := i, byte(0)
		for ; i < len(text) && inWord[text[i]]; i++ {
			bits |= text[i]
		}
		if bits < utf8.RuneSelf {
			s.words = append(s.words, s.lexicon.Word(text[start:], i-start))
			continue
		}
		for sentence := range strings.SplitAfterSeq(text[start:i], wideStop) {
			s.splitWide(sentence)
			start += len(sentence)
			if strings.HasSuffix(sentence, wideStop) {
				s.stopAt(start)
			}
		}
	}
	s.stopAt(len(text))
}

const wideStop = "。"

func (s *splitter) stopAt(offset int) {
	s.stops = append(s.stops, stop{int32(offset), int32(len(s.words))})
}

// sentencesAt returns the span of words of the sentence around each of offsets. These are byte
// offsets, in ascending order, into the text that was last passed to split.
func (s *splitter) sentencesAt(offsets []int) []Span {
	sentences, start, rest := make([]Span, len(offsets)), 0, s.stops
	for i, offset := range offsets {
		for len(rest) > 0 && int(rest[0].offset) <= offset {
			start, rest = int(rest[0].words), rest[1:]
		}
		if len(rest) > 0 {
			sentences[i] = Span{start, int(rest[0].words)}
		}
	}
	return sentences
}

// splitWide splits run into words. It is for text with non-ASCII characters, which may include
// punctuation and scripts that are written without spaces.
func (s *splitter) splitWide(run string) {
	run = intern.Normal(run)
	for run != "" {
		first, size := utf8.DecodeRuneInString(run)
		if !isWordRune(first) {
			run = run[size:]
			continue
		}
		unspaced := isUnspaced(first)
		end := strings.IndexFunc(run, func(r rune) bool { return !isMark(r) && (!isWordRune(r) || isUnspaced(r) != unspaced) })
		if end < 0 {
			end = len(run)
		}
		word := run[:end]
		run = run[end:]
		if !unspaced || size == len(word) {
			s.words = append(s.words, s.lexicon.ID(strings.ToLower(word)))
			continue
		}
		for size < len(word) {
			_, next := utf8.DecodeRuneInString(word[size:])
			s.words = append(s.words, s.lexicon.ID(word[:size+next]))
			word, size = word[size:], next
		}
	}
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || intern.IsSuperscript(r)
}

// isMark reports whether r is a vowel sign or an accent, which is part of a word.
func isMark(r rune) bool {
	return r >= 0x300 && unicode.In(r, unicode.Mn, unicode.Mc) && !unicode.Is(unicode.Variation_Selector, r)
}

func isUnspaced(r rune) bool {
	const longVowel = 'ー' // used in both hiragana and katakana, so Unicode assigns it to neither script
	return r >= 0xe00 && (r == longVowel ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

var functionWords = strings.Fields(`
	an and are as at be but by can do does for from has have if in into is it its no not of on or
	so than that the their then there these they this to was we were when which will with you your`)

// tokensOf reports, for each word of lexicon, whether it is used to measure similarity. Single
// characters and function words such as "the" are not.
func tokensOf(lexicon *intern.Strings) []bool {
	return lists.Map(lexicon.All(), func(word string) bool {
		return utf8.RuneCountInString(word) > 1 && !slices.Contains(functionWords, word)
	})
}

// KnownWords splits name, such as "cmd:pg_dump", into words, and returns the IDs of those that are
// in lexicon.
func KnownWords(lexicon *intern.Strings, name string) (words []uint32) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !isWordRune(r) }) {
		if id, isKnown := lexicon.Find(word); isKnown {
			words = append(words, id)
		}
	}
	return words
}

// Words splits a short text, such as a request, into lower-case words in the same way as a skill's
// body is split.
func Words(text string) []string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !inWord[r] })
	}
	s := splitter{lexicon: intern.NewStrings()}
	s.split(text)
	return s.lexicon.Strings(s.words)
}

// IsCharacterPair reports whether a word is two characters of a script that is written without spaces.
func IsCharacterPair(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return isUnspaced(first) && size < len(word)
}

// Spell joins words into text, with spaces between them. Scripts without spaces are split into
// overlapping character pairs, so it merges those again: "日本" and "本語" become "日本語".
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

// A Text holds a skill's words, each as its number in the catalog's table of words. The original text
// is not kept.
type Text struct {
	Name        []uint32
	Description []uint32 // without the sentences that name another skill
	Body        []uint32
	HandOffs    []Span // the sentences of the body that name another skill

	FirstLine int      // the line in the file where the body starts
	LineEnds  []uint32 // the number of words up to the end of each line
}

// A Span is a range of word indexes in a text, from Start up to but not including End.
type Span struct{ Start, End int }

// Line returns the line number in the file of the word at index word of the body.
func (t *Text) Line(word int) int {
	if word >= len(t.Body) {
		return t.FirstLine
	}
	return t.FirstLine + sort.Search(len(t.LineEnds), func(i int) bool { return int(t.LineEnds[i]) > word })
}

// Lines returns the span of the body's words that are on n lines of the file, starting at line
// number first.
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

// NewReader returns a Reader that represents each word by an integer ID, which lexicon assigns.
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

// SetHandOffs takes the sentences of the description and of the body that name another skill. It
// removes ofDescription from t.Description, and stores ofBody in t.HandOffs. Both lists must be in
// ascending order, and are modified.
func (t *Text) SetHandOffs(ofDescription, ofBody []Span) {
	distinct := func(spans []Span) []Span {
		return slices.Compact(slices.DeleteFunc(spans, func(s Span) bool { return s == Span{} }))
	}
	t.HandOffs = distinct(ofBody)
	for _, span := range slices.Backward(distinct(ofDescription)) {
		t.Description = slices.Concat(t.Description[:span.Start], t.Description[span.End:])
	}
}

// NextLineStart returns the index of the first word in span that starts a line. If the first half of
// span has no such word, it returns span.Start.
func (t *Text) NextLineStart(span Span) int {
	i, _ := slices.BinarySearch(t.LineEnds, uint32(span.Start))
	if span.Start > 0 && i < len(t.LineEnds) && int(t.LineEnds[i]) < (span.Start+span.End)/2 {
		return int(t.LineEnds[i])
	}
	return span.Start
}
