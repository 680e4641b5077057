package action

import (
	"strings"
)

// looksLikeShell reports whether half the lines of an unlabelled fence look like commands.
func looksLikeShell(script string) bool {
	commands, others := 0, 0
	lines := strings.Count(script, "\n") + 1
	for offset, line := range logicalLines(script) {
		if left := lines - offset; commands+left < others || commands > others+left {
			break // The rest cannot change the answer.
		}
		switch line = strings.TrimSpace(line); {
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
	for _, word := range words[1:] {
		if option := strings.TrimPrefix(word, "-"); option != word && letters.starts(strings.TrimPrefix(option, "-")) {
			return true
		}
	}
	return false
}

// isProse reports whether words is a sentence that starts like a command, such as "make sure the"
// or "set the".
func isProse(words []string) bool {
	for _, word := range words[:min(len(words), 4)] {
		if isOneOf(word, "the a an your is are of to and const default function") {
			return true
		}
	}
	return false
}
