// Package scenario finds behaviour that a Gherkin suite specifies twice.
//
// Fingerprints reduces each scenario to digests of its steps and Background. Groups then finds
// equal scenarios by digest, Covers finds scenarios and rows of Examples that another one also
// runs, Repeats finds common sequences of steps, and Outlines finds scenarios that differ only in
// their values. None of them compares every pair.
package scenario

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A Digest is a hash of normalised text. The zero value means that there is no text.
type Digest [16]byte

// A Fingerprint holds digests of what a scenario runs: its steps, Examples and Background.
// Scenarios are compared by these digests, so their titles do not matter.
type Fingerprint struct {
	Path       string
	Line       int
	Title      string
	Steps      Digest // covers the steps, their tables and doc strings, and the Examples
	Background Digest
	Length     int // the number of steps

	Source *corpus.Scenario
	// Apart is a digest of the tags that distinguish this scenario from otherwise equal ones; see
	// SetApart. No rule reports two scenarios together if their Apart differs.
	Apart       Digest
	IsCandidate bool

	hashes    []uint64  // a case-sensitive hash of each step, without its type (Given, When or Then)
	distinct  *tagGlobs // selects the tags for Apart: the globs from the settings, and dataTags
	listed    *tagGlobs // the same without dataTags; Former uses it to match old baselines
	isTooLong bool      // its Examples are too large to fill in; see LimitRuns
}

// Fingerprints returns a Fingerprint for each of the scenarios of one file, in the same order.
func Fingerprints(scenarios []corpus.Scenario) []Fingerprint {
	fingerprints := make([]Fingerprint, len(scenarios))
	var backgrounds [2]background
	var r runner
	for i, s := range scenarios {
		p := Fingerprint{Path: s.Path, Line: s.Line, Title: s.Title, Length: len(s.Steps), Source: &scenarios[i]}
		if s.RunsNothing {
			p.Length = 0
		}
		for level, steps := range s.Backgrounds {
			p.Background = backgrounds[level].after(p.Background, steps)
		}
		if p.Length > 0 {
			e := make(encoding, 0, 512).count(len(s.Steps))
			for _, step := range s.Steps {
				e = e.step(step, folded)
				p.hashes = append(p.hashes, r.hash(step))
			}
			for _, table := range s.Examples {
				e = e.table(table, exact)
			}
			p.Steps = e.digest()
		}
		fingerprints[i] = p
	}
	return fingerprints
}

// A background caches the digest of a Background, which all scenarios under it share.
type background struct {
	first  *corpus.Step
	digest Digest
}

// after returns the digest of a Background's steps, chained onto before, the digest of the
// Background steps that precede them. Chaining step by step makes the result independent of how the
// steps are divided between the Feature's Background and the Rule's.
func (b *background) after(before Digest, steps []corpus.Step) Digest {
	if len(steps) == 0 {
		return before
	}
	if b.first != &steps[0] {
		b.first, b.digest = &steps[0], before
		for _, step := range steps {
			b.digest = append(encoding(nil), b.digest[:]...).step(step, folded).digest()
		}
	}
	return b.digest
}

// An encoding is the input to a digest. It includes lengths and terminators, so that different
// structures never give the same bytes.
type encoding []byte

func (e encoding) count(n int) encoding { return binary.AppendUvarint(e, uint64(n)) }

// words appends the words of s to e, so that the amount and kind of space between them is ignored.
func (e encoding) words(s string) encoding {
	for word := range strings.FieldsSeq(s) {
		e = append(append(e, word...), ' ')
	}
	return append(e, '\n')
}

// verbatim appends s without normalising its spacing. If s has only single spaces between its words,
// verbatim appends the same bytes as e.words(s), which keeps most digests equal to those in existing
// baselines.
func (e encoding) verbatim(s string) encoding {
	plain := e.words(s)
	if written := plain[len(e) : len(plain)-1]; s == "" || len(written) == len(s)+1 && string(written[:len(s)]) == s {
		return plain
	}
	return append(append(e, 0).count(len(s)), s...)
}

// A spelling is a function that appends the text of a step or a table cell to an encoding. It
// decides which differences are ignored: folded ignores case and spacing, and exact ignores none.
type spelling func(encoding, string) encoding

// exact appends s to e unchanged. It is for table cells and doc strings, which reach a step
// definition as they were typed.
func exact(e encoding, s string) encoding { return e.verbatim(s) }

// folded appends the step text s to e, ignoring case and spacing except inside quoted values.
func folded(e encoding, s string) encoding { return e.verbatim(tidy(s, strings.ToLower)) }

// tidy normalises the parts of the step text s that are outside quotes and placeholders. It applies
// Unicode normalisation, then the function change, and then collapses runs of spaces.
func tidy(s string, change func(string) string) string {
	var out strings.Builder
	out.Grow(len(s))
	for part, isValue := range parts(strings.TrimSpace(s)) {
		if !isValue {
			part = singleSpaced(change(intern.Normal(part)))
		}
		out.WriteString(part)
	}
	return out.String()
}

// singleSpaced replaces each run of white space in s by one space. It does not allocate if s needs
// no change.
func singleSpaced(s string) string {
	afterSpace := false
	return strings.Map(func(r rune) rune {
		isRepeat := afterSpace
		afterSpace = unicode.IsSpace(r)
		if !afterSpace {
			return r
		} else if isRepeat {
			return -1
		}
		return ' '
	}, s)
}

const openers, closers = corpus.ValueOpeners, corpus.ValueClosers

