package action

import (
	"maps"

	"github.com/overlap-lint/overlap/corpus"
)

func (r *reader) readPython(code corpus.Code) {
	tokens := r.lex(code.Text, code.Line, true)
	var restore bindings
	defer func() { maps.Copy(r.python, restore) }()
	for i := 0; i < len(tokens); i++ {
		if tokens[i].kind == nameToken {
			switch tokens[i].text {
			case "import":
				if startsPythonStatement(tokens, i) {
					i = r.pythonImport(tokens, i+1)
					continue
				}
			case "from":
				if startsPythonStatement(tokens, i) {
					i = r.pythonFrom(tokens, i+1)
					continue
				}
			case "def", "lambda":
				restore = shadow(r.python, parametersAt(tokens, i), restore)
			case "getenv", "putenv":
				r.addVariableAt(tokens, i+1)
			case "environ":
				r.addVariableAt(tokens, i+1)
				if tokens.is(i+1, ".") {
					r.addVariableAt(tokens, i+3) // get, setdefault, pop
				}
			}
		}
		r.use(r.python, tokens, i)
	}
}

// startsPythonStatement reports whether token i starts a statement. That includes the position
// after "try:" and after a >>> prompt.
func startsPythonStatement(tokens tokenList, i int) bool {
	return i == 0 || tokens.is(i-1, ";") || tokens.is(i-1, ":") || tokens.is(i-1, ">")
}

// dottedName reads a.b.c from i on, of which only a.b counts, and returns the position after it.
func dottedName(tokens tokenList, i int) (binding, int) {
	if tokens.at(i).kind != nameToken {
		return binding{}, i
	}
	name := binding{module: tokens[i].text}
	for i++; tokens.is(i, ".") && tokens.at(i+1).kind == nameToken; i += 2 {
		if name.member == "" {
			name.member = tokens[i+1].text
		}
	}
	return name, i
}

// pythonImport reads "a.b as c, d" and returns the position of its last token.
func (r *reader) pythonImport(tokens tokenList, i int) int {
	for {
		imported, next := dottedName(tokens, i)
		if next == i {
			return i - 1
		}
		line := tokens[i].line
		if tokens.is(next, "as") {
			r.bind(r.python, tokens.at(next+1).text, imported, line)
			next += 2
		} else {
			r.bind(r.python, imported.module, binding{module: imported.module}, line)
			r.bind(r.python, "", imported, line)
		}
		if !tokens.is(next, ",") {
			return next - 1
		}
		i = next + 1
	}
}

// pythonFrom reads "a.b import (c, d as e)" and returns the position of its
// last token. A relative import names the skill's own files, and is passed over.
func (r *reader) pythonFrom(tokens tokenList, start int) int {
	source, i := dottedName(tokens, start)
	if i == start || !tokens.is(i, "import") {
		return start - 1
	}
	r.bind(r.python, "", source, tokens[start].line)
	bracketed := tokens.is(i+1, "(")
	for i++; i < len(tokens) && !tokens.is(i, ")") && (bracketed || !tokens.is(i, ";")); i++ {
		t := tokens[i]
		if t.kind != nameToken || t.text == "as" {
			continue
		}
		delete(r.python, t.text)
		if source.member == "" && !tokens.is(i-1, "as") {
			r.bind(r.python, "", binding{source.module, t.text}, t.line)
		}
	}
	return i - 1
}
