package action

import "strings"

// Code fences hold fragments that a real parser would reject. So Python and JavaScript are only
// split into tokens, which is enough to tell code from strings and comments.

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	stringToken // its text is what stands between the quotes
	signToken   // one byte; in Python, also the end of a statement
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
