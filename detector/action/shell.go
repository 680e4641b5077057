package action

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/overlap-lint/overlap/corpus"
)

// The shell parser recurses, and a stack overflow cannot be recovered from.
const (
	maxShellBytes = 256 << 10
	maxShellDepth = 200
)

func (r *reader) readShell(code corpus.Code) {
	script, prompted := withoutPrompts(code.Text)
	if code.Language == corpus.Unlabelled && !prompted && !looksLikeShell(script) {
		return
	}
	refusal := ""
	if len(script) > maxShellBytes {
		refusal = fmt.Sprintf("over the %d KiB limit for shell code; skipped", maxShellBytes>>10)
	} else if bracketDepth(script) > maxShellDepth {
		refusal = fmt.Sprintf("over the limit of %d nested brackets in shell code; skipped", maxShellDepth)
	}
	if refusal != "" {
		r.problems = append(r.problems, corpus.Problem{Path: r.path, Line: code.Line, Level: corpus.Warning, Message: refusal})
		return
	}
	script = withoutPlaceholders(script)
	if r.parseShell(script, code.Line) {
		return
	}
	for offset, line := range logicalLines(script) {
		if !r.parseShell(line, code.Line+offset) {
			r.guessShell(line, code.Line+offset)
		}
	}
}

func bracketDepth(script string) (deepest int) {
	depth := 0
	for i := range len(script) {
		switch script[i] {
		case '(', '{', '[':
			depth++
			deepest = max(deepest, depth)
		case ')', '}', ']':
			depth = max(0, depth-1)
		}
	}
	return deepest
}

// parseShell reads a script, unless it has a syntax error.
func (r *reader) parseShell(script string, firstLine int) bool {
	file, err := r.shell.Parse(strings.NewReader(script), "")
	if err != nil {
		return false
	}
	lineOf := func(node syntax.Node) int { return firstLine + max(1, int(node.Pos().Line())) - 1 }
	var words []shellWord
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				r.functions[node.Name.Value] = true
			}
		case *syntax.DeclClause:
			r.addAssignments(node.Args, node.Variant.Value == "export", lineOf)
		case *syntax.WordIter:
			r.variables[node.Name.Value] |= assigned
		case *syntax.Assign:
			if node.Value != nil {
				r.addEndpoint(wordText(node.Value.Parts), lineOf(node))
			}
		case *syntax.ArrayElem:
			if node.Value != nil {
				r.addFlag(wordText(node.Value.Parts), lineOf(node))
			}
		case *syntax.ParamExp:
			if node.Param != nil {
				r.addVariable(node.Param.Value, usageOf(node), lineOf(node))
			}
		case *syntax.Redirect:
			if node.Word != nil {
				r.addEndpoint(wordText(node.Word.Parts), lineOf(node))
			}
		case *syntax.CallExpr:
			r.addAssignments(node.Assigns, len(node.Args) > 0, lineOf)
			words = words[:0]
			for _, argument := range node.Args {
				words = append(words, shellWord{wordText(argument.Parts), lineOf(argument)})
			}
			r.readCall(words)
		}
		return true
	})
	return true
}

func (r *reader) addAssignments(assignments []*syntax.Assign, isExported bool, lineOf func(syntax.Node) int) {
	use := assigned
	if isExported {
		use = exported
	}
	for _, assignment := range assignments {
		if assignment.Name != nil {
			r.addVariable(assignment.Name.Value, use, lineOf(assignment))
		}
	}
}

// usageOf knows that ${NAME:-default} and ${NAME:?} expect a value from outside.
func usageOf(expansion *syntax.ParamExp) usage {
	if expansion.Exp != nil && strings.ContainsAny(expansion.Exp.Op.String(), "-=?") {
		return exported
	}
	return expanded
}

// wordText returns a word without its quotes. An expansion is written ${NAME}, or ${} if it has no name.
func wordText(parts []syntax.WordPart) string {
	text := ""
	for _, part := range parts[:min(len(parts), 32)] {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += wordText(part.Parts)
		default:
			name := ""
			if expansion, ok := part.(*syntax.ParamExp); ok && expansion.Param != nil {
				name = expansion.Param.Value
			}
			text += "${" + name + "}"
		}
	}
	return text
}

// guessShell reads a line that does not parse even alone, by splitting it at spaces.
func (r *reader) guessShell(line string, number int) {
	var words []shellWord
	for word := range strings.FieldsSeq(line) {
		if word[0] == '#' {
			break
		}
		r.addVariablesIn(word, number)
		words = append(words, shellWord{strings.Trim(word, `"'[];`), number})
	}
	if looksLikeCommand(line) {
		r.readCall(words)
	} else {
		r.readArguments(words)
	}
}
