package handoff

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// supersedingVerbs say that two skills do one job, which is the opposite of a hand-off. The first letter
// of each is left off, so that it is found in either case.
var supersedingVerbs = []string{
	"eplaces ", "eplaced by", "upersedes", "uperseded by", "upercedes", "onsolidates", "onsolidated into", "onsolidated from", "erged into", "romoted to", "romoted_to",
}

// Clearing parts a text's mentions, which are in order, into those that say where a request belongs, and those
// that only say which skill takes another's place. One that is merely code is neither. isFenced may be nil.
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

// isSigned knows "$review" and "code:review", which in a fence are a variable and a task. "/plugin:review" is a call there too.
func isSigned(text string, m Mention) bool {
	if m.Offset == 0 || text[m.Offset-1] != '$' && text[m.Offset-1] != ':' {
		return false
	}
	before := strings.TrimRightFunc(text[:m.Offset-1], func(r rune) bool { return r < utf8.RuneSelf && inName[r] != 0 })
	return text[m.Offset-1] == '$' || !strings.HasSuffix(before, "/")
}

// clauseEnd ends a sentence, or turns it to where a request belongs.
var clauseEnd = regexp.MustCompile(`[.!?]\s|[;|]|\n\s*\n|\n#|\b(?i:use|see|but)\b`)

// supersedingClauses returns, in order, the start and end of what follows each such verb. After a colon, that takes in a list.
func supersedingClauses(text string) (clauses [][2]int) {
	const longest = 400
	for _, verb := range supersedingVerbs {
		for at := 0; ; {
			next := strings.Index(text[at:], verb)
			if next < 0 {
				break
			}
			before := text[max(0, at+next-len("never x")):max(0, at+next-1)]
			at += next + len(verb)
			clause := text[at:min(len(text), at+longest)]
			if line, _, _ := strings.Cut(clause, "\n"); !strings.HasSuffix(strings.TrimRight(line, "* "), ":") {
				clause = line
			}
			if end := clauseEnd.FindStringIndex(clause); end != nil {
				clause = clause[:end[0]]
			}
			if !strings.HasSuffix(before, "not ") && !strings.HasSuffix(before, "never ") {
				clauses = append(clauses, [2]int{at, at + len(clause)})
			}
		}
	}
	slices.SortFunc(clauses, func(a, b [2]int) int { return a[0] - b[0] })
	return clauses
}
