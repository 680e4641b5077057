package scenario

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// An encoding is the input to a digest. It includes lengths and terminators, so that different
// structures never give the same bytes.
type encoding []byte

func (e encoding) count(n int) encoding { return binary.AppendUvarint(e, uint64(n)) }

// words writes text with single spaces.
func (e encoding) words(s string) encoding {
	for word := range strings.FieldsSeq(s) {
		e = append(append(e, word...), ' ')
	}
	return append(e, '\n')
}

// verbatim appends s without normalising its spacing. If s has only single spaces, the result is
// the same as for words, which keeps most digests equal to those in existing baselines.
func (e encoding) verbatim(s string) encoding {
	plain := e.words(s)
	if written := plain[len(e) : len(plain)-1]; s == "" || len(written) == len(s)+1 && string(written[:len(s)]) == s {
		return plain
	}
	return append(append(e, 0).count(len(s)), s...)
}

// A spelling writes the text of a step or a cell.
type spelling func(encoding, string) encoding

// exact is the spelling for values, which are passed to a step as they were typed.
func exact(e encoding, s string) encoding { return e.verbatim(s) }

// folded is the spelling for step text. It ignores case and spacing, except inside quoted values.
func folded(e encoding, s string) encoding { return e.verbatim(tidy(s, strings.ToLower)) }

// tidy normalises the text of a step outside quotes and placeholders. It applies Unicode
// normalisation, then change, and collapses spaces.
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

// singleSpaced returns the text itself, and no copy, if it has only single spaces.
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

// parts cuts a step into values, each with its quotes, and the text between them.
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

// closing returns the end of the value that opener starts at offset at, or -1 if it is not closed.
// A quote directly before a word more likely opens a nested quotation, as in JSON or a selector, so
// it is used only if no other quote closes the value.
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

// firstUnspaced is the start of Thai. Scripts from there upwards put no space around a quote.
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
