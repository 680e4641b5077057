package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"
	"github.com/titanous/json5"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A Set is everything that one agent loads: a corpus.Root for each skill, command or agent, and the
// problems found while searching.
type Set struct {
	Agent    Agent
	Roots    []corpus.Root
	Problems []corpus.Problem
	// Budget is nil unless the agent is known to limit the total length of its descriptions.
	Budget *Budget
}

type search struct {
	Machine
	Set
	plugins []plugin
	// isOff has the entries that the agent's settings disable, by name or by the path of their main
	// file. isManual has the names of the skills that, by those settings, only the user may start.
	isOff, isManual map[string]bool
	// isNameOnly has the skills that the agent shows to the model by name only, without their
	// descriptions.
	isNameOnly map[string]bool
	found      []find
}

// A find is a file that may be a skill, a command or an agent. The method choose later decides whether
// the agent loads it.
type find struct {
	main     string // absolute path of its main file
	isListed bool   // a plugin's manifest lists this skill's own folder, not a folder of skills
	corpus.Installation
	root   corpus.Root
	header corpus.Header
	err    error
}

// Load searches the folders and enabled plugins of agent a on m, and returns the skills, commands
// and agents that a would load.
func (m Machine) Load(a Agent) Set {
	s := &search{Machine: m, Set: Set{Agent: a}, isOff: map[string]bool{}, isManual: map[string]bool{}, isNameOnly: map[string]bool{}}
	a.readLists(s)
	for _, f := range a.folders {
		for _, place := range m.places(a, f.path) {
			s.lookInFolder(place, f)
		}
	}
	for _, p := range s.plugins {
		s.lookInPlugin(p)
	}
	parallel.For(len(s.found), func(i int) { s.found[i].read() })
	s.choose()
	return s.Set
}

// lookInFolder searches the absolute path place for entries of the kind that f holds. place is one
// of the folders that f.path, such as "./.claude/skills", expands to.
func (s *search) lookInFolder(place string, f folder) {
	scope := corpus.FileOnDisk(filepath.Dir(place)).Path
	s.look(place, f.suffix, corpus.Installation{Kind: f.kind, Scope: scope, IsLocal: f.path[0] == '.', IsBuiltIn: f.isBuiltIn})
}

// maxFileDepth is how many levels of folders are searched for commands and agents. The limit stops
// a loop of symbolic links.
const maxFileDepth = 6

func (s *search) look(place, suffix string, as corpus.Installation) {
	if as.Kind == corpus.Skill {
		s.lookForSkills(place, s.Agent.depth, as)
	} else {
		s.lookForFiles(place, suffix, maxFileDepth, as)
	}
}

func (s *search) lookForSkills(folder string, depth int, as corpus.Installation) {
	for _, entry := range s.list(folder) {
		below := filepath.Join(folder, entry.Name())
		if entry.Type().IsRegular() || entry.Name() == "node_modules" || entry.Name()[0] == '.' && !s.Agent.readsHidden {
			continue
		}
		if !fspath.CanReach(below) {
			s.warn(below, "link leads nowhere; skipped")
		} else if isSkill := s.addSkill(below, as); depth > 1 && (!isSkill || s.Agent.nests) {
			s.lookForSkills(below, depth-1, as)
		}
	}
}

func (s *search) addSkill(folder string, as corpus.Installation) bool {
	main := filepath.Join(folder, "SKILL.md")
	if !fspath.Exists(main) {
		return false
	}
	as.Name = filepath.Base(folder)
	s.found = append(s.found, find{main: main, Installation: as})
	return true
}

// lookForFiles finds entries that are single files. An entry in a subfolder gets a name such as
// git/commit.
func (s *search) lookForFiles(folder, suffix string, depth int, as corpus.Installation) {
	for _, entry := range s.list(folder) {
		below, own := filepath.Join(folder, entry.Name()), as
		if name, isEntry := strings.CutSuffix(entry.Name(), suffix); isEntry && !entry.IsDir() {
			own.Name += strings.TrimSuffix(name, ".agent")
			s.found = append(s.found, find{main: below, Installation: own})
		} else if depth > 1 && !entry.Type().IsRegular() && entry.Name()[0] != '.' {
			own.Name += entry.Name() + "/"
			s.lookForFiles(below, suffix, depth-1, own)
		}
	}
}

