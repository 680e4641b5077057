package action

import (
	"maps"
	"strings"
)

// Code fences hold fragments that a real parser would reject. So Python and JavaScript are only
// split into tokens, which is enough to tell code from strings and comments.

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	stringToken // its text is what stands between the quotes
	signToken   // one byte of punctuation; a line break in Python becomes ";"
	numberToken
)

type token struct {
	text string
	line int32
	kind tokenKind
}

// tokenList is a list of tokens. Its at method is safe to call with an index past either end.
type tokenList []token

func (l tokenList) at(i int) token {
	if i < 0 || i >= len(l) {
		return token{}
	}
	return l[i]
}

// is reports whether the tokens from i on have the given texts, and are not strings.
func (l tokenList) is(i int, texts ...string) bool {
	for j, text := range texts {
		if t := l.at(i + j); t.text != text || t.kind == stringToken {
			return false
		}
	}
	return true
}

var identifierBytes = func() *alphabet {
	a := newAlphabet(lower, upper, digit, "_$")
	for c := 0x80; c < len(a); c++ {
		a[c] = true
	}
	return a
}()

type lexer struct {
	rest     string
	line     int32
	isPython bool
	tokens   tokenList
}

func (r *reader) lex(source string, firstLine int, isPython bool) tokenList {
	l := lexer{rest: source, line: int32(firstLine), isPython: isPython, tokens: r.tokens[:0]}
	for l.rest != "" {
		l.next()
	}
	r.tokens = l.tokens
	return l.tokens
}

func (l *lexer) next() {
	switch c := l.rest[0]; {
	case c == ' ' || c == '\t':
		l.rest = strings.TrimLeft(l.rest[1:], " ")
	case c == '\n':
		if l.isPython {
			l.tokens = append(l.tokens, token{";", l.line, signToken})
		}
		l.rest, l.line = l.rest[1:], l.line+1
	case digits[c]:
		l.emit(numberToken, identifierBytes.span(l.rest))
	case identifierBytes[c]:
		l.emit(nameToken, identifierBytes.span(l.rest))
	case c == '"' || c == '\'' || c == '`' && !l.isPython:
		l.quoted()
	case c == '\\' && strings.HasPrefix(l.rest, "\\\n"):
		l.skip(2)
	case c == '?' && strings.HasPrefix(l.rest, "?."):
		l.skip(1) // a?.b is a.b
	case c == '#' && l.isPython, !l.isPython && strings.HasPrefix(l.rest, "//"):
		l.skip(indexOrEnd(l.rest, "\n"))
	case c == '/' && !l.isPython && strings.HasPrefix(l.rest, "/*"):
		l.skip(min(len(l.rest), 2+indexOrEnd(l.rest[2:], "*/")+2))
	case c == '/' && !l.isPython && l.expectsValue():
		l.skip(min(len(l.rest), 1+closingQuote(l.rest[1:], "/", false)+1))
	default:
		l.emit(signToken, 1)
	}
}

func (l *lexer) emit(kind tokenKind, length int) {
	l.tokens = append(l.tokens, token{l.rest[:length], l.line, kind})
	l.rest = l.rest[length:]
}

func (l *lexer) skip(length int) {
	l.line += int32(strings.Count(l.rest[:length], "\n"))
	l.rest = l.rest[length:]
}

// expectsValue reports whether a slash at this point starts a regular expression, and is not a
// division.
func (l *lexer) expectsValue() bool {
	last := l.tokens.at(len(l.tokens) - 1)
	return last.kind == signToken && strings.ContainsAny(last.text, "(,=:[!&|?;") || last.text == "return"
}

func (l *lexer) quoted() {
	quote := l.rest[:1]
	if l.isPython && (strings.HasPrefix(l.rest, `"""`) || strings.HasPrefix(l.rest, `'''`)) {
		quote = l.rest[:3]
	}
	inside := l.rest[len(quote):]
	end := closingQuote(inside, quote, len(quote) == 3 || quote == "`")
	l.tokens = append(l.tokens, token{inside[:end], l.line, stringToken})
	if strings.HasPrefix(inside[end:], quote) {
		end += len(quote)
	}
	l.skip(len(quote) + end)
}

