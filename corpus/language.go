package corpus

import (
	"path"
	"strings"
)

// Language is what a file or a piece of code is written in.
type Language int

// The languages that the reader distinguishes.
const (
	Other      Language = iota
	Markdown            // a whole Markdown file
	Shell               // a fence labelled as shell
	Unlabelled          // a fence with no label, or a terminal transcript: perhaps shell
	Python
	JavaScript // and TypeScript
	Inline     // a code span
)

// languageOfLabel reads a fence's label or a file's extension.
func languageOfLabel(label string) Language {
	switch strings.ToLower(label) {
	case "md", "markdown", "mdx":
		return Markdown
	case "sh", "bash", "zsh", "ksh", "dash", "shell", "shellscript", "shell-script", "!": // An agent runs a fence labelled "!".
		return Shell
	case "console", "terminal", "shell-session", "sh-session", "shellsession", "bash-session":
		return Unlabelled
	case "py", "python", "python2", "python3", "py3", "pycon", "ipython":
		return Python
	case "js", "jsx", "mjs", "cjs", "javascript", "node", "ts", "tsx", "mts", "cts", "typescript":
		return JavaScript
	default:
		return Other
	}
}

func languageOfFile(name string) Language {
	return languageOfLabel(strings.TrimPrefix(path.Ext(name), "."))
}

// languageOfFence reads an info string such as `bash title="x"` or `{.python}`.
func languageOfFence(info string) Language {
	label := strings.TrimLeft(info, "{. \t")
	if end := strings.IndexAny(label, " \t,:{}="); end >= 0 {
		label = label[:end]
	}
	if label == "" {
		return Unlabelled
	}
	return languageOfLabel(label)
}

// languageOfScript returns the language that a script's shebang names, or labelled if it has none.
// The shebang wins because many .sh files contain Python.
func languageOfScript(labelled Language, text string) Language {
	if !strings.HasPrefix(text, "#!") {
		return labelled
	}
	shebang, _, _ := strings.Cut(text[2:], "\n")
	for word := range strings.FieldsSeq(shebang) {
		switch program := strings.TrimRight(path.Base(word), "0123456789."); {
		case program == "env", strings.HasPrefix(word, "-"):
		case program == "uv":
			return Python
		case program == "deno", program == "bun", program == "npx", program == "ts-node":
			return JavaScript
		default:
			return languageOfLabel(program)
		}
	}
	return labelled
}

func isZsh(label, text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(strings.ToLower(strings.TrimLeft(label, "{. ")), "zsh") ||
		strings.HasPrefix(first, "#!") && strings.Contains(first, "zsh")
}
