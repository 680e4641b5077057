package decide

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// contains reports whether whole has every line and every bundled file of part.
func (p *planner) contains(whole, part int) bool {
	lines := p.lines(whole)
	for line := range p.lines(part) {
		if !lines[line] {
			return false
		}
	}
	return len(p.Entries[part].Files.FilesNotIn(p.Entries[whole].Files)) == 0
}

// lines returns the set of lines in an entry's body, with those of its front matter that are settings.
// Two agents with one body may differ only in "model:", and neither can replace the other.
func (p *planner) lines(s int) map[string]bool {
	if p.linesOf[s] == nil {
		source := p.mainFile(s)
		p.linesOf[s] = lineSet(describingKey.ReplaceAllString(source.FrontMatter, "") + source.Body.Text)
	}
	return p.linesOf[s]
}

// describingKey matches a delimiter of front matter, or a key that only describes the entry, with its indented lines.
var describingKey = regexp.MustCompile(`(?m)^(---|(name|description|when_to_use|metadata):.*(\n([ \t].*|$))*)`)

func lineSet(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		line = trimEnd(line)
		if line != "" {
			lines[line] = true
		}
	}
	return lines
}

// trimEnd keeps a line's indentation, which has a meaning in code and in lists.
func trimEnd(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }

// linesNotIn lists the lines of an entry's main file that the keeper's lacks, each as "path:line: text".
// It includes the front matter, apart from the name: a description or a list of tools may be worth carrying over.
func (p *planner) linesNotIn(s, keeper int) (lines []string) {
	const quotedRunes = 200
	own, kept := p.mainFile(s), p.mainFile(keeper)
	isKept := lineSet(kept.FrontMatter + kept.Body.Text)
	for i, line := range strings.Split(own.FrontMatter+own.Body.Text, "\n") {
		isName := i+1 < own.Body.Line && strings.HasPrefix(line, "name:")
		line = trimEnd(line)
		if line != "" && !isKept[line] && !isName {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", own.Body.Path, i+1, rules.Cut(strings.TrimSpace(line), quotedRunes)))
		}
	}
	return lines
}
