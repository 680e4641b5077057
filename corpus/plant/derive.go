package plant

import (
	"path"
	"regexp"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// Copy returns a skill under another name, and otherwise unchanged.
func Copy(source corpus.Source, name string) Files {
	return derive(source, name, renamed(source, name)+source.Body.Text, func(_ int, file corpus.Document) (string, bool) { return file.Text, true })
}

// Paraphrase returns a skill with its code and bundle, and none of its prose.
func Paraphrase(source corpus.Source, name string) Files {
	labels := map[corpus.Language]string{corpus.Shell: "bash", corpus.Python: "python", corpus.JavaScript: "javascript"}
	// Add about as much new prose as the original had. Otherwise the shared code alone would make
	// this a copy.
	var body strings.Builder
	body.WriteString(Words(name, max(40, len(source.Body.Text)/8)))
	content, _ := corpus.Parse(source.Body, corpus.Warning)
	for _, code := range content.Code {
		if code.Language == corpus.Inline {
			body.WriteString("\n`` " + strings.ReplaceAll(code.Text, "\n", " ") + " ``\n")
		} else {
			body.WriteString("\n~~~~~~" + labels[code.Language] + "\n" + strings.TrimSuffix(code.Text, "\n") + "\n~~~~~~\n")
		}
	}
	return derive(source, name, Skill(Words(name, 8), body.String()), func(_ int, file corpus.Document) (string, bool) { return file.Text, true })
}

// Slice returns the first half of a skill's lines, and of its bundled files.
func Slice(source corpus.Source, name string) Files {
	lines := strings.SplitAfter(source.Body.Text, "\n")
	half := strings.Join(lines[:(len(lines)+1)/2], "")
	return derive(source, name, renamed(source, name)+half, func(i int, file corpus.Document) (string, bool) {
		return file.Text, i < len(source.Bundle)/2
	})
}

// driftPeriod is the distance between the lines that Drift changes.
const driftPeriod = 8

// Drift returns a fork in which every eighth line of each file, prose or code, has other words.
func Drift(source corpus.Source, name string) Files {
	return derive(source, name, renamed(source, name)+drifted(source.Body.Text), func(_ int, file corpus.Document) (string, bool) {
		return drifted(file.Text), true
	})
}

func drifted(text string) string {
	var fork strings.Builder
	n := 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && !strings.HasPrefix(trimmed, "```") && !strings.HasPrefix(trimmed, "~~~") {
			n++
			if n%driftPeriod == 0 {
				line = strings.Map(nextLetter, line)
			}
		}
		fork.WriteString(line)
	}
	return fork.String()
}

func nextLetter(r rune) rune {
	if 'a' <= r && r < 'z' || 'A' <= r && r < 'Z' || r >= '一' && r < '龥' {
		return r + 1
	}
	return r
}

func derive(source corpus.Source, name, main string, bundled func(i int, file corpus.Document) (text string, keep bool)) Files {
	files := Files{name + "/SKILL.md": main}
	for i, file := range source.Bundle {
		if text, keep := bundled(i, file); keep {
			files[path.Join(name, strings.TrimPrefix(file.Path, path.Dir(source.Body.Path)+"/"))] = text
		}
	}
	return files
}

var nameLine = regexp.MustCompile(`(?m)^name:.*$`)

// renamed returns a skill's front matter with its name replaced. A planted skill that kept the old
// name would count as a mirror, not as a duplicate.
func renamed(source corpus.Source, name string) string {
	return nameLine.ReplaceAllLiteralString(source.FrontMatter, "name: "+name)
}
