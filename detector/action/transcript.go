package action

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// Shell in documentation has prompts, output and <placeholders>. This file
// makes a script of it, and keeps every line where it was.

// placeholder replaces <name>, which the parser would read as two redirections.
const placeholder = "__"

var placeholderBytes = newAlphabet(lower, upper, digit, "_-./:|,@ ")

func withoutPlaceholders(script string) string {
	var out strings.Builder
	copied := 0
	for at := 0; ; {
		i := strings.IndexByte(script[at:], '<')
		if i < 0 {
			break
		}
		start := at + i
		at = start + 1
		end := at + placeholderBytes.span(script[at:])
		isHeredoc := start > 0 && script[start-1] == '<'
		if nameBytes.starts(script[at:]) && strings.HasPrefix(script[end:], ">") && script[end-1] != ' ' && !isHeredoc {
			out.WriteString(script[copied:start])
			out.WriteString(placeholder)
			copied, at = end+1, end+1
		}
	}
	if copied == 0 {
		return script
	}
	return out.String() + script[copied:]
}

var prompt = regexp.MustCompile(`^(\([\w.-]+\) )?(\[?[\w.-]+@[\w.-]+([: ][^\s$#]*)?\]? ?[$#%]|[$%❯]) +`)

func cutPrompt(line string) (string, bool) {
	line = strings.TrimLeft(line, " \t")
	// The pattern is slow, and nearly no line gets this far.
	first, _, _ := strings.Cut(line, " ")
	if first == "$" || first == "%" || first == "❯" || strings.Contains(first, "@") || strings.HasSuffix(first, ")") {
		if n := len(prompt.FindString(line)); n > 0 {
			return line[n:], true
		}
	}
	return line, false
}

// withoutPrompts keeps only what was typed, if text is a transcript.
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

// withoutOutput blanks what was pasted into a fence that has no prompts: rows
// in columns, and the lines under a comment such as "# Output:".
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

// logicalLines yields each command's lines with their offset in lines, and leaves out heredoc text.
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
				if strings.Contains(logical, "<<") { // The pattern is slow.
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

// looksLikeShell reports whether half the lines of an unlabelled fence look like commands.
func looksLikeShell(script string) bool {
	commands, others := 0, 0
	lines := strings.Count(script, "\n") + 1
	for offset, line := range logicalLines(script) {
		if left := lines - offset; commands+left < others || commands > others+left {
			break // The rest cannot change the answer.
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

// wellKnown lists tools that mark a line as shell, besides those in the platform list. They are
// often run without any option.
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
