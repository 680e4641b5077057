// Package plant builds skills whose correct verdict is known in advance. The self-test and
// calibrate add ("plant") them in a catalog to see whether the gate finds them. They are either
// made of invented words, or derived from a real skill as a copy, paraphrase, slice or fork.
package plant

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"path"
	"regexp"
	"strings"
	"testing/fstest"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// Files is a catalog in memory: the text of each path.
type Files map[string]string

// Root returns the files as a folder to search.
func (f Files) Root() corpus.Root {
	memory := make(fstest.MapFS, len(f))
	for name, text := range f {
		memory[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return corpus.Root{FS: memory}
}

// Skill returns a SKILL.md. The description is written as given, so it may be any YAML.
func Skill(description, body string) string {
	return "---\ndescription: " + description + "\n---\n\n" + body
}

// Words returns n invented words, ten to a line. Texts from different seeds have no phrase in
// common.
func Words(seed string, n int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aeiou"
	hash := fnv.New64a()
	hash.Write([]byte(seed))
	random := rand.New(rand.NewPCG(hash.Sum64(), 0))
	var text []byte
	for i := 1; i <= n; i++ {
		for range 4 {
			text = append(text, consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))])
		}
		if i%10 == 0 || i == n {
			text = append(text, ".\n"...)
		} else {
			text = append(text, ' ')
		}
	}
	return string(text)
}

// Shell returns a Markdown code fence in which the detector finds exactly n actions: one command,
// whose name is the argument tool, and n-1 flags. For example, Shell("x", 3) runs "x --x1 --x2".
func Shell(tool string, n int) string {
	var flags strings.Builder
	for i := 1; i < n; i++ {
		fmt.Fprintf(&flags, " --%s%d", tool, i)
	}
	return "```bash\n" + tool + flags.String() + "\n```\n"
}

// Acting returns a skill called name, with prose invented from seed, whose code has the given
// actions (the commands, flags and the like that the detector extracts), such as "cmd:helm". The
// argument own is the number of further, made-up actions to add, which no real skill has.
func Acting(name, seed string, actions []string, own int) Files {
	var body strings.Builder
	body.WriteString(Words(seed, 40+4*len(actions)))
	for _, action := range actions {
		kind, text, _ := strings.Cut(action, ":")
		dot := strings.LastIndexByte(text, '.')
		switch kind {
		case "cmd":
			fmt.Fprintf(&body, "\n```bash\n./%s\n```\n", text)
		case "flag":
			fmt.Fprintf(&body, "\n`%s`\n", text)
		case "env":
			fmt.Fprintf(&body, "\n```js\nprocess.env[%q]\n```\n", text)
		case "path":
			fmt.Fprintf(&body, "\n`GET %s`\n", text)
		case "mod":
			fmt.Fprintf(&body, "\n```js\nimport %q\n```\n", text)
		case "api":
			fmt.Fprintf(&body, "\n```js\nimport { %s } from %q\n```\n", text[dot+1:], text[:max(0, dot)])
		}
	}
	if own > 0 {
		body.WriteString("\n" + Shell("planted", own))
	}
	return Files{name + "/SKILL.md": Skill(strings.TrimSpace(Words(name, 8)), body.String())}
}

// Copy returns a skill under another name, and otherwise unchanged.
func Copy(source corpus.Source, name string) Files {
	return derive(source, name, renamed(source, name)+source.Body.Text)
}

// Paraphrase returns a new skill that has the code and bundled files of source, but invented words in
// place of its prose.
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
	return derive(source, name, Skill(Words(name, 8), body.String()))
}

// Slice returns a new skill that has the first half of the lines of source, and the first half of its
// bundled files.
func Slice(source corpus.Source, name string) Files {
	lines := strings.SplitAfter(source.Body.Text, "\n")
	source.Body.Text = strings.Join(lines[:(len(lines)+1)/2], "")
	source.Bundle = source.Bundle[:len(source.Bundle)/2]
	return Copy(source, name)
}

// Drift changes one line in every driftPeriod lines.
const driftPeriod = 8

// Drift returns an edited copy of source called name. In each file, every eighth line has different
// words, not counting blank lines and the delimiters of code fences.
func Drift(source corpus.Source, name string) Files {
	source.Body = drifted(source.Body)
	source.Bundle = lists.Map(source.Bundle, drifted)
	return Copy(source, name)
}

func drifted(file corpus.Document) corpus.Document {
	var fork strings.Builder
	n := 0
	for line := range strings.Lines(file.Text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && !strings.HasPrefix(trimmed, "```") && !strings.HasPrefix(trimmed, "~~~") {
			n++
			if n%driftPeriod == 0 {
				line = strings.Map(nextLetter, line)
			}
		}
		fork.WriteString(line)
	}
	file.Text = fork.String()
	return file
}

func nextLetter(r rune) rune {
	if 'a' <= r && r < 'z' || 'A' <= r && r < 'Z' || r >= '一' && r < '龥' {
		return r + 1
	}
	return r
}

// derive returns a skill called name that has the bundled files of source. The argument main is the
// text of its SKILL.md.
func derive(source corpus.Source, name, main string) Files {
	files := Files{name + "/SKILL.md": main}
	for _, file := range source.Bundle {
		files[path.Join(name, strings.TrimPrefix(file.Path, path.Dir(source.Body.Path)+"/"))] = file.Text
	}
	return files
}

var nameLine = regexp.MustCompile(`(?m)^name:.*$`)

// renamed returns the front matter of source with its name replaced by name. A generated skill that
// kept the old name would count as a mirror (a deliberate copy, such as one kept for another
// agent), and would not be reported as a duplicate.
func renamed(source corpus.Source, name string) string {
	return nameLine.ReplaceAllLiteralString(source.FrontMatter, "name: "+name)
}
