package oracle

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/detector/handoff"
)

func TestBothStatementsOfAHandOffAgree(t *testing.T) {
	parts := append(strings.Fields("- _ : $ ` / ( ) ]( ../ skills/ /SKILL.md /skill.md Use SKILL skills * \" ' [ ] . , é 用 \u0dff \u0e01 7 a ops: :// \u212a \xff"),
		" ", " ", " ", "\t", "\n", "use ", " skill", "](", ")", strings.Repeat(" ", wordsReach-len("skill")),
		strings.Repeat("a", targetReach-len("](/")))
	names := []string{"go", "go", "go", "Go", "a-b", "a b", "é", "-", "+"}
	random, meant := rand.New(rand.NewPCG(1, 2)), 0
	context := func() (text string) {
		for range random.IntN(5) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	const cases = 200_000
	for range cases {
		before, name := context(), names[random.IntN(len(names))]
		text, from, to := before+name+context(), len(before), len(before+name)
		want := pageOf(text).isHandOff(from, to)
		if handoff.IsMeant(text, from, to) != want {
			t.Fatalf("%q at %d: the oracle says %v", text, from, want)
		}
		if want {
			meant++
		}
	}
	if meant < cases/20 || meant > cases/2 {
		t.Errorf("%d of %d were hand-offs", meant, cases)
	}
}

// How far from a name its context is read, in bytes.
const (
	wordsReach  = 32
	targetReach = 256
)

// The ways to point at a one-word name, as patterns over the lower-case text before and after it.
var (
	hasWord      = regexp.MustCompile(`[[:alnum:][:^ascii:]]`)
	command      = regexp.MustCompile("(^|[`(*\"'])(/|/?[\\w-]+:)$")
	dollar       = regexp.MustCompile("(^|[`(*\"'])\\$([\\w-]+:)?$")
	pathGoesOn   = regexp.MustCompile(`^(/|[.:][[:alnum:]])`)
	parentFolder = regexp.MustCompile("(^|[ \n(`])\\.\\./$")
	linkFolder   = regexp.MustCompile("\\]\\(([^ \n(`]*/)?$")
	linkEnd      = regexp.MustCompile(`^/?\)`)
	useBefore    = regexp.MustCompile(`(^|[^\w\-[:^ascii:]])use[ \t\n]+[*"'\[\]]*$`)
	skillAfter   = regexp.MustCompile(`^[*"'\[\]]*[ \t\n]+skill($|[^[:alnum:]])`)
)

// isHandOff is an independent implementation of the rule in package handoff, written with regular
// expressions, so that a mistake in either shows up as a difference.
func (p page) isHandOff(from, to int) bool {
	name := p.text[from:to]
	for from > 0 && to < len(p.text) && p.text[from-1] == '_' && p.text[to] == '_' {
		from, to = from-1, to+1
	}
	last, _ := utf8.DecodeLastRuneInString(p.text[:from])
	next, _ := utf8.DecodeRuneInString(p.text[to:])
	if isPartOfWord(last) || isPartOfWord(next) || !hasWord.MatchString(name) {
		return false
	}
	if strings.ContainsAny(name, "-_. ") || last == '`' && next == '`' {
		return true
	}
	before, after := p.folded[:from], p.folded[to:]
	token := before[strings.LastIndexAny(before, " \t\n")+1:]
	isCalled := command.MatchString(token) || name == strings.ToLower(name) && dollar.MatchString(token)
	return isCalled && !pathGoesOn.MatchString(after) || isPath(p.text[:from], p.text[to:]) ||
		useBefore.MatchString(before[max(0, from-wordsReach):]) || skillAfter.MatchString(after[:min(len(after), wordsReach)])
}

func isPartOfWord(r rune) bool {
	const thai = 0x0e00
	return r < thai && unicode.In(r, unicode.Letter, unicode.Nd) || strings.ContainsRune("-_", r)
}

func isPath(before, after string) bool {
	before = before[max(0, len(before)-targetReach):]
	link := linkFolder.FindString(before)
	return strings.HasPrefix(after, "/SKILL.md") || !strings.HasPrefix(after, ".") && (strings.HasSuffix(before, "skills/") ||
		link == "](../" ||
		parentFolder.MatchString(before) && strings.HasPrefix(after, "/") ||
		link != "" && !strings.Contains(link, "://") && linkEnd.MatchString(after))
}
