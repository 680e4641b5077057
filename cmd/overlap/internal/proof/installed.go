package proof

import (
	"fmt"
)

func checkInstalled(t *trial) {
	const cache = "home/.claude/plugins/cache/shop/"
	t.exits(2, "--installed")
	t.copies("home/.claude/skills/first-one", cache+"money/1.0.0/skills/second-one", cache+"idle/1.0.0/skills/third-one", "new/fourth-one")
	t.skill(cache+"money/2.0.0/skills/second-one", "another text")
	list := func(version string) {
		t.write("home/.claude/plugins/installed_plugins.json",
			fmt.Sprintf(`{"plugins": {"money@shop": [{"installPath": %q}], "idle@shop": [{"installPath": %q}]}}`,
				t.path(cache+"money/"+version), t.path(cache+"idle/1.0.0")))
	}
	t.write("home/.claude/settings.json", `{"enabledPlugins": {"money@shop": true, "idle@shop": false}}`)
	list("2.0.0")
	t.exits(0, "--installed").says("Claude Code: 2 skills").exits(1, "--installed claude --candidate ./new").says("competes with")
	list("1.0.0")
	t.exits(1, "--installed").omits("third-one")
	t.write(".claude/settings.local.json", `{"enabledPlugins": {"money@shop": false}}`)
	t.skill(".claude/skills/first-one", "a third text")
	t.exits(0, "--installed").says("home/.claude/skills/first-one wins")
	t.write("home/.claude/settings.json", "{\n,")
	t.exits(2, "--installed").says("settings.json:2", "wins")
}

func checkOtherAgents(t *trial) {
	t.copies("home/.codex/skills/group/first-one", "home/.gemini/skills/second-one", "home/.copilot/skills/third-one")
	t.write("home/.agents/skills/other-one/SKILL.md", "---\nname: other-one\ndescription: Another job.\n---\n")
	for _, agent := range []string{"codex", "gemini", "copilot"} {
		t.exits(0, "--installed "+agent)
	}
	t.exits(0, "--installed").says("Codex: 2 skills", "Copilot: 2 skills", "Gemini CLI: 1 skill", "Gemini CLI does not load")
	t.copies(".agents/skills/fourth-one")
	t.exits(1, "--installed").exits(1, "--installed codex").exits(1, "--installed copilot")
	t.write("home/.codex/config.toml", "[[skills.config]]\nname = \"first-one\"\nenabled = false\n")
	t.write("home/.copilot/settings.json", `{"disabledSkills": ["third-one"]} // with a comment`)
	t.exits(0, "--installed")
}
