package handoff

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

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
