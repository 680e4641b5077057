package action

import (
	"maps"
	"strings"
)

// bindings maps a local name to what was imported under it.
type bindings map[string]binding

// A binding is a module, or one member of it.
type binding struct{ module, member string }

// bind records an import as an action, and binds name to it. An imported member counts as an action
// at once, even if it is never used.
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

// use records the action, if any, that starts at token i. The token must not be part of an import.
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
		// An assignment makes the name a local variable. f(name=1) and name == 1 are not
		// assignments.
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

// addVariableAt reads the name in ["NAME"] or ("NAME").
func (r *reader) addVariableAt(tokens tokenList, i int) {
	if name := tokens.at(i + 1); name.kind == stringToken && (tokens.is(i, "[") || tokens.is(i, "(")) && nameBytes.spells(name.text) {
		r.variables[name.text] |= exported
		r.add(int(name.line), variable, name.text)
	}
}

// maxParameters is the most tokens read of a function's head.
const maxParameters = 60

// parametersAt returns the names in the head of the function that starts at i.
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

// shadow hides the imports that have the same names as a function's parameters. It first restores
// before, the imports hidden by the previous function, and returns those that it hides now.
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