// closingQuote returns the offset at which a string ends. An unclosed string ends at the end of its
// line, so a stray apostrophe in JSX affects only that line.
func closingQuote(inside, quote string, spansLines bool) int {
	for i := 0; i < len(inside); i++ {
		switch c := inside[i]; {
		case c == '\\':
			i++
		case c == quote[0] && strings.HasPrefix(inside[i:], quote), c == '\n' && !spansLines:
			return i
		}
	}
	return len(inside)
}

func indexOrEnd(s, substring string) int {
	if i := strings.Index(s, substring); i >= 0 {
		return i
	}
	return len(s)
}

// bindings maps a local name to what was imported under it.
type bindings map[string]binding

// A binding is what an import refers to: a module, or one member of it.
type binding struct{ module, member string }

// bind records an import as an action. If a whole module is imported, bind also maps name to it in
// names, so that name.member is recognised later. An imported member counts as an action at once,
// even if it is never used.
func (r *reader) bind(names bindings, name string, imported binding, line int32) {
	if imported.module == "" {
		delete(names, name)
		return
	}
	r.add(int(line), module, imported.module)
	if imported.member != "" {
		r.add(int(line), attribute, imported.module, ".", imported.member)
	} else if name != "" {
		names[name] = imported
	}
}

// use records the action, if any, at token i: a URL path in a string, or a member of a module in
// names, as in os.getcwd. The token must not be part of an import statement.
func (r *reader) use(names bindings, tokens tokenList, i int) {
	t := tokens[i]
	if t.kind == stringToken && !spaces.occursIn(t.text) {
		// As in requests.post("...") and axios.get("...").
		if i >= 2 && tokens[i-1].text == "(" && isHTTPMethod(strings.ToUpper(tokens[i-2].text)) {
			r.method = strings.ToUpper(tokens[i-2].text)
		}
		r.addEndpoint(t.text, int(t.line))
		r.method = ""
	}
	if t.kind != nameToken || i+2 >= len(tokens) || tokens[i+1].kind != signToken {
		return
	}
	switch tokens[i+1].text {
	case ".":
		if imported, ok := names[t.text]; ok && tokens[i+2].kind == nameToken && !tokens.is(i-1, ".") {
			r.add(int(t.line), attribute, imported.module, ".", tokens[i+2].text)
		}
	case "=":
		// After an assignment, the name no longer refers to the import. f(name=1) and name == 1 are
		// not assignments.
		if _, ok := names[t.text]; ok && !tokens.is(i+2, "=") && startsStatement(tokens, i) {
			delete(names, t.text)
		}
	}
}

func startsStatement(tokens tokenList, i int) bool {
	if tokens.is(i-1, ";") {
		return !tokens.is(i-2, ",") && !tokens.is(i-2, "(")
	}
	return i == 0 || tokens.is(i-1, "const") || tokens.is(i-1, "let") || tokens.is(i-1, "var")
}

// addVariableAt records the environment variable NAME if the tokens from i on are ["NAME"] or
// ("NAME").
func (r *reader) addVariableAt(tokens tokenList, i int) {
	if name := tokens.at(i + 1); name.kind == stringToken && (tokens.is(i, "[") || tokens.is(i, "(")) && nameBytes.spells(name.text) {
		r.variables[name.text] |= exported
		r.add(int(name.line), variable, name.text)
	}
}

// maxParameters is the most tokens that are read when looking for a function's parameters.
const maxParameters = 60

// parametersAt returns the parameter names of the function whose definition starts at token i.
func parametersAt(tokens tokenList, i int) (names []string) {
	isLambda := tokens.is(i, "lambda")
	for end := min(len(tokens), i+maxParameters); i < end && !tokens.is(i, ")") && (!isLambda || !tokens.is(i, ":")); i++ {
		if next := tokens.at(i + 1); next.kind == nameToken && !tokens.is(i+2, ".") &&
			(tokens.is(i, "(") || tokens.is(i, ",") || tokens.is(i, "lambda")) {
			names = append(names, next.text)
		}
	}
	return names
}

// shadow removes from names the imports that a function's parameters hide, and returns them. It
// first puts back before, which holds the imports that the previous function hid.
func shadow(names bindings, parameters []string, before bindings) (hidden bindings) {
	maps.Copy(names, before)
	hidden = bindings{}
	for _, name := range parameters {
		if imported, ok := names[name]; ok {
			hidden[name] = imported
			delete(names, name)
		}
	}
	return hidden
}
