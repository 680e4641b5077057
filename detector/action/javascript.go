package action

import (
	"maps"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// maxClause is the most tokens read between "import" and "from", or back from "require".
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

// addProcessVariable reads process.env.NAME and its like; "env" is at i.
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

// importSource finds the string that ends the import clause starting at i.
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

// requireClause returns what stands before "= require", which is at i: a name or { names }.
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

// importClause binds the names of "a, { b as c, d: e }" or "* as f".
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

// packageName returns the package that a specifier is in, or "" for the project's own files.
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
