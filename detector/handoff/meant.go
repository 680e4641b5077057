package handoff

import (
	"iter"
	"math/bits"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsMeant reports whether text[from:to], which matches a skill's name, refers to that skill. A
// one-word name could be an ordinary word, so it counts only in a context such as `review`, /review
// or "use review".
func IsMeant(text string, from, to int) bool {
	if start, end := nextWord(text[from:to], 0); start == end {
		return false // A name such as "-" is only punctuation.
	}
	return isMeant(text, from, to, !strings.ContainsAny(text[from:to], "-_. "))
}

func isMeant(text string, from, to int, oneWord bool) bool {
	before, after := text[:from], text[to:]
	// _name_ is emphasis, not a longer name.
	for strings.HasSuffix(before, "_") && strings.HasPrefix(after, "_") {
		before, after = before[:len(before)-1], after[1:]
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	if continuesName(last) || continuesName(next) {
		return false
	}
	return !oneWord || last == '`' && next == '`' || isInvoked(before, text[from:to], after) || isFolder(before, after) || isIntroduced(before, after)
}

func continuesName(r rune) bool {
	// Scripts from Thai (U+0E00) upwards, such as Chinese, put no spaces between words. So one of
	// their letters next to a name does not make the name part of a longer word.
	return r == '-' || r == '_' || r < 0x0e00 && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// isInvoked reports whether a name is written as a call: "/name", "$name", "/plugin:name" or
// "plugin:name". It is false for "and/name", "/name/more" and the variable "$NAME".
func isInvoked(before, name, after string) bool {
	if strings.HasPrefix(after, "/") || len(after) > 1 && (after[0] == '.' || after[0] == ':') && classes[after[1]] == letter {
		return false
	}
	before, hasSign := strings.CutSuffix(before, ":")
	if hasSign {
		plugin := len(before)
		for plugin > 0 && inName[before[plugin-1]] != 0 {
			plugin--
		}
		if plugin == len(before) {
			return false
		}
		before = before[:plugin]
	}
	if strings.HasSuffix(before, "/") || strings.HasSuffix(before, "$") && name == strings.ToLower(name) {
		before, hasSign = before[:len(before)-1], true
	}
	return hasSign && (before == "" || strings.IndexByte(" \t\n`(*\"'", before[len(before)-1]) >= 0)
}

// isFolder reports whether a name is written as a skill's folder: "name/SKILL.md", "../name/",
// "skills/name", or the end of a link's target.
func isFolder(before, after string) bool {
	switch {
	case strings.HasPrefix(after, "/SKILL.md"):
		return true
	case strings.HasPrefix(after, "."):
		return false
	case strings.HasSuffix(before, "skills/"):
		return true
	}
	const longestTarget = 256
	near := before[max(0, len(before)-longestTarget):]
	if !strings.HasSuffix(near, "../") && !strings.HasPrefix(strings.TrimPrefix(after, "/"), ")") {
		return false
	}
	target := near[strings.LastIndexAny(near, " \n(`")+1:]
	isLink := strings.HasSuffix(near[:len(near)-len(target)], "](") && !strings.Contains(target, "://")
	endsTarget := strings.HasPrefix(strings.TrimPrefix(after, "/"), ")")
	return target == "../" && (isLink || strings.HasPrefix(after, "/")) || isLink && endsTarget && (target == "" || strings.HasSuffix(target, "/"))
}

const introMarks, introSpaces = `*"'[]`, " \t\n"

// isIntroduced reports whether a name is written as "use name" or "name skill", possibly in bold or
// in quotes.
func isIntroduced(before, after string) bool {
	const marks, spaces, reach = introMarks, introSpaces, 32
	if after != "" && before != "" && !strings.ContainsAny(after[:1], marks+spaces) && !strings.ContainsAny(before[len(before)-1:], marks+spaces) {
		return false // A quick exit for the common case, in which the name is part of a path.
	}
	after = strings.TrimLeft(after[:min(len(after), reach)], marks)
	if rest := strings.TrimLeft(after, spaces); rest != after && isWordAt(rest, 0, "skill") {
		return true
	}
	before = strings.TrimRight(before[max(0, len(before)-reach):], marks)
	rest := strings.TrimRight(before, spaces)
	return rest != before && isWordAt(rest, len(rest)-len("use"), "use")
}

func isWordAt(text string, at int, word string) bool {
	end := at + len(word)
	return at >= 0 && end <= len(text) && strings.EqualFold(text[at:end], word) &&
		(at == 0 || classes[text[at-1]] == other) && (end == len(text) || classes[text[end]] != letter)
}

// Clearing splits the mentions of skill names in text, which must be in order, into two lists:
// hand-offs, and statements that one skill replaces another. Mentions that are only code, such as a
// shell variable, are dropped. isFenced reports whether an offset is in a code fence; it may be nil.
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

// isSigned reports whether the mention m has a prefix as in "$review" or "code:review". In a code
// block, those are a shell variable and a task name, not references to a skill. It is false for
// "/plugin:review", which invokes a skill even in a code block.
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

// To find phrases such as "replaced by" quickly, verbsIn looks only at every fifth offset of a text,
// and tests the four bytes there. Each of supersedingVerbs has at least eight bytes, so one test
// always falls wholly inside it. This takes 1% of the linter's time, where searching for each verb
// takes 12%.
const verbStride, gramBytes = 5, 4

func gramAt(text string, at int) uint32 {
	gram := text[at : at+gramBytes]
	return (uint32(gram[0]) | uint32(gram[1])<<8 | uint32(gram[2])<<16 | uint32(gram[3])<<24) * 0x9e3779b1 >> 18
}

// verbsByGram maps the hash of four bytes (see gramAt) to a bit set. Bit i is set if bytes with that
// hash start at one of the first verbStride offsets of supersedingVerbs[i].
var verbsByGram = func() (table [1 << 14]uint16) {
	for i, verb := range supersedingVerbs {
		for at := range verbStride {
			table[gramAt(verb, at)] |= 1 << i
		}
	}
	return table
}()

// verbsIn yields the start and end offsets in text of each phrase in supersedingVerbs, such as
// "replaced by", in order. The start is that of the phrase's second letter.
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
