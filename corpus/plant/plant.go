// Package plant builds skills whose correct verdict is known in advance. The self-test and
// calibrate add ("plant") them in a catalog to see whether the gate finds them. They are either
// made of invented words, or derived from a real skill as a copy, paraphrase, slice or fork.
package plant

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"testing/fstest"

	"github.com/overlap-lint/overlap/corpus"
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

// Shell returns a fence with n actions: a command, and n-1 flags named after it.
func Shell(tool string, n int) string {
	var flags strings.Builder
	for i := 1; i < n; i++ {
		fmt.Fprintf(&flags, " --%s%d", tool, i)
	}
	return "```bash\n" + tool + flags.String() + "\n```\n"
}

// Acting returns a skill in invented words whose code has the given actions, such as "cmd:helm",
// plus own further actions that no other skill has.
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
