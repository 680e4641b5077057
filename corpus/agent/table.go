// Package agent finds the entries that an agent would load in a working folder.
//
// All that differs between agents is in one table (table.go). Each row has a function, in a file named after the agent,
// that reads its settings and its list of plugins. The search (search.go) is the same for all.
// The package opens only entries and those lists, and writes nothing.
package agent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// An Agent is one program that loads skills. docs/agents.md gives the source of each row.
type Agent struct {
	ID, Name string
	// Cut is how many characters of a description the agent sees when it picks a skill.
	Cut int
	// BuiltIn names the skills that come with it.
	BuiltIn []string
	// Prefixes is true if the agent calls a plugin's entry "plugin:name", so that its name cannot
	// clash with other entries.
	Prefixes bool

	// home is the agent's folder in the user's home. If the environment variable named by variable
	// is set, the folder is its value joined with belowVariable instead.
	home, variable, belowVariable string
	// mark is the file or folder which shows that a project uses it.
	mark string
	// folders are where the agent looks for entries. If it hides entries with the same name, the
	// first folder wins.
	folders []folder
	// climbs is true if "." is also each folder above the working one, up to the top of the repository.
	climbs bool
	// depth is how many folders down a skill may lie. With nests, that may be inside another skill.
	depth              int
	nests, readsHidden bool
	// byFolder is true if a skill has its folder's name, whatever it declares, unless a manifest lists it.
	byFolder bool
	// hides is true if the agent loads only the first of several entries with the same name.
	hides bool
	// rejects returns why the agent would refuse to load a skill, or "" if it would load it.
	rejects func(corpus.Header) string
	// isManual reports whether only the user can start an entry. It also receives the path of the
	// entry's main file.
	isManual func(header corpus.Header, main string) bool
	// readLists reads the agent's settings and its list of plugins.
	readLists func(*search)

	// manifests are the folders of a plugin that may hold its plugin.json. The first that does counts.
	manifests []string
	// addsListed is true if the skills that a manifest lists are read besides the plugin's skills/ folder, and not in its place.
	addsListed bool

	// These are the steps that unload something. Any may be empty. In them, {key} stands for a plugin's key,
	// {name} for what the agent calls an entry, {file} for the entry's main file, and {home} for the agent's home.
	disable        string // disables a plugin
	switchOff      string // disables a skill in every project
	switchOffHere  string // disables a project's skill without affecting skills of that name in other projects
	switchOffAgent string // disables an entry whose kind is agent
	// switchesPlugins is true if switchOff works for a plugin's skills too.
	switchesPlugins bool
}

// A folder holds entries of one kind. In its path, "~" is the user's home, "@" the agent's own, and "." the working folder.
type folder struct {
	kind, path string
	suffix     string // the file extension, for kinds other than skill
	isBuiltIn  bool   // the agent puts its own skills there
}

func skillsIn(paths ...string) []folder {
	return lists.Map(paths, func(path string) folder { return folder{kind: corpus.Skill, path: path + "/skills"} })
}

func filesIn(kind, suffix string, paths ...string) []folder {
	return lists.Map(paths, func(path string) folder { return folder{kind: kind, path: path, suffix: suffix} })
}

// StandardCut is the longest description that the Agent Skills standard allows.
const StandardCut = 1024

// All returns the agents that are known.
func All() []Agent { return []Agent{claude, codex, copilot, cursor, gemini, openCode, openClaw} }

var claude = Agent{
	ID: "claude", Name: "Claude Code", Cut: 1536, home: ".claude", variable: "CLAUDE_CONFIG_DIR", mark: ".claude",
	BuiltIn: strings.Fields(`batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts init keybindings-help
		loop plugin-authoring run run-skill-generator security-review simplify update-config verify workflow-authoring`),
	folders: slices.Concat(skillsIn("@", "./.claude"),
		filesIn("command", ".md", "@/commands", "./.claude/commands"), filesIn("agent", ".md", "./.claude/agents", "@/agents")),
	climbs: true, depth: 1, readsHidden: true, byFolder: true, hides: true, Prefixes: true,
	rejects: acceptsAll, isManual: isManualOrForSomePaths, readLists: readClaudeLists,
	manifests: []string{".claude-plugin"}, addsListed: true,
	disable: "claude plugin disable {key}", switchOff: `in {home}/settings.json, set "skillOverrides": {"{name}": "off"}`,
	switchOffHere:  `in .claude/settings.local.json, set "skillOverrides": {"{name}": "off"}`,
	switchOffAgent: `in {home}/settings.json, add "Agent({name})" to "permissions": {"deny": []}`,
}

var codex = Agent{
	ID: "codex", Name: "Codex", Cut: StandardCut, home: ".codex", variable: "CODEX_HOME", mark: ".codex",
	BuiltIn: strings.Fields("create-statusline imagegen match-settings-to-the-task openai-docs review-agent skill-creator skill-installer"),
	folders: append(skillsIn("./.codex", "./.agents", "@", "~/.agents", "/etc/codex"), folder{kind: corpus.Skill, path: "@/skills/.system", isBuiltIn: true}),
	climbs:  true, depth: 6, nests: true, Prefixes: true,
	rejects: needsDescription, isManual: forbidsPicking, readLists: readCodexLists,
	manifests: []string{".codex-plugin", ".claude-plugin", "."},
	disable:   `in {home}/config.toml, set enabled = false under [plugins."{key}"]`,
	switchOff: codexSwitch, switchOffHere: codexSwitch, switchesPlugins: true,
}

