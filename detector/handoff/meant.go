package handoff

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsMeant reports whether text[from:to], which spells a name, is a hand-off to
// that skill. A one-word name could be an ordinary word, so it needs context.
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
	// Scripts from Thai (U+0E00) upwards put no space around a name, so their letters do not
	// continue it.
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
	if after != "" && before != "" && !strings.Contains(marks+spaces, after[:1]) && !strings.Contains(marks+spaces, before[len(before)-1:]) {
		return false // Most words that are tried are parts of a path.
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
