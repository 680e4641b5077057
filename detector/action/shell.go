package action

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

const maxShellBytes = 256 << 10

func (r *reader) readShell(code corpus.Code) {
	script, prompted := withoutPrompts(code.Text)
	if code.Language == corpus.Unlabelled && !prompted && !looksLikeShell(script) {
		return
	}
	refuse := func(line int, cause error) {
		r.problems = append(r.problems, corpus.Problem{Path: r.path, Line: line, Level: corpus.Warning, Message: cause.Error() + "; skipped"})
	}
	if len(script) > maxShellBytes {
		refuse(code.Line, fmt.Errorf("over the %d KiB limit for shell code", maxShellBytes>>10))
		return
	}
	script = withoutPlaceholders(script)
	if strings.Count(script, "#") > maxShellFrames/4 {
		script = commentLine.ReplaceAllString(script, "")
	}
	parser := r.shell
	if code.IsZsh {
		parser = r.zsh
	}
	err := r.parseShell(parser, script, code.Line)
	if errors.Is(err, errTooDeep) {
		refuse(code.Line, err)
	} else if err != nil {
		for offset, line := range logicalLines(script) {
			if code.IsZsh {
				line = zshShortForm.ReplaceAllString(line, "$1$2")
			}
			if r.parseShell(parser, line, code.Line+offset) != nil {
				r.guessShell(line, code.Line+offset)
			}
		}
	}
}

// zshShortForm finds the body of "if [[ ... ]] { body }" and "for name (words) body", which the parser does not know.
var zshShortForm = regexp.MustCompile(`^\s*(?:(?:if|while) .*?(?:\]\]|\)\))\s*\{(.*?)\}?\s*$|for \w+ \([^)]*\)(.*))`)

// maxShellFrames allows some 400 levels of nesting.
const maxShellFrames = 2500

// shellChunk is how many bytes the parser is given between checks of its stack depth.
const shellChunk = 1024

// The parser goes one frame deeper for each comment in a row.
var commentLine = regexp.MustCompile(`(?m)^[ \t]*#.*`)

var errTooDeep = errors.New("over the limit for nesting in shell code")

// A shallowReader stops feeding the shell parser once it has recursed too deeply, because Go cannot
// recover from a stack overflow. Checking the stack depth covers every kind of nesting, which
// counting brackets would not.
type shallowReader struct{ *strings.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	var frame [1]uintptr
	if r.Size() > shellChunk && runtime.Callers(maxShellFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(into[:min(len(into), shellChunk)])
}

// parseShell reads a script, unless it has a syntax error.
func (r *reader) parseShell(parser *syntax.Parser, script string, firstLine int) error {
	file, err := parser.Parse(shallowReader{strings.NewReader(script)}, "")
	if err != nil {
		return err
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
				_, isBare := argument.Parts[0].(*syntax.Lit)
				words = append(words, shellWord{wordText(argument.Parts), lineOf(argument), !isBare})
			}
			r.readCall(words)
		}
		return true
	})
	return nil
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

// usageOf returns how an expansion uses its variable. ${NAME:-default} and ${NAME:?} expect the
// value to come from outside.
func usageOf(expansion *syntax.ParamExp) usage {
	if expansion.Exp != nil && strings.ContainsAny(expansion.Exp.Op.String(), "-=?") {
		return exported
	}
	return expanded
}

// wordText returns a word without its quotes. An expansion is written ${NAME}, or ${} if it has no name.
func wordText(parts []syntax.WordPart) string {
	if len(parts) == 1 {
		return partText(parts[0]) // The usual case needs no allocation.
	}
	return strings.Join(lists.Map(parts, partText), "")
}

func partText(part syntax.WordPart) string {
	switch part := part.(type) {
	case *syntax.Lit:
		return part.Value
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return wordText(part.Parts)
	case *syntax.ParamExp:
		if part.Param != nil {
			return "${" + part.Param.Value + "}"
		}
	}
	return "${}"
}

// guessShell reads a line that does not parse even alone, by splitting it at spaces.
func (r *reader) guessShell(line string, number int) {
	var words []shellWord
	for word := range strings.FieldsSeq(line) {
		if word[0] == '#' {
			break
		}
		r.addVariablesIn(word, number)
		words = append(words, shellWord{strings.Trim(word, `"'[];`), number, strings.ContainsAny(word, `"'`)})
	}
	if looksLikeCommand(line) {
		r.readCall(words)
	} else {
		r.readArguments(words)
	}
}
