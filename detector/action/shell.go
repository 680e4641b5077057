package action

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"runtime"
	"slices"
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

// zshShortForm captures the body of zsh's short forms "if [[ ... ]] { body }" and "for name (words)
// body". The shell parser rejects these forms, so only the body is parsed.
var zshShortForm = regexp.MustCompile(`^\s*(?:(?:if|while) .*?(?:\]\]|\)\))\s*\{(.*?)\}?\s*$|for \w+ \([^)]*\)(.*))`)

// maxShellFrames is the deepest that the shell parser's call stack may get. It allows about 400 levels
// of nesting.
const maxShellFrames = 2500

// shellChunk is how many bytes the parser is given between checks of its stack depth.
const shellChunk = 1024

// commentLine matches a line that is only a comment. The shell parser recurses once for each comment
// in a row, so a script with very many has them removed first.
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

// parseShell records the actions in script, which starts at firstLine of its file. If script does
// not parse, it records nothing and returns the error.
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

// usageOf returns exported for ${NAME:-default}, ${NAME:=default} and ${NAME:?}, which expect the
// value to come from the script's environment. For others, such as $NAME, it returns expanded.
func usageOf(expansion *syntax.ParamExp) usage {
	if expansion.Exp != nil && strings.ContainsAny(expansion.Exp.Op.String(), "-=?") {
		return exported
	}
	return expanded
}

// wordText joins the parts of a shell word, without their quotes. A variable is written as ${NAME},
// and any other expansion, such as $(date), as ${}.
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

// guessShell records the actions in a line that the shell parser rejects, by splitting it at spaces.
// number is its line number.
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

// Shell in documentation has prompts, output and <placeholders>. The functions below
// turn it into a script that can be parsed, and keep every line at its line number.

// placeholder is the text that replaces a placeholder such as <name>, which the shell parser would
// read as two redirections.
const placeholder = "__"

// placeholderPattern matches <name>. The match includes any extra "<" in front, so that a
// here-document such as "<<EOF>" can be recognised and left alone.
var placeholderPattern = regexp.MustCompile(`<<*\w([\w\-./:|,@ ]*[\w\-./:|,@])?>`)

func withoutPlaceholders(script string) string {
	return placeholderPattern.ReplaceAllStringFunc(script, func(match string) string {
		if strings.HasPrefix(match, "<<") {
			return match
		}
		return placeholder
	})
}

var prompt = regexp.MustCompile(`^(\([\w.-]+\) )?(\[?[\w.-]+@[\w.-]+([: ][^\s$#]*)?\]? ?[$#%]|[$%❯]) +`)

func cutPrompt(line string) (string, bool) {
	line = strings.TrimLeft(line, " \t")
	// The regular expression is slow, so try it only if the first word could be a prompt.
	first, _, _ := strings.Cut(line, " ")
	if first == "$" || first == "%" || first == "❯" || strings.Contains(first, "@") || strings.HasSuffix(first, ")") {
		if n := len(prompt.FindString(line)); n > 0 {
			return line[n:], true
		}
	}
	return line, false
}

// withoutPrompts reports whether text is a terminal transcript. If so, it returns only the commands,
// with the prompts and the output removed.
func withoutPrompts(text string) (script string, isTranscript bool) {
	if strings.HasPrefix(text, "#!") {
		return text, false
	}
	for line := range strings.Lines(text) {
		if _, isTranscript = cutPrompt(line); isTranscript {
			break
		}
	}
	if !isTranscript {
		return withoutOutput(text), false
	}
	var out strings.Builder
	continued := false
	for line := range strings.Lines(text) {
		typed, isPrompted := cutPrompt(line)
		if !isPrompted && !continued {
			out.WriteByte('\n')
			continue
		}
		if !isPrompted {
			typed = strings.TrimPrefix(typed, "> ")
		}
		out.WriteString(typed)
		continued = continues(typed)
	}
	return out.String(), true
}

var (
	outputHeading = regexp.MustCompile(`(?i)^#+ *((expected|example|sample) )?(output|result)s?:?\s*$`)
	tableRow      = regexp.MustCompile(`^[\w./:-]+(  +[^\s#|&;<>\\"'$-][^\s|;]*( [^\s#|&;<>\\-]\S*)?){2,}\s*$`)
)

