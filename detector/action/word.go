package action

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

var actionSigns = newAlphabet("$=/")

// readInline takes flags, variables and paths from a code span. It takes no
// commands: a span is as often a file name or a term as something to run.
func (r *reader) readInline(code corpus.Code) {
	text := strings.TrimSpace(code.Text)
	if variableBytes.spells(text) {
		if isVariableByContext(text, code.Around) {
			r.addVariable(text, 0, code.Line)
		}
		return
	}
	if !actionSigns.occursIn(text) && !strings.Contains(text, "--") && !strings.Contains(text, "env") {
		return
	}
	if strings.HasPrefix(text, "--") && r.isAboutStyles() {
		return
	}
	previous := ""
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimLeft(word, `["'`)
		r.addFlag(word, code.Line)
		r.addVariablesIn(word, code.Line)
		if isHTTPMethod(previous) {
			r.method = previous
		}
		if r.method != "" && strings.HasPrefix(word, "/") {
			r.addPath(word, code.Line)
		} else {
			r.addEndpoint(word, code.Line)
		}
		r.method = ""
		previous = word
	}
}

var (
	variableEndings = []string{
		"TOKEN", "API_KEY", "ACCESS_KEY", "SECRET_KEY", "PRIVATE_KEY", "SECRET", "PASSWORD",
		"URL", "URI", "ENDPOINT", "HOST", "PORT", "HOME", "DIR", "ENV",
	}
	variableCues = []string{
		"env", "environment", "variable", "variables", "var", "vars", "export", "set", "unset", "read", "reads", "needs", "requires",
	}
)

// isVariableByContext reports whether an upper-case name in a code span is an environment variable,
// such as HF_TOKEN, and not an error code or another constant. It decides by the name's ending, or
// by the words around it.
func isVariableByContext(name, around string) bool {
	last := strings.LastIndexByte(name, '_')
	if last <= 0 || last == len(name)-1 {
		return false
	}
	if slices.ContainsFunc(variableEndings, func(ending string) bool { return strings.HasSuffix("_"+name, "_"+ending) }) {
		return true
	}
	for word := range strings.FieldsFuncSeq(around, func(r rune) bool { return r >= 0x80 || !nameBytes[r] }) {
		if slices.ContainsFunc(variableCues, func(cue string) bool { return len(cue) == len(word) && strings.EqualFold(cue, word) }) {
			return true
		}
	}
	return false
}

// isAboutStyles reports whether a --name in a text's code spans is likelier a CSS variable than an option.
func isAboutStyles(text string) bool {
	has := func(sign string) bool { return strings.Contains(text, sign) }
	return has("var(--") || has(":root") || has("CSS ") && slices.ContainsFunc([]string{
		"CSS var", "CSS Var", "CSS custom", "CSS Custom", "CSS theme",
	}, has)
}

func isHTTPMethod(word string) bool {
	return slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, word)
}

func (r *reader) addFlag(word string, line int) {
	word = strings.TrimPrefix(word, "[") // as in a usage line
	if !strings.HasPrefix(word, "--") || !letters.starts(word[2:]) {
		return
	}
	n := flagBytes.span(word)
	// "--color: red" is CSS, and "--enable-*" or "--no-<name>" names no one flag.
	if rest := word[n:]; strings.HasPrefix(rest, ":") || word[n-1] == '-' || strings.Contains(word[:n], placeholder) {
		return
	}
	r.add(line, flag, strings.TrimRight(word[:n], "."))
}

// addVariable records an environment variable. Only upper-case names count, since by convention the
// others are local to a script.
func (r *reader) addVariable(name string, use usage, line int) {
	if len(name) > 1 && capitals.starts(name) && variableBytes.spells(name) {
		r.variables[name] |= use
		r.add(line, variable, name)
	}
}

var variableMarks = []string{"${", "$", "process.env.", "environ[", "environ.get(", "getenv("}

// addVariablesIn finds NAME=, $NAME and their like in a word that was not parsed.
func (r *reader) addVariablesIn(word string, line int) {
	r.addAssigned(word, 0, line)
	if !strings.Contains(word, "$") && !strings.Contains(word, "env") {
		return
	}
	for _, mark := range variableMarks {
		for rest, found := word, true; found; {
			if _, rest, found = strings.Cut(rest, mark); found {
				name := strings.TrimLeft(rest, `"'`)
				r.addVariable(name[:nameBytes.span(name)], 0, line)
			}
		}
	}
}

func (r *reader) addAssigned(word string, use usage, line int) {
	if name, ok := assignedName(word); ok {
		r.addVariable(name, use, line)
	}
}

func assignedName(word string) (string, bool) {
	n := nameBytes.span(word)
	return word[:n], n > 0 && strings.HasPrefix(word[n:], "=")
}
