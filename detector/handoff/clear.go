package handoff

import (
	"iter"
	"math/bits"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Clearing sorts a text's mentions, which must be in order, into hand-offs and statements that one
// skill replaces another. Mentions that are only code, such as a shell variable, are dropped.
// isFenced reports whether an offset is in a code fence; it may be nil.
func Clearing(text string, mentions []Mention, isFenced func(offset int) bool) (handOffs, superseded []Mention) {
	if len(mentions) == 0 {
		return nil, nil
	}
	claims := supersedingClauses(text)
	handOffs = mentions[:0]
	for _, m := range mentions {
		for len(claims) > 0 && claims[0][1] <= m.Offset {
			claims = claims[1:]
		}
		switch {
		case len(claims) > 0 && claims[0][0] <= m.Offset:
			superseded = append(superseded, m)
		case isFenced == nil || !isSigned(text, m) || !isFenced(m.Offset):
			handOffs = append(handOffs, m)
		}
	}
	return handOffs, superseded
}

// isSigned reports whether a mention has a prefix as in "$review" or "code:review". In a code
// fence, those are a variable and a task name. "/plugin:review" is not signed, because it is a call
// there too.
func isSigned(text string, m Mention) bool {
	if m.Offset == 0 || text[m.Offset-1] != '$' && text[m.Offset-1] != ':' {
		return false
	}
	before := strings.TrimRightFunc(text[:m.Offset-1], func(r rune) bool { return r < utf8.RuneSelf && inName[r] != 0 })
	return text[m.Offset-1] == '$' || !strings.HasSuffix(before, "/")
}

// clauseEnd matches the end of a sentence, or a word such as "use" that starts a hand-off.
var clauseEnd = regexp.MustCompile(`[.!?]\s|[;|]|\n\s*\n|\n#|\b(?i:use|see|but)\b`)

func supersedingClauses(text string) (clauses [][2]int) {
	const longest = 400
	for start, end := range verbsIn(text) {
		before, clause := text[max(0, start-len("never x")):max(0, start-1)], text[end:min(len(text), end+longest)]
		if line, _, _ := strings.Cut(clause, "\n"); !strings.HasSuffix(strings.TrimRight(line, "* "), ":") {
			clause = line
		}
		if stop := clauseEnd.FindStringIndex(clause); stop != nil {
			clause = clause[:stop[0]]
		}
		if !strings.HasSuffix(before, "not ") && !strings.HasSuffix(before, "never ") {
			clauses = append(clauses, [2]int{end, end + len(clause)})
		}
	}
	return clauses
}

// supersedingVerbs state that one skill replaces another, which is not a hand-off. Each lacks its
// first letter, so that it matches with or without a capital.
var supersedingVerbs = []string{
	"eplaces ", "eplaced by", "upersedes", "uperseded by", "upercedes", "onsolidates", "onsolidated into",
	"onsolidated from", "erged into", "romoted to", "romoted_to",
}

// Every verb has at least eight bytes, so it contains four consecutive bytes that start at a
// multiple of five in the text. Checking only those offsets takes 1% of a run. Searching for each
// verb took 12%.
const verbStride, gramBytes = 5, 4

func gramAt(text string, at int) uint32 {
	gram := text[at : at+gramBytes]
	return (uint32(gram[0]) | uint32(gram[1])<<8 | uint32(gram[2])<<16 | uint32(gram[3])<<24) * 0x9e3779b1 >> 18
}

// verbsByGram maps the hash of four bytes to a bit set of the verbs that may contain them.
var verbsByGram = func() (table [1 << 14]uint16) {
	for i, verb := range supersedingVerbs {
		for at := range verbStride {
			table[gramAt(verb, at)] |= 1 << i
		}
	}
	return table
}()

// verbsIn yields the start and end of each superseding verb, in order.
func verbsIn(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := 0; at+gramBytes <= len(text); at += verbStride {
			for verbs := verbsByGram[gramAt(text, at)]; verbs != 0; verbs &= verbs - 1 {
				verb := supersedingVerbs[bits.TrailingZeros16(verbs)]
				for start := max(0, at-verbStride+1); start <= at; start++ {
					if verb[0] == text[start] && strings.HasPrefix(text[start:], verb) && !yield(start, start+len(verb)) {
						return
					}
				}
			}
		}
	}
}