const codexSwitch = `in {home}/config.toml, add [[skills.config]] with path = "{file}" and enabled = false`

var copilot = Agent{
	ID: "copilot", Name: "Copilot", Cut: StandardCut, home: ".copilot", variable: "COPILOT_HOME", mark: ".github/skills",
	BuiltIn: strings.Fields("customize-cloud-agent github-pr-media"),
	folders: slices.Concat(skillsIn("./.github", "./.agents", "./.claude", "@", "~/.agents"),
		filesIn("command", ".prompt.md", "./.github/prompts"), filesIn("agent", ".md", "@/agents", "./.github/agents")),
	climbs: true, depth: 6, hides: true,
	rejects: needsValidYAML, isManual: saysManual, readLists: readCopilotLists,
	manifests: []string{".claude-plugin", ".github/plugin", "."},
	disable:   "copilot plugin disable {key}",
	switchOff: `in {home}/settings.json, add "{name}" to "disabledSkills"`, switchesPlugins: true,
}

var cursor = Agent{
	ID: "cursor", Name: "Cursor", Cut: StandardCut, home: ".cursor", mark: ".cursor",
	folders: skillsIn("./.agents", "./.cursor", "./.claude", "./.codex", "~/.agents", "@", "~/.claude", "~/.codex"),
	depth:   6, nests: true,
	rejects: needsNameAndDescription, isManual: saysManual, readLists: func(*search) {},
}

var gemini = Agent{
	ID: "gemini", Name: "Gemini CLI", Cut: StandardCut, home: ".gemini", variable: "GEMINI_CLI_HOME", belowVariable: ".gemini", mark: ".gemini",
	BuiltIn: strings.Fields("antigravity-support skill-creator"),
	folders: append(skillsIn("./.agents", "./.gemini", "@/../.agents", "@"), filesIn("command", ".toml", "./.gemini/commands", "@/commands")...),
	depth:   1, hides: true,
	rejects: needsNameAndDescription, isManual: isTOMLCommand, readLists: readGeminiLists,
	disable: "gemini extensions disable {key}", switchOff: "gemini skills disable {name} --scope user",
	switchOffHere: "gemini skills disable {name} --scope workspace", switchesPlugins: true,
}

var openCode = Agent{
	ID: "opencode", Name: "OpenCode", Cut: StandardCut, home: ".config/opencode", variable: "XDG_CONFIG_HOME", belowVariable: "opencode", mark: ".opencode",
	BuiltIn: []string{"customize-opencode"},
	folders: append(skillsIn("./.opencode", "./.claude", "./.agents", "@", "~/.opencode", "~/.claude", "~/.agents"),
		filesIn(corpus.Skill, "", "./.opencode/skill", "@/skill", "~/.opencode/skill")...),
	climbs: true, depth: 6, nests: true, readsHidden: true,
	rejects: needsName, isManual: lacksDescription, readLists: readOpenCodeLists,
	switchOff: `in {home}/opencode.json, set "permission": {"skill": {"{name}": "deny"}}`,
}

var openClaw = Agent{
	ID: "openclaw", Name: "OpenClaw", Cut: StandardCut, home: ".openclaw", variable: "OPENCLAW_STATE_DIR", mark: ".openclaw",
	BuiltIn: strings.Fields(`1password apple-notes apple-reminders bear-notes blogwatcher blucli camsnap clawhub coding-agent control-ui
		diagram-maker eightctl gemini gh-issues gifgrep github gog goplaces healthcheck himalaya mcporter meme-maker model-usage nano-pdf
		node-connect node-inspect-debugger notion obsidian openai-whisper openai-whisper-api openhue oracle ordercli peekaboo python-debugpy sag
		sherpa-onnx-tts skill-creator songsee sonoscli spike spotify-player summarize taskflow taskflow-inbox-triage things-mac tmux trello
		visualize weather xurl`),
	folders: skillsIn("~/.agents", "@"), // Those of its workspace come first; its settings say where that is.
	depth:   6, hides: true,
	rejects: needsDescription, isManual: saysManual, readLists: readOpenClawLists,
	switchOff: `in {home}/openclaw.json, set skills.entries."{name}".enabled to false`,
}

func acceptsAll(corpus.Header) string { return "" }

func needsName(header corpus.Header) string {
	if header.Name == "" {
		return "it has no name in its front matter"
	}
	return ""
}

func needsDescription(header corpus.Header) string {
	if header.Description == "" {
		return "it has no description in its front matter"
	}
	return ""
}

func needsNameAndDescription(header corpus.Header) string {
	return cmp.Or(needsName(header), needsDescription(header))
}

func needsValidYAML(header corpus.Header) string {
	switch {
	case !header.HasFrontMatter || !header.IsYAML:
		return "its front matter is missing, or is not valid YAML"
	case len([]rune(header.Description)) > StandardCut:
		return "its description is longer than 1,024 characters"
	default:
		return ""
	}
}

func saysManual(header corpus.Header, _ string) bool {
	return strings.EqualFold(header.DisableModelInvocation, "true")
}

// isManualOrForSomePaths is also true of a skill that is held back until the agent touches a file that its paths match.
func isManualOrForSomePaths(header corpus.Header, _ string) bool {
	return corpus.IsTrue(header.DisableModelInvocation) || slices.ContainsFunc(header.Paths, func(glob string) bool { return glob != "**" })
}

func lacksDescription(header corpus.Header, _ string) bool { return header.Description == "" }

func isTOMLCommand(_ corpus.Header, main string) bool { return strings.HasSuffix(main, ".toml") }