// parts splits the step text s into values and the text between them, and yields each piece with
// whether it is a value. A value is a quoted string or a <placeholder>, including its delimiters.
func parts(s string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		done, unclosed := 0, ""
		for at, r := range s {
			if at < done || r == ' ' || r > '>' && r != '`' && r < '«' || !strings.ContainsRune(openers, r) || strings.ContainsRune(unclosed, r) {
				continue
			}
			if r == '\'' && endsInWord(s[:at]) {
				continue // an apostrophe
			}
			end := closing(s, at, r)
			if end < 0 {
				unclosed += string(r)
				continue
			}
			if !yield(s[done:at], false) || !yield(s[at:end], true) {
				return
			}
			done = end
		}
		yield(s[done:], false)
	}
}

// closing returns the offset just past the end of a quoted string or <placeholder> in s, or -1 if
// it is not closed. opener is its opening delimiter, which is at offset at. A quote directly before
// a word more likely opens a nested quotation, as in JSON or a selector, so it counts as the end
// only if no other quote does.
func closing(s string, at int, opener rune) int {
	closer := []rune(closers)[slices.Index([]rune(openers), opener)]
	start, isEscaped, fallback := at+utf8.RuneLen(opener), false, -1
	for i, r := range s[start:] {
		end := start + i + utf8.RuneLen(r)
		switch {
		case r != closer || isEscaped:
		case closer != opener || !startsWord(s[end:]):
			return end
		case r != '\'':
			fallback = end
		}
		isEscaped = r == '\\' && !isEscaped
	}
	return fallback
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func endsInWord(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return isInWord(r) && r < firstUnspaced
}

// firstUnspaced is the first code point of the Thai block. Scripts from there upwards, such as
// Chinese, have no spaces between words, so a quote next to one of their letters is not inside a
// word.
const firstUnspaced = 0x0e00

func startsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isInWord(r) && r < firstUnspaced
}

func (e encoding) step(s corpus.Step, text spelling) encoding {
	e = exact(text(e, s.Text), s.DocString).table(s.Table, exact)
	if s.MediaType != "" || s.HasDocString && s.DocString == "" {
		e = append(e, 1).verbatim(s.MediaType)
	}
	return e
}

func (e encoding) table(rows corpus.Table, text spelling) encoding {
	e = e.count(len(rows))
	for _, row := range rows {
		e = e.count(len(row))
		for _, cell := range row {
			e = text(e, cell)
		}
	}
	return e
}

func (e encoding) digest() Digest {
	sum := sha256.Sum256(e)
	return Digest(sum[:len(Digest{})])
}

// with combines two digests. If other is zero, it returns d.
func (d Digest) with(other Digest) Digest {
	if other == (Digest{}) {
		return d
	}
	return encoding(slices.Concat(d[:], other[:])).digest()
}

// tagGlobs holds glob patterns for Gherkin tags. Two scenarios with the same steps are not
// duplicates if they differ in the tags that match.
type tagGlobs struct{ globs []string }

// dataTags are globs for the tags with which Reqnroll, a Gherkin runner for .NET, loads a
// scenario's Examples from a file.
var dataTags = []string{"DataSource:*", "DataSet:*", "DataField:*"}

// SetApart sets the field Apart of each fingerprint, so that scenarios with different significant tags
// are never reported as duplicates. A tag is significant if it is one of dataTags, or matches one of
// globs. A glob may leave out the @.
func SetApart(fingerprints []Fingerprint, globs []string) {
	listed, all := &tagGlobs{globs}, &tagGlobs{slices.Concat(globs, dataTags)}
	for i := range fingerprints {
		if source := fingerprints[i].Source; len(source.Tags)+len(source.ExampleTags) > 0 {
			fingerprints[i].listed, fingerprints[i].distinct = listed, all
			fingerprints[i].Apart = all.apart(fingerprints[i])
		}
	}
}

// apart returns the digest of those tags of p that match t's globs. If p has several Examples tables
// whose matching tags differ, the digest also records which table has which tags.
func (t *tagGlobs) apart(p Fingerprint) Digest {
	all := t.digest(p.Tags())
	var each encoding
	isEven := true
	for _, tags := range p.Source.ExampleTags {
		own := t.digest(slices.Concat(p.Source.Tags, tags))
		each, isEven = append(each, own[:]...), isEven && own == all
	}
	if isEven {
		return all
	}
	return each.digest()
}

// TagsOfRow returns the tags that apply to the row of Examples at line. If line is 0, it returns
// all tags.
func (p Fingerprint) TagsOfRow(line int) []string {
	for i := 0; line > 0 && i < len(p.Source.Examples); i++ {
		if slices.Contains(p.Source.ExampleLines[i], line) {
			p.Source = &corpus.Scenario{Tags: p.Source.Tags, ExampleTags: p.Source.ExampleTags[i : i+1]}
		}
	}
	return p.Tags()
}

// Tags lists a scenario's tags, each once: those it inherits, its own, and its Examples'.
func (p Fingerprint) Tags() []string {
	return lists.Unique(slices.Concat(p.Source.Tags, slices.Concat(p.Source.ExampleTags...)))
}

func (t *tagGlobs) digest(tags []string) Digest {
	if t == nil {
		return Digest{}
	}
	// Replace slashes, so that * in a glob matches them too.
	plain := func(tag string) string { return strings.ReplaceAll(strings.TrimPrefix(tag, "@"), "/", "\x00") }
	matched := lists.Filter(tags, func(tag string) bool {
		return slices.ContainsFunc(t.globs, func(glob string) bool { return doublestar.MatchUnvalidated(plain(glob), plain(tag)) })
	})
	if len(matched) == 0 {
		return Digest{}
	}
	return encoding(nil).words(strings.Join(lists.Set(matched), " ")).digest()
}
