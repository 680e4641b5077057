package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/plant"
)

func skill(name, moreKeys string) string {
	return "---\nname: " + name + "\ndescription: About it.\n" + moreKeys + "---\nBody.\n"
}

// load returns what an agent loads from files, which are below the user's home. The working folder is work/.
func load(t *testing.T, id string, files plant.Files, environment map[string]string) agent.Set {
	t.Helper()
	home := t.TempDir()
	if err := os.CopyFS(home, files.Root().FS); err != nil {
		t.Fatal(err)
	}
	a, _ := agent.Named(id)
	return agent.Machine{Working: filepath.Join(home, "work"), Home: home, Getenv: func(name string) string { return environment[name] }}.Load(a)
}

// describe lists the entries by the agent's names, and then the problems.
func describe(set agent.Set) (lines []string) {
	for _, root := range set.Roots {
		if root.Installed.IsManual {
			lines = append(lines, root.Installed.Called+" (manual)")
		} else {
			lines = append(lines, root.Installed.Called)
		}
	}
	slices.Sort(lines)
	for _, problem := range set.Problems {
		lines = append(lines, fmt.Sprintf("%s %s:%d", problem.Level, filepath.Base(problem.Path), problem.Line))
	}
	return lines
}

func TestWhatEachAgentLoads(t *testing.T) {
	const enabled = `{"enabledPlugins": {"p@shop": true, "idle@skills-dir": false}, "skillOverrides": {"p:listed": "off"}}`
	installed := func(declarations string) string {
		return `{"plugins": {"p@shop": [{"installPath": "~/p", "entryDeclarations": ` + declarations + `}]}}`
	}
	manual := skill("a", "disable-model-invocation: true\n")
	for name, c := range map[string]struct {
		agent       string
		files       plant.Files
		environment map[string]string
		want        []string
	}{
		"Claude Code's front matter": {"claude", plant.Files{
			".claude/skills/a/SKILL.md": skill("a", "disable-model-invocation: Yes\n"),
			".claude/skills/b/SKILL.md": skill("b", "paths: [src/**]\n"),
			".claude/skills/c/SKILL.md": skill("c", "paths: '**'\ndisable-model-invocation: no\n"),
		}, nil, []string{"a (manual)", "b (manual)", "c"}},
		"a marketplace's list adds to skills/, and no override applies": {"claude", plant.Files{
			".claude/settings.json": enabled, ".claude/plugins/installed_plugins.json": installed(`{"skills": ["./x"], "relativeSource": "./p"}`),
			"p/x/SKILL.md": skill("listed", ""), "p/skills/usual/SKILL.md": skill("other", ""),
		}, nil, []string{"p:listed", "p:usual"}},
		"but replaces a folder that is the whole marketplace's": {"claude", plant.Files{
			".claude/settings.json": enabled, ".claude/plugins/installed_plugins.json": installed(`{"skills": ["./x"], "relativeSource": "./"}`),
			"p/x/SKILL.md": skill("listed", ""), "p/skills/usual/SKILL.md": skill("usual", ""),
		}, nil, []string{"p:listed"}},
		"plugins among the skills": {"claude", plant.Files{
			".claude/settings.json":                       `{"enabledPlugins": {"idle@skills-dir": false}}`,
			".claude/skills/x/.claude-plugin/plugin.json": `{"name": "own"}`, ".claude/skills/x/skills/a/SKILL.md": skill("a", ""),
			".claude/skills/idle/.claude-plugin/plugin.json": `{}`, ".claude/skills/idle/skills/b/SKILL.md": skill("b", ""),
		}, nil, []string{"own:a"}},
		"an agent that is denied": {"claude", plant.Files{
			".claude/settings.json": `{"permissions": {"deny": ["Agent(a)"]}}`,
			".claude/agents/a.md":   skill("a", ""), ".claude/agents/b.md": skill("b", ""), ".claude/skills/a/SKILL.md": skill("a", ""),
		}, nil, []string{"a", "b"}},
		"Codex and a root manifest": {"codex", plant.Files{
			".codex/config.toml": "[plugins.\"p@shop\"]\n", ".codex/skills/a/SKILL.md": manual,
			".codex/plugins/cache/shop/p/1/plugin.json": `{"name": "q", "skills": "./more"}`, ".codex/plugins/cache/shop/p/1/more/b/SKILL.md": skill("b", ""),
		}, nil, []string{"a", "q:b"}},
		"Gemini CLI in another home": {"gemini", plant.Files{
			"g/.agents/skills/a/SKILL.md": manual, ".agents/skills/unread/SKILL.md": skill("unread", ""),
			"g/.gemini/extensions/e/.gemini-extension-install.json": `{"type": "link", "source": "~/e"}`,
			"e/skills/b/SKILL.md": skill("b", ""), "e/commands/git/c.toml": `prompt = "Go."`,
			"g/.gemini/commands/damaged.toml": "description = \"x\"\nprompt = \n",
		}, map[string]string{"GEMINI_CLI_HOME": "~/g"}, []string{"a", "b", "git:c (manual)", "warning damaged.toml:2"}},
		"OpenCode": {"opencode", plant.Files{
			"x/opencode/opencode.jsonc":        `{"permission": {"skill": {"c": "deny"}}, /* more */ "skills": {"paths": ["~/more"]}}`,
			"x/opencode/skill/deep/a/SKILL.md": manual, "more/b/SKILL.md": skill("b", ""), ".claude/skills/c/SKILL.md": skill("c", ""),
		}, map[string]string{"XDG_CONFIG_HOME": "~/x"}, []string{"a", "b"}},
		"OpenClaw": {"openclaw", plant.Files{
			".openclaw/openclaw.json": `{agents: {defaults: {workspace: '~/w'}}, skills: {entries: {c: {enabled: false},}}}`,
			"w/skills/a/SKILL.md":     manual, ".openclaw/skills/b/SKILL.md": skill("b", ""), ".agents/skills/c/SKILL.md": skill("c", ""),
		}, nil, []string{"a (manual)", "b"}},
		"OpenClaw's damaged settings": {"openclaw", plant.Files{
			".openclaw/openclaw.json": "{\n,}", ".openclaw/workspace/skills/a/SKILL.md": skill("a", ""),
		}, nil, []string{"a", "error openclaw.json:2"}},
	} {
		if diff := cmp.Diff(c.want, describe(load(t, c.agent, c.files, c.environment))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

// Claude Code 2.1.358 sends 52 of 100 such skills with their descriptions, and the rest as bare names.
func TestClaudeCodesBudgetHolds52SkillsOf440Characters(t *testing.T) {
	for skills, isOver := range map[int]bool{52: false, 53: true} {
		files := plant.Files{}
		for i := range skills {
			files[fmt.Sprintf(".claude/skills/s%d/SKILL.md", 100+i)] = "---\ndescription: " + strings.Repeat("a", 440) + "\n---\n"
		}
		if budget := load(t, "claude", files, nil).Budget; budget.Used > budget.Limit != isOver {
			t.Errorf("%d skills use %d of %d", skills, budget.Used, budget.Limit)
		}
		files[".claude/settings.json"] = `{"skillListingBudgetFraction": 0.02}`
		if limit := load(t, "claude", files, nil).Budget.Limit; limit != 60_000 {
			t.Errorf("a share of 0.02 gives %d characters", limit)
		}
	}
}

func TestAPluginHasThePartsThatOnlyItsMarketplaceDeclares(t *testing.T) {
	set := load(t, "claude", plant.Files{
		".claude/settings.json": `{"enabledPlugins": {"p@shop": true}}`,
		".claude/plugins/installed_plugins.json": `{"plugins": {"p@shop": [{"installPath": "~/p",
			"entryDeclarations": {"hooks": {}, "mcpServers": {}, "lspServers": {}}}]}}`,
		"p/skills/a/SKILL.md": skill("a", ""),
	}, nil)
	want := []string{"hooks", "MCP servers", "language servers"}
	if got := set.Roots[0].Installed.From.OtherParts; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
