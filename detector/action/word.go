package action

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

var actionSigns = newAlphabet("$=/")

// readInline extracts flags, variables and paths from an inline code span. It extracts no commands,
// because a span is as likely to be a file name or a term as something to run.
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

// isAboutStyles reports whether text discusses CSS variables. In such a text, --name in a code span
// is more likely a CSS variable than a command-line option.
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
	// "--color: red" is CSS, and "--enable-*" and "--no-<name>" are patterns, not single flags.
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

// addVariablesIn records the environment variables in word, such as NAME=, $NAME or
// process.env.NAME. It is for text that the shell parser has not read, such as a code span.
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

// addEndpoint records the path in word as an action, if it is that of an API or a device, such as
// /v1/users or /dev/gpu0. Links to documentation and paths of ordinary files are ignored.
func (r *reader) addEndpoint(word string, line int) {
	slash := strings.IndexByte(word, '/')
	if slash < 0 {
		return
	}
	host, route := word[:slash], word[slash:]
	if strings.HasSuffix(host, ":") && strings.HasPrefix(route, "//") {
		if host, route, _ = strings.Cut(route[2:], "/"); !strings.Contains(word[:slash], "http") && !strings.HasSuffix(word[:slash], "ws:") {
			return
		}
		route = "/" + route
		if isServiceHost(host) || isVersioned(route) {
			r.addPath(route, line)
		}
		return
	}
	host = host[strings.LastIndexByte(host, '=')+1:]
	isDevice := strings.HasPrefix(route, "/dev/") || strings.HasPrefix(route, "/sys/") || strings.HasPrefix(route, "/proc/")
	switch {
	case host == "" && isDevice,
		(host == "" || strings.ContainsAny(host, "${")) && (isVersioned(route) || strings.HasPrefix(route, "/api/")),
		isLocalHost(host), strings.ContainsAny(host, "${") && namesService(host):
		r.addPath(route, line)
	}
}

func isLocalHost(host string) bool {
	name, _, _ := strings.Cut(host, ":")
	return name == "localhost" || name == "127.0.0.1" || name == "0.0.0.0"
}

// isServiceHost reports whether host is likely to serve an API: localhost, a placeholder or
// variable, a host with a port, or api.*.
func isServiceHost(host string) bool {
	return isLocalHost(host) || strings.ContainsAny(host, "${<:") || strings.Contains(host, placeholder) || strings.HasPrefix(host, "api.")
}

func namesService(variable string) bool {
	variable = strings.ToUpper(variable)
	return slices.ContainsFunc([]string{"URL", "ENDPOINT", "HOST", "PORT}"}, func(part string) bool { return strings.Contains(variable, part) })
}

func isVersioned(route string) bool {
	version, found := strings.CutPrefix(strings.TrimPrefix(route, "/api"), "/v")
	n := digits.span(version)
	return found && n > 0 && (n == len(version) || version[n] != '.')
}

// addPath records an API route as an action. It replaces each parameter with *, so that /users/{id},
// /users/$ID and /users/<id> are the same action.
func (r *reader) addPath(route string, line int) {
	var segments []string
	for segment := range strings.SplitSeq(route[1:], "/") {
		n := pathBytes.span(segment)
		literal, rest := strings.TrimRight(segment[:n], "."), segment[n:]
		isParameter := strings.Contains(literal, placeholder) || rest != "" && strings.IndexByte("${<*", rest[0]) >= 0 ||
			strings.HasPrefix(segment, ":")
		if isParameter || digits.spells(literal) {
			segments = append(segments, "*")
			if !strings.Contains(rest, "?") {
				continue
			}
		} else {
			segments = append(segments, literal)
		}
		if rest != "" {
			break
		}
	}
	if cleaned := strings.TrimRight(path.Join(segments...), "/*"); cleaned != "" {
		r.addCall(r.add(line, endpoint, "/", cleaned), r.method)
	}
}
