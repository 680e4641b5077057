package action

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// An alphabet is a set of bytes.
type alphabet [256]bool

func newAlphabet(sets ...string) *alphabet {
	var a alphabet
	for _, c := range []byte(strings.Join(sets, "")) {
		a[c] = true
	}
	return &a
}

// span returns the length of the longest prefix of s that is in the alphabet.
func (a *alphabet) span(s string) int {
	n := 0
	for n < len(s) && a[s[n]] {
		n++
	}
	return n
}

func (a *alphabet) spells(s string) bool { return s != "" && a.span(s) == len(s) }

func (a *alphabet) starts(s string) bool { return s != "" && a[s[0]] }

const lower, upper, digit = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"

var (
	letters       = newAlphabet(lower, upper)
	capitals      = newAlphabet(upper)
	digits        = newAlphabet(digit)
	nameBytes     = newAlphabet(lower, upper, digit, "_")
	variableBytes = newAlphabet(upper, digit, "_")
	flagBytes     = newAlphabet(lower, upper, digit, "_-.")
	pathBytes     = newAlphabet(lower, upper, digit, "_-./")
)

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
	if !strings.ContainsAny(text, "-$=/") && !strings.Contains(text, "env") {
		return
	}
	previous := ""
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimLeft(word, `["'`)
		r.addFlag(word, code.Line)
		r.addVariablesIn(word, code.Line)
		if isHTTPMethod(previous) && strings.HasPrefix(word, "/") {
			r.addPath(word, code.Line)
		} else {
			r.addEndpoint(word, code.Line)
		}
		previous = word
	}
}

var (
	variableEndings = []string{"TOKEN", "KEY", "SECRET", "PASSWORD", "URL", "URI", "ENDPOINT", "HOST", "PORT", "HOME", "PATH", "DIR", "ENV"}
	variableCues    = []string{"env", "environment", "variable", "variables", "var", "vars", "export", "set", "unset", "read", "reads", "needs", "requires"}
)

// isVariableByContext tells HF_TOKEN from the error codes, macros and other
// constants that are written the same way, by its ending or the words beside it.
func isVariableByContext(name, around string) bool {
	last := strings.LastIndexByte(name, '_')
	if last <= 0 || last == len(name)-1 {
		return false
	}
	if slices.Contains(variableEndings, name[last+1:]) {
		return true
	}
	for word := range strings.FieldsFuncSeq(around, func(r rune) bool { return r >= 0x80 || !nameBytes[r] }) {
		if slices.ContainsFunc(variableCues, func(cue string) bool { return len(cue) == len(word) && strings.EqualFold(cue, word) }) {
			return true
		}
	}
	return false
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

// addVariable takes only upper-case names: by convention the others are a script's own.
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

// addEndpoint records the path in a word if it is a device's or a service's.
// Links to documentation, and files, are not things that a skill does.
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
		if route = "/" + route; isServiceHost(host) || isVersioned(route) {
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

// isServiceHost knows this machine, a host that the user fills in, one with a port, and api.*.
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

// addPath writes each parameter of a route as *, so that {id}, $ID and <id> agree.
func (r *reader) addPath(route string, line int) {
	var segments []string
	for segment := range strings.SplitSeq(route[1:], "/") {
		n := pathBytes.span(segment)
		literal, rest := strings.TrimRight(segment[:n], "."), segment[n:]
		isParameter := strings.Contains(literal, placeholder) || rest != "" && strings.IndexByte("${<*", rest[0]) >= 0 || strings.HasPrefix(segment, ":")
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
		r.add(line, endpoint, "/", cleaned)
	}
}
