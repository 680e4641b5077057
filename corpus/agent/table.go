// Package agent finds the entries (skills, commands and agents) that a coding agent, such as Claude
// Code, would load in a working folder.
//
// All that differs between agents is in one table of Agent values (table.go). Each has a function
// that reads the agent's settings and its list of plugins (claude.go and settings.go). The search
// (search.go) is the same for all. The package opens only entries and the files that configure
// them, and writes nothing.
package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// An Agent is one program that loads skills, such as Claude Code. docs/agents.md says where the
// facts about each agent come from.
type Agent struct {
	ID, Name string
	// Cut is how many characters of a description the agent sees when it picks a skill.
	Cut int
	// BuiltIn has the names of the skills that are built into the agent.
	BuiltIn []string
	// Prefixes is true if the agent calls a plugin's entry "plugin:name", so that its name cannot
	// clash with other entries.
	Prefixes bool

	// home is the agent's own folder, relative to the user's home directory, such as ".claude".
	// variable is the name of an environment variable that overrides it: if that is set, the folder
	// is its value joined with belowVariable, as in $XDG_CONFIG_HOME/opencode.
	home, variable, belowVariable string
	// mark is a file or folder whose presence in a project shows that the project uses this agent.
	mark string
	// folders are where the agent looks for entries, in order of precedence. If the agent loads
	// only one of several entries with the same name, it takes the one from the earliest folder.
	folders []folder
	// climbs is true if the agent looks for a project's folders not only in the working folder, but
	// also in each folder above it, up to the top of the repository.
	climbs bool
	// depth is how many levels below a skills folder the agent searches. nests is true if it also
	// searches inside skills, and readsHidden if it searches hidden folders.
	depth              int
	nests, readsHidden bool
	// byFolder is true if the agent names a skill after its folder, and ignores the name in its front
	// matter. A skill that a plugin's manifest lists is an exception.
	byFolder bool
	// hides is true if the agent loads only the first of several entries with the same name.
	hides bool
	// These fields say what a skill's front matter needs for the agent to load the skill. needsYAML
	// means that it must be valid YAML, and also limits the description to StandardCut characters.
	needsName, needsDescription, needsYAML bool
	// isManual reports whether only the user can start an entry. It also receives the path of the
	// entry's main file.
	isManual func(header corpus.Header, main string) bool
	// readLists reads the agent's configuration files, and records in the search what they add or
	// disable, such as plugins, extra skill folders and skills that are switched off.
	readLists func(*search)

	// manifests lists the subfolders of a plugin in which the agent looks for plugin.json. It uses the
	// first such file that it finds.
	manifests []string
	// addsListed is true if the agent reads a plugin's skills/ folder even when the manifest lists
	// other paths for skills.
	addsListed bool

	// These are templates for the instructions that tell the user how to disable something: a shell
	// command, or a setting to change. Any may be empty. In them, {key} stands for the agent's ID
	// for a plugin, such as "money@shop", {name} for what the agent calls an entry, {file} for the
	// entry's main file, and {home} for the agent's own folder, such as ~/.claude.
	disable        string // disables a plugin
	switchOff      string // disables a skill in every project
	switchOffHere  string // disables a project's skill without affecting skills of that name in other projects
	switchOffAgent string // disables a subagent, which is an entry of kind "agent"
	// switchesPlugins is true if switchOff works for a plugin's skills too.
	switchesPlugins bool
}

// A folder is a place where an agent looks for entries of one kind. At the start of its path, "~"
// stands for the user's home directory, "@" for the agent's own folder (such as ~/.claude), and "."
// for the working folder.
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

// StandardCut is the most characters that the Agent Skills standard allows in a description.
const StandardCut = 1024

// All returns the agents that --installed supports.
func All() []Agent { return []Agent{claude, codex, copilot, cursor, gemini, openCode, openClaw} }

