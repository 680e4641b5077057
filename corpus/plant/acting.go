package plant

import (
	"fmt"
	"strings"
)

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