// withoutOutput blanks the lines of program output in a code block that has no prompts: rows of
// aligned columns, and the lines under a comment such as "# Output:".
func withoutOutput(text string) string {
	var out strings.Builder
	isOutput, at, copied := false, 0, 0
	for line := range strings.Lines(text) {
		if line[0] == '#' || line[0] == '\n' {
			isOutput = len(line) < 32 && outputHeading.MatchString(line)
		} else if isOutput && !looksLikeCommand(line) || isTableRow(line) {
			out.WriteString(text[copied:at] + "\n")
			copied = at + len(line)
		}
		at += len(line)
	}
	return out.String() + text[copied:]
}

// isTableRow reports whether line looks like a row of column-aligned output. It makes a quick check
// first, because the pattern is slow.
func isTableRow(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return first != "" && strings.HasPrefix(line[len(first):], "  ") && tableRow.MatchString(line)
}

func continues(line string) bool {
	line = strings.TrimRight(line, " \t\n")
	return strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "&&") || strings.HasSuffix(line, " |") && line[0] != '|'
}

var heredoc = regexp.MustCompile(`(?:^|[^<])<<-?\s*["'\\]?([A-Za-z_]\w*)`)

// logicalLines yields each command of script, including its continuation lines, with the index of
// its first line. It skips the contents of here-documents.
func logicalLines(script string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number, at, first, start, terminator := 0, 0, 0, 0, ""
		for line := range strings.Lines(script) {
			number, at = number+1, at+len(line)
			switch {
			case terminator != "":
				if strings.TrimSpace(line) == terminator {
					terminator = ""
				}
			case continues(line) && at < len(script):
				continue
			default:
				logical := script[start:at]
				if strings.Contains(logical, "<<") { // Skip the slow regular expression where it cannot match.
					if match := heredoc.FindStringSubmatch(logical); match != nil {
						terminator = match[1]
					}
				}
				if !yield(first, logical) {
					return
				}
			}
			first, start = number, at
		}
	}
}

// looksLikeShell reports whether at least half the lines of script, not counting blank lines and
// comments, look like commands. It is for code blocks that name no language.
func looksLikeShell(script string) bool {
	commands, others := 0, 0
	lines := strings.Count(script, "\n") + 1
	for offset, line := range logicalLines(script) {
		if left := lines - offset; commands+left < others || commands > others+left {
			break // Too few lines are left to change which count is larger.
		}
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case looksLikeCommand(line):
			commands++
		default:
			others++
		}
	}
	return commands > 0 && commands >= others
}

// wellKnown lists tools, besides those in platform.txt, whose name at the start of a line shows that
// the line is a shell command. They are often run without an option, which is the other sign of one.
const wellKnown = "ansible-playbook aws az dotnet flutter gcloud gh gradle helm kubectl mvn ollama pulumi pytest rails terraform vercel"

func looksLikeCommand(line string) bool {
	words := strings.Fields(line)
	assigns := false
	for len(words) > 0 {
		name, ok := assignedName(words[0])
		if !ok || !variableBytes.spells(name) {
			break
		}
		words, assigns = words[1:], true
	}
	if len(words) == 0 {
		return assigns
	}
	name, ok := commandName(words[0])
	if !ok || len(words) > 1 && strings.IndexByte("=:(", words[1][0]) >= 0 {
		return false
	}
	if assigns || strings.HasPrefix(words[0], "./") || len(words) > 1 &&
		(builtin.Match(command+name) || isOneOf(name, wellKnown)) && !isProse(words) {
		return true
	}
	return slices.ContainsFunc(words[1:], func(word string) bool {
		option, hasDash := strings.CutPrefix(word, "-")
		return hasDash && letters.starts(strings.TrimPrefix(option, "-"))
	})
}

// isProse reports whether words is a sentence that starts like a command, such as "make sure the"
// or "set the".
func isProse(words []string) bool {
	return slices.ContainsFunc(words[:min(len(words), 4)], func(word string) bool {
		return isOneOf(word, "the a an your is are of to and const default function")
	})
}