var claude = Agent{
	ID: "claude", Name: "Claude Code", Cut: 1536, home: ".claude", variable: "CLAUDE_CONFIG_DIR", mark: ".claude",
	BuiltIn: strings.Fields(`batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts init keybindings-help
		loop plugin-authoring run run-skill-generator security-review simplify update-config verify workflow-authoring`),
	folders: slices.Concat(skillsIn("@", "./.claude"),
		filesIn("command", ".md", "@/commands", "./.claude/commands"), filesIn("agent", ".md", "./.claude/agents", "@/agents")),
	climbs: true, depth: 1, readsHidden: true, byFolder: true, hides: true, Prefixes: true,
	isManual: isManualOrForSomePaths, readLists: readClaudeLists,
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
	needsDescription: true, isManual: forbidsPicking, readLists: readCodexLists,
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
	needsYAML: true, isManual: saysManual, readLists: readCopilotLists,
	manifests: []string{".claude-plugin", ".github/plugin", "."},
	disable:   "copilot plugin disable {key}",
	switchOff: `in {home}/settings.json, add "{name}" to "disabledSkills"`, switchesPlugins: true,
}

var cursor = Agent{
	ID: "cursor", Name: "Cursor", Cut: StandardCut, home: ".cursor", mark: ".cursor",
	folders: skillsIn("./.agents", "./.cursor", "./.claude", "./.codex", "~/.agents", "@", "~/.claude", "~/.codex"),
	depth:   6, nests: true,
	needsName: true, needsDescription: true, isManual: saysManual, readLists: func(*search) {},
}

var gemini = Agent{
	ID: "gemini", Name: "Gemini CLI", Cut: StandardCut, home: ".gemini", variable: "GEMINI_CLI_HOME", belowVariable: ".gemini", mark: ".gemini",
	BuiltIn: strings.Fields("antigravity-support skill-creator"),
	folders: append(skillsIn("./.agents", "./.gemini", "@/../.agents", "@"), filesIn("command", ".toml", "./.gemini/commands", "@/commands")...),
	depth:   1, hides: true,
	needsName: true, needsDescription: true, isManual: isTOMLCommand, readLists: readGeminiLists,
	disable: "gemini extensions disable {key}", switchOff: "gemini skills disable {name} --scope user",
	switchOffHere: "gemini skills disable {name} --scope workspace", switchesPlugins: true,
}

var openCode = Agent{
	ID: "opencode", Name: "OpenCode", Cut: StandardCut, home: ".config/opencode", variable: "XDG_CONFIG_HOME", belowVariable: "opencode", mark: ".opencode",
	BuiltIn: []string{"customize-opencode"},
	folders: append(skillsIn("./.opencode", "./.claude", "./.agents", "@", "~/.opencode", "~/.claude", "~/.agents"),
		filesIn(corpus.Skill, "", "./.opencode/skill", "@/skill", "~/.opencode/skill")...),
	climbs: true, depth: 6, nests: true, readsHidden: true,
	needsName: true, isManual: lacksDescription, readLists: readOpenCodeLists,
	switchOff: `in {home}/opencode.json, set "permission": {"skill": {"{name}": "deny"}}`,
}

var openClaw = Agent{
	ID: "openclaw", Name: "OpenClaw", Cut: StandardCut, home: ".openclaw", variable: "OPENCLAW_STATE_DIR", mark: ".openclaw",
	BuiltIn: strings.Fields(`1password apple-notes apple-reminders bear-notes blogwatcher blucli camsnap clawhub coding-agent control-ui
		diagram-maker eightctl gemini gh-issues gifgrep github gog goplaces healthcheck himalaya mcporter meme-maker model-usage nano-pdf
		node-connect node-inspect-debugger notion obsidian openai-whisper openai-whisper-api openhue oracle ordercli peekaboo python-debugpy sag
		sherpa-onnx-tts skill-creator songsee sonoscli spike spotify-player summarize taskflow taskflow-inbox-triage things-mac tmux trello
		visualize weather xurl`),
	// The skill folders of OpenClaw's workspace take precedence over these. readOpenClawLists adds
	// them, because openclaw.json can change where the workspace is.
	folders: skillsIn("~/.agents", "@"),
	depth:   6, hides: true,
	needsDescription: true, isManual: saysManual, readLists: readOpenClawLists,
	switchOff: `in {home}/openclaw.json, set skills.entries."{name}".enabled to false`,
}

// rejects returns why the agent would refuse to load a skill, or "" if it would load it.
func (a Agent) rejects(header corpus.Header) string {
	switch {
	case a.needsName && header.Name == "":
		return "it has no name in its front matter"
	case a.needsDescription && header.Description == "":
		return "it has no description in its front matter"
	case a.needsYAML && !header.IsYAML:
		return "its front matter is missing, or is not valid YAML"
	case a.needsYAML && len([]rune(header.Description)) > StandardCut:
		return "its description is longer than 1,024 characters"
	default:
		return ""
	}
}