// list returns a folder's contents, or nothing if the path is not a folder.
func (s *search) list(folder string) []fs.DirEntry {
	if !fspath.IsFolder(folder) {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		s.Problems = append(s.Problems, corpus.ProblemOf(corpus.FileOnDisk(folder).Path, corpus.Error, err))
	}
	return entries
}

func (s *search) warn(name, message string) {
	s.Problems = append(s.Problems, corpus.Problem{Path: corpus.FileOnDisk(name).Path, Line: 1, Level: corpus.Warning, Message: message})
}

func (f *find) read() {
	if f.Real, f.err = filepath.EvalSymlinks(f.main); f.err != nil {
		f.err = errors.New("link leads nowhere")
		return
	}
	if f.root, f.err = corpus.OnDisk(filepath.Dir(f.main)); f.err == nil {
		if f.Kind != corpus.Skill {
			f.root.Only = filepath.Base(f.main)
		}
		f.header, f.err = corpus.ReadHeader(corpus.FileOnDisk(f.main))
	}
}

// A plugin is an enabled plugin, at its installed version.
type plugin struct {
	key, folder string    // The key is its name, or name@marketplace.
	declared    *manifest // the agent's saved copy of the plugin's marketplace listing, or nil
	isLocal     bool      // it is enabled for this project only
}

func (p plugin) name() string {
	name, _, _ := strings.Cut(p.key, "@")
	return name
}

// addPlugin adds p to the plugins that will be searched. If p's folder is missing, it reports a
// warning instead. The argument list is the path of the settings file that names the plugin, and
// the warning is about that file.
func (s *search) addPlugin(p plugin, list string) {
	if p.folder == "" || !fspath.CanReach(p.folder) {
		s.warn(list, "the plugin "+p.key+" is enabled, but its files are missing; install it again")
		return
	}
	s.plugins = append(s.plugins, p)
}

// A manifest is a plugin's plugin.json, or its listing in a marketplace.json. It gives the paths of
// any skills, commands and agents that the plugin keeps outside the default folders.
type manifest struct {
	Name                     string
	Skills, Commands, Agents paths
	Source                   paths
	RelativeSource           string // Source, as the field is called in Claude Code's saved copy of a listing
	// Only the presence of these fields matters.
	Hooks, MCPServers, LSPServers json.RawMessage
}

// paths is a JSON string or a list of strings. Any other value is read as empty.
type paths []string

func (p *paths) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*p = paths{one}
	} else if json.Unmarshal(data, (*[]string)(p)) != nil {
		*p = nil
	}
	return nil
}

// manifestOf merges a plugin's own manifest with its entry in a marketplace. isShared is true if
// the plugin's folder is the whole marketplace, which other plugins may use too, and the
// marketplace lists which skills belong to this plugin.
func (s *search) manifestOf(p plugin) (own manifest, isShared bool) {
	names := lists.Map(s.Agent.manifests, func(folder string) string { return filepath.Join(p.folder, folder, "plugin.json") })
	name, hasOwn := lists.Find(names, fspath.CanReach)
	if hasOwn {
		own = readJSON[manifest](s, name)
	}
	var listed manifest
	if p.declared != nil {
		listed = *p.declared
		isShared = listed.RelativeSource != "" && filepath.Clean(listed.RelativeSource) == "."
	} else if !hasOwn {
		listed, isShared = s.listedIn(p.folder, p.name()), true
	}
	own.Skills = append(own.Skills, listed.Skills...)
	own.Commands = append(own.Commands, listed.Commands...)
	own.Agents = append(own.Agents, listed.Agents...)
	own.Hooks = append(own.Hooks, listed.Hooks...)
	own.MCPServers = append(own.MCPServers, listed.MCPServers...)
	own.LSPServers = append(own.LSPServers, listed.LSPServers...)
	return own, isShared && len(listed.Skills) > 0
}

