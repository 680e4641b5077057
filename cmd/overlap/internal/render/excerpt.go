package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/detector"
)

const (
	excerptLines = 28
	excerptWidth = 240
)

// An excerpt is part of a member's file, with what the other member has too marked.
type excerpt struct {
	Path  string
	Lines []excerptLine
}

type excerptLine struct {
	Number int
	Text   string
	Shared bool
}

// excerpts returns the first two members side by side, or none if a file is gone.
func (r Report) excerpts(f detector.Finding) []excerpt {
	var files [2][]string
	members := slices.Clone(f.Members[:2])
	for i := range members {
		member := &members[i]
		if member.SeenPath != "" {
			member.Path, member.Line = member.SeenPath, member.SeenLine
		}
		text, err := r.Source(member.Path)
		if err != nil {
			return nil
		}
		files[i] = strings.Split(strings.TrimRight(text, "\n"), "\n")
		if member.IsScenario {
			files[i] = throughScenario(files[i], member.Line)
		}
	}
	excerpts := make([]excerpt, 2)
	for i, member := range members {
		theirs := map[string]bool{}
		for _, line := range files[1-i] {
			theirs[comparableLine(line)] = true
		}
		excerpts[i].Path = member.Path
		last := max(member.Line+excerptLines-1, min(member.EndLine, member.Line+3*excerptLines))
		for number := member.Line; number <= min(last, len(files[i])); number++ {
			line := files[i][number-1]
			shared := comparableLine(line) != "" && theirs[comparableLine(line)] || hasAction(line, f)
			excerpts[i].Lines = append(excerpts[i].Lines, excerptLine{number, fmt.Sprintf("%.*s", excerptWidth, strings.ReplaceAll(line, "\t", "    ")), shared})
		}
	}
	return excerpts
}

// throughScenario cuts a feature where the next thing starts that is indented no deeper than the scenario.
func throughScenario(lines []string, start int) []string {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	for i := start + 1; i < len(lines); i++ {
		if lines[i-1] == "" && lines[i] != "" && indent(lines[i]) <= indent(lines[start-1]) {
			return lines[:i-1]
		}
	}
	return lines
}

// comparableLine is empty for a line that is only markup, which any two files share.
func comparableLine(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "```") || strings.Trim(line, " \t-|:#*{}()[];,\"") == "" {
		return ""
	}
	return strings.ToLower(strings.Join(strings.Fields(line), " "))
}

func hasAction(line string, f detector.Finding) bool {
	return slices.ContainsFunc(f.Typed(), func(e detector.Evidence) bool { return e.Spelling != "" && strings.Contains(line, e.Spelling) })
}