func saysManual(header corpus.Header, _ string) bool {
	return strings.EqualFold(header.DisableModelInvocation, "true")
}

// isManualOrForSomePaths reports whether Claude Code will not normally pick an entry. Either only the
// user can start it, or it is offered only for files that match its "paths" globs.
func isManualOrForSomePaths(header corpus.Header, _ string) bool {
	return corpus.IsTrue(header.DisableModelInvocation) || slices.ContainsFunc(header.Paths, func(glob string) bool { return glob != "**" })
}

func lacksDescription(header corpus.Header, _ string) bool { return header.Description == "" }

func isTOMLCommand(_ corpus.Header, main string) bool { return strings.HasSuffix(main, ".toml") }

// A Machine holds the folders in which to look for agents: the working folder, the top of its git
// repository, and the user's home directory. They are absolute, and Repository may be empty.
type Machine struct {
	Working, Repository, Home string
	Getenv                    func(string) string
}

// IDs returns the values that --installed accepts.
func IDs() []string { return lists.Map(All(), func(a Agent) string { return a.ID }) }

// Named returns the agent with the given ID, or with a name such as claude-code.
func Named(name string) (Agent, bool) {
	return lists.Find(All(), func(a Agent) bool {
		return strings.EqualFold(name, a.ID) || strings.EqualFold(name, strings.ReplaceAll(a.Name, " ", "-"))
	})
}

// Found returns the agents in the list among that the user or the project has set up, judging by
// each agent's own folder, such as .claude. If there is none, it returns just the first agent that
// reads an existing folder: a shared one, such as .agents/skills, does not show which agent is in
// use. If that fails too, the error lists the places tried.
func (m Machine) Found(among []Agent) (found []Agent, err error) {
	var tried []string
	anyExists := func(places []string) bool {
		tried = append(tried, places...)
		return slices.ContainsFunc(places, fspath.CanReach)
	}
	for _, a := range among {
		if anyExists(append(m.places(a, "./"+a.mark), m.homeOf(a))) {
			found = append(found, a)
		}
	}
	for i := 0; i < len(among) && found == nil; i++ {
		if slices.ContainsFunc(among[i].folders, func(f folder) bool { return anyExists(m.places(among[i], f.path)) }) {
			found = among[i : i+1]
		}
	}
	if found == nil {
		return nil, fmt.Errorf("no agent was found; none of these exists:\n\t%s", strings.Join(lists.Set(tried), "\n\t"))
	}
	return found, nil
}

func (m Machine) homeOf(a Agent) string {
	if named := m.Getenv(a.variable); a.variable != "" && named != "" {
		return filepath.Join(m.absolute(named), a.belowVariable)
	}
	return filepath.Join(m.Home, a.home)
}

func (m Machine) absolute(name string) string {
	if rest, isInHome := strings.CutPrefix(name, "~/"); isInHome {
		return filepath.Join(m.Home, rest)
	} else if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(m.Working, name)
}

// places expands path, which may start with "@" (agent a's own folder), "~" or ".", into absolute
// paths. "." gives the working folder and then, if a.climbs is set, each of its parents up to the
// top of the repository.
func (m Machine) places(a Agent, path string) (places []string) {
	switch path[0] {
	case '@':
		return []string{filepath.Join(m.homeOf(a), path[1:])}
	case '.':
		home := fspath.Resolved(m.Home)
		for _, folder := range fspath.Upwards(m.Working) {
			// Skip the user's home. It has folders such as .claude too, but they are not a project's.
			if fspath.Resolved(folder) != home {
				places = append(places, filepath.Join(folder, path))
			}
			if !a.climbs || m.Repository == "" || folder == m.Repository {
				break
			}
		}
		return places
	default:
		return []string{m.absolute(path)}
	}
}

// shown abbreviates an absolute path inside the user's home, as in "~/.claude".
func (m Machine) shown(name string) string {
	if below, err := filepath.Rel(m.Home, name); err == nil && filepath.IsLocal(below) {
		return "~/" + filepath.ToSlash(below)
	}
	return filepath.ToSlash(name)
}