// otherParts lists what the plugin in folder provides besides skills, commands and agents, such as
// "hooks". Disabling the plugin disables those too.
func otherParts(folder string, own manifest) (parts []string) {
	for _, part := range []struct {
		name     string
		isListed bool
		files    []string
	}{
		{"hooks", own.Hooks != nil, []string{"hooks/hooks.json", "hooks.json"}},
		{"MCP servers", own.MCPServers != nil, []string{".mcp.json", "mcp.json"}},
		{"language servers", own.LSPServers != nil, []string{".lsp.json"}},
		{"output styles", false, []string{"output-styles"}},
		{"programs", false, []string{"bin"}},
		{"extension settings", false, []string{"gemini-extension.json"}},
	} {
		if part.isListed || slices.ContainsFunc(part.files, func(name string) bool { return fspath.CanReach(filepath.Join(folder, name)) }) {
			parts = append(parts, part.name)
		}
	}
	return parts
}

func (s *search) listedIn(marketplace, name string) manifest {
	for _, folder := range []string{".claude-plugin", ".github/plugin"} {
		listed := readJSON[struct{ Plugins []manifest }](s, filepath.Join(marketplace, folder, "marketplace.json")).Plugins
		if at := slices.IndexFunc(listed, func(m manifest) bool { return m.Name == name }); at >= 0 {
			return listed[at]
		}
	}
	return manifest{}
}

func (s *search) lookInPlugin(p plugin) {
	own, isShared := s.manifestOf(p)
	if len(own.Skills) == 0 || s.Agent.addsListed && !isShared {
		own.Skills = append(own.Skills, "skills")
	}
	if own.Skills[0] == "skills" && !fspath.CanReach(filepath.Join(p.folder, "skills")) {
		own.Skills = paths{"."}
	}
	from := &corpus.InstalledPlugin{Key: p.key, Disable: s.step(s.Agent.disable, "{key}", p.key), OtherParts: otherParts(p.folder, own)}
	for _, part := range []struct {
		kind, usual string
		paths       paths
	}{{corpus.Skill, "", own.Skills}, {"command", "commands", own.Commands}, {"agent", "agents", own.Agents}} {
		// A plugin's files have the same extension as the agent uses for that kind of entry
		// elsewhere, such as .toml for Gemini CLI's commands. If the agent has no folder for the
		// kind, it does not read that kind from plugins either.
		like, isRead := lists.Find(s.Agent.folders, func(f folder) bool { return f.kind == part.kind })
		if part.paths == nil {
			part.paths = paths{part.usual}
		}
		as := corpus.Installation{
			Kind: part.kind, Plugin: cmp.Or(own.Name, p.name()), Scope: corpus.FileOnDisk(p.folder).Path, IsLocal: p.isLocal, From: from,
		}
		for _, name := range part.paths {
			name = filepath.FromSlash(name)
			if isRead && filepath.IsLocal(name) {
				s.lookAt(filepath.Join(p.folder, name), filepath.Ext(like.suffix), p, as)
			}
		}
	}
}

// lookAt searches a path listed in a manifest, which is either one entry or a folder of entries.
func (s *search) lookAt(name, suffix string, p plugin, as corpus.Installation) {
	switch base, isFile := strings.CutSuffix(filepath.Base(name), suffix); {
	case as.Kind != corpus.Skill && isFile:
		as.Name = base
		s.found = append(s.found, find{main: name, Installation: as})
	case as.Kind == corpus.Skill && s.addSkill(name, as):
		s.found[len(s.found)-1].isListed = true
	case name != p.folder:
		s.look(name, suffix, as)
	}
}

// A decoder parses the text of a settings file into a value.
type decoder func(text string, into any) error

// readSettings decodes the file called name. It returns the zero value if the file is missing or
// empty, and reports an invalid file as a problem.
func readSettings[T any](s *search, name string, decode decoder) (value T) {
	file := corpus.FileOnDisk(name)
	text, err := file.Text()
	if strings.TrimSpace(text) != "" {
		err = decode(text, &value)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.Problems = append(s.Problems, corpus.ProblemOf(file.Path, corpus.Error, err))
	}
	return value
}

func readJSON[T any](s *search, name string) T { return readSettings[T](s, name, corpus.DecodeJSON) }

// decodeCommentedJSON is the decoder for the agents that allow comments in JSON.
func decodeCommentedJSON(text string, into any) error {
	return corpus.DecodeJSON(string(jsonc.ToJSON([]byte(text))), into)
}

func decodeJSON5(text string, into any) error {
	err := json5.Unmarshal([]byte(text), into)
	if damage, isDamaged := errors.AsType[*json5.SyntaxError](err); isDamaged {
		return corpus.ErrorAt(text, damage.Offset, err.Error())
	}
	return err
}
