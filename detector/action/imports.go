package action

import (
	"maps"
	"strings"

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
					r.addVariableAt(tokens, i+3) // as in environ.get("NAME"), or setdefault or pop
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

// dottedName reads a Python name such as a.b.c that starts at token i. It returns the first two
// parts, as module a and member b, and the index of the token after the name.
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

// pythonImport records the imports of a Python statement such as "import a.b as c, d". i is the
// index of the token after "import". It returns the index of the last token that it read.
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

// pythonFrom records the imports of a Python statement such as "from a.b import (c, d as e)". start
// is the index of the token after "from". It returns the index of the last token that it read. A
// relative import names the skill's own files, so it is ignored.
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

// maxClause limits the search for the names of a JavaScript import. It is the most tokens that are
// read between "import" and "from", or backwards from "require".
const maxClause = 400

func (r *reader) readJavaScript(code corpus.Code) {
	tokens := r.lex(code.Text, code.Line, false)
	var restore bindings
	defer func() { maps.Copy(r.script, restore) }()
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.kind == stringToken:
			r.addVariablesInTemplate(t)
		case t.text == "(" && isArrowAt(tokens, i), t.text == "function":
			restore = shadow(r.script, parametersAt(tokens, i), restore)
		case t.kind != nameToken:
			continue
		case t.text == "env":
			r.addProcessVariable(tokens, i)
		case (t.text == "require" || t.text == "import") && tokens.is(i+1, "(") && tokens.at(i+2).kind == stringToken:
			r.importClause(requireClause(tokens, i), tokens[i+2])
			i += 2
			continue
		case t.text == "import" || t.text == "export" && (tokens.is(i+1, "{") || tokens.is(i+1, "*")):
			if end, ok := importSource(tokens, i+1); ok {
				r.importClause(tokens[i+1:end], tokens[end])
				i = end
				continue
			}
		}
		r.use(r.script, tokens, i)
	}
}

// isArrowAt reports whether the bracket at i opens the parameters of an arrow function.
func isArrowAt(tokens tokenList, i int) bool {
	for end := i + 1; end < min(len(tokens), i+maxParameters) && !tokens.is(end, "("); end++ {
		if tokens.is(end, ")") {
			return tokens.is(end+1, "=", ">")
		}
	}
	return false
}

// addProcessVariable records the environment variables that JavaScript reads through process.env,
// import.meta.env, Bun.env or Deno.env. i is the index of the token "env".
func (r *reader) addProcessVariable(tokens tokenList, i int) {
	switch {
	case tokens.is(i-2, "Deno", ".", "env", "."):
		r.addVariableAt(tokens, i+3)
	case tokens.is(i-2, "process", "."), tokens.is(i-2, "meta", "."), tokens.is(i-2, "Bun", "."):
		r.addVariableAt(tokens, i+1)
		if tokens.is(i+1, ".") {
			r.addVariable(tokens.at(i+2).text, exported, int(tokens[i].line))
		}
		if tokens.is(i-4, "}", "=") {
			for _, t := range requireClause(tokens, i-2) {
				r.addVariable(t.text, exported, int(t.line))
			}
		}
	}
}

func (r *reader) addVariablesInTemplate(t token) {
	for rest, found := t.text, true; found; {
		if _, rest, found = strings.Cut(rest, "${process.env."); found {
			r.addVariable(rest[:nameBytes.span(rest)], exported, int(t.line))
		}
	}
}

// importSource returns the index of the quoted module name in a JavaScript import, such as "x" in
// `import a from "x"`, and whether there is one. start is the index after "import" or "export".
func importSource(tokens tokenList, start int) (int, bool) {
	for i := start; i < min(len(tokens), start+maxClause); i++ {
		switch t := tokens[i]; {
		case t.kind == stringToken:
			return i, i == start || tokens.is(i-1, "from")
		case t.kind == signToken && !strings.ContainsAny(t.text, "{},*"), t.text == "import":
			return 0, false
		}
	}
	return 0, false
}

// requireClause returns the tokens that are assigned the result of the "require" at position i: either
// one name, or a list of names in braces.
func requireClause(tokens tokenList, i int) tokenList {
	if tokens.is(i-1, "await") {
		i--
	}
	switch {
	case i < 2 || !tokens.is(i-1, "="):
		return nil
	case !tokens.is(i-2, "}"):
		return tokens[i-2 : i-1]
	}
	for open := i - 3; open >= max(0, i-maxClause) && !tokens.is(open, "="); open-- {
		if tokens.is(open, "{") {
			return tokens[open : i-1]
		}
	}
	return nil
}

// importClause records a JavaScript import as actions. source is the quoted module name, and clause
// holds the imported names, as in "a, { b as c, d: e }" or "* as f".
func (r *reader) importClause(clause tokenList, source token) {
	name := packageName(source.text)
	r.bind(r.script, "", binding{module: name}, source.line)
	inBraces := false
	for i, t := range clause {
		switch {
		case t.kind != nameToken:
			inBraces = t.text == "{" || inBraces && t.text != "}"
		case t.text == "type" || t.text == "as" || t.text == "from" || t.text == "default":
		case !inBraces:
			r.bind(r.script, t.text, binding{module: name}, t.line)
		case !clause.is(i-1, "as") && !clause.is(i-1, ":"):
			r.bind(r.script, "", binding{name, t.text}, t.line)
		}
	}
}

var packageBytes = newAlphabet(lower, upper, digit, "_-.@/")

// packageName returns the npm package of an import path, such as "@scope/pkg" for "@scope/pkg/util".
// It returns "" for one of the project's own files, such as "./util".
func packageName(specifier string) string {
	specifier = strings.TrimPrefix(strings.TrimPrefix(specifier, "node:"), "npm:")
	first, rest, _ := strings.Cut(specifier, "/")
	if !packageBytes.spells(specifier) || first == "" || first == "@" || first[0] == '.' {
		return ""
	}
	if second, _, _ := strings.Cut(rest, "/"); first[0] == '@' {
		return first + "/" + second
	}
	return first
}
