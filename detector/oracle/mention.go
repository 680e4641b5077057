package oracle

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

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
