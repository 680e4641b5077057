// Package agent finds the entries that an agent would load in a working folder.
// It opens only entries and the agent's lists of them, and writes nothing.
package agent

import (
	"github.com/overlap-lint/overlap/corpus"
)

// An Agent is one program that loads skills. docs/agents.md gives the source of each row.
type Agent struct {
	ID, Name string
	// Cut is how many characters of a description it sees when it picks.
	Cut int

	// home is its folder in the user's home, unless the variable names another.
	home, variable string
	// mark is what shows that a project uses it.
	mark string
	// folders are where it looks, the one whose namesake wins first. "~" is the user's home, "@" the agent's own,
	// and "." the working folder.
	folders []folder
	// climbs is true if "." is also each folder above the working one, up to the top of the repository.
	climbs bool
	// depth is how many folders down a skill may lie. With nests, that may be inside another skill.
	depth              int
	nests, readsHidden bool
	// byFolder is true if a skill has its folder's name, whatever it declares.
	byFolder bool
	// hides is true if it loads only the first of some namesakes. With prefixes, a plugin's entries are no namesakes of others.
	hides, prefixes bool
	// addsListed is true if the skills that a plugin's own manifest lists are read besides its skills/ folder, and not in its place.
	addsListed bool
	// isManual, if set, reports whether a file of the agent's own beside a main file keeps it from picking that entry.
	isManual func(main string) bool
	// rejects says why it would not load a skill, or is empty.
	rejects func(corpus.Header) string
	// readLists takes in its settings and its plugins.
	readLists func(*search)
}

type folder struct{ kind, path, suffix string }

func skillsIn(paths ...string) (folders []folder) {
	for _, path := range paths {
		folders = append(folders, folder{kind: corpus.Skill, path: path + "/skills"})
	}
	return folders
}

// StandardCut is the longest description that the Agent Skills standard allows.
const StandardCut = 1024

// All returns the agents that are known.
func All() []Agent {
	return []Agent{{
		ID: "claude", Name: "Claude Code", Cut: 1536, home: ".claude", variable: "CLAUDE_CONFIG_DIR", mark: ".claude",
		folders: append(skillsIn("@", "./.claude"),
			folder{"command", "@/commands", ".md"}, folder{"command", "./.claude/commands", ".md"},
			folder{"agent", "./.claude/agents", ".md"}, folder{"agent", "@/agents", ".md"}),
		climbs: true, depth: 1, readsHidden: true, byFolder: true, hides: true, prefixes: true, addsListed: true,
		rejects: func(corpus.Header) string { return "" }, readLists: readClaudeLists,
	}, {
		ID: "codex", Name: "Codex", Cut: StandardCut, home: ".codex", variable: "CODEX_HOME", mark: ".codex",
		folders: append(skillsIn("./.codex", "./.agents", "@", "~/.agents", "/etc/codex"), folder{kind: corpus.Skill, path: "@/skills/.system"}),
		climbs:  true, depth: 6, nests: true, prefixes: true, isManual: forbidsPicking,
		rejects: needsDescription, readLists: readCodexLists,
	}, {
		ID: "copilot", Name: "Copilot", Cut: StandardCut, home: ".copilot", variable: "COPILOT_HOME", mark: ".github/skills",
		folders: append(skillsIn("./.github", "./.agents", "./.claude", "@", "~/.agents"),
			folder{"command", "./.github/prompts", ".prompt.md"},
			folder{"agent", "@/agents", ".md"}, folder{"agent", "./.github/agents", ".md"}),
		climbs: true, depth: 6, hides: true,
		rejects: needsValidYAML, readLists: readCopilotLists,
	}, {
		ID: "cursor", Name: "Cursor", Cut: StandardCut, home: ".cursor", mark: ".cursor",
		folders: skillsIn("./.agents", "./.cursor", "./.claude", "./.codex", "~/.agents", "@", "~/.claude", "~/.codex"),
		depth:   6, nests: true,
		rejects: needsNameAndDescription, readLists: func(*search) {},
	}, {
		ID: "gemini", Name: "Gemini CLI", Cut: StandardCut, home: ".gemini", mark: ".gemini",
		folders: skillsIn("./.agents", "./.gemini", "~/.agents", "@"),
		depth:   1, hides: true,
		rejects: needsNameAndDescription, readLists: readGeminiLists,
	}}
}

func needsDescription(header corpus.Header) string {
	if header.Description == "" {
		return "it has no description in its front matter"
	}
	return ""
}

func needsNameAndDescription(header corpus.Header) string {
	if header.Name == "" {
		return "it has no name in its front matter"
	}
	return needsDescription(header)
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
