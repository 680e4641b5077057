package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// A scope is a folder whose skills, commands and agents are loaded together: a plugin, or an
// agent's own folder (its "home"), such as .claude.
type scope struct {
	real  string // its path with symbolic links resolved; empty if there is no scope
	shown string // the path to show in reports
	name  string // the name of its folder, or of the symbolic link that led to it
}

// manifests collects what the plugin manifests and lock files read so far have declared. All paths
// in its keys have their symbolic links resolved.
type manifests struct {
	isPlugin map[string]bool
	// isListed is keyed by a path that a manifest lists and the manifest key that lists it, such as
	// "commands".
	isListed map[[2]string]bool
	// isOnTheWay has each path that a manifest lists, and its parent folders inside the plugin.
	// They are searched even if they are hidden.
	isOnTheWay map[string]bool
	// isLocked is keyed by the folder of a skills-lock.json and a skill name in that file.
	isLocked map[[2]string]bool
}

// A manifest is a plugin.json, or a marketplace.json, or one plugin that a marketplace lists.
type manifest map[string]json.RawMessage

// manifestFolders returns the subfolders that may contain a plugin.json or marketplace.json, given
// a folder's entries.
func manifestFolders(entries []fs.DirEntry) (folders []string) {
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' && strings.HasSuffix(name, "-plugin"): // .claude-plugin, .codex-plugin and their like
			folders = append(folders, name)
		case name == ".github":
			folders = append(folders, ".github/plugin")
		case name == ".agents":
			folders = append(folders, ".agents/plugins")
		}
	}
	return folders
}

// read records what the plugin manifests and the skills-lock.json of a folder declare. top is the
// folder's resolved path, and entries is its content. open returns a file by its path relative to
// top.
func (m manifests) read(top string, entries []fs.DirEntry, open func(name string) File) (problems []Problem) {
	if hasFile(entries, lockFile) {
		problems = m.readLock(top, open(lockFile))
	}
	if hasFile(entries, "plugin.json") {
		m.readRootManifest(top, entries, open("plugin.json"))
	}
	for _, folder := range manifestFolders(entries) {
		for _, base := range []string{"plugin.json", "marketplace.json"} {
			var own manifest
			file := open(folder + "/" + base)
			err := file.JSON(&own)
			if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
				continue
			} else if err != nil {
				problems = append(problems, ProblemOf(file.Path, Warning, err))
			}
			if base == "plugin.json" {
				m.add(top, own)
			} else {
				m.addListed(top, own)
			}
		}
	}
	return problems
}

// readRootManifest reads file, a plugin.json directly in the folder top. Other programs use that
// file name too, so it counts as a plugin's manifest only if it has a "name", and there is a key in
// it or a folder next to it called skills, commands or agents.
func (m manifests) readRootManifest(top string, entries []fs.DirEntry, file File) {
	var own manifest
	if file.JSON(&own) == nil && own["name"] != nil && slices.ContainsFunc(Kinds(), func(kind Kind) bool {
		return own[kind.Plural] != nil || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == kind.Plural })
	}) {
		m.add(top, own)
	}
}

func (m manifests) addListed(top string, marketplace manifest) {
	var plugins []manifest
	var metadata struct{ PluginRoot string }
	// Values of an unexpected shape are ignored. They cannot name a local folder.
	_ = json.Unmarshal(marketplace["plugins"], &plugins)
	_ = json.Unmarshal(marketplace["metadata"], &metadata)
	for _, plugin := range plugins {
		var source struct{ Source, Path string }
		if json.Unmarshal(plugin["source"], &source.Path) != nil && (json.Unmarshal(plugin["source"], &source) != nil || source.Source != "local") {
			continue
		}
		if !strings.HasPrefix(source.Path, ".") {
			source.Path = path.Join(metadata.PluginRoot, source.Path)
		}
		m.add(path.Join(top, source.Path), plugin)
	}
}

// add records that the folder at the path top is a plugin, together with the paths that its
// manifest lists for skills, commands and agents.
func (m manifests) add(top string, plugin manifest) {
	m.isPlugin[top] = true
	for _, kind := range Kinds() {
		paths := []string{""}
		if json.Unmarshal(plugin[kind.Plural], &paths[0]) != nil {
			_ = json.Unmarshal(plugin[kind.Plural], &paths) // A value that is not a string names no path.
		}
		for _, written := range paths {
			name := path.Join(top, written)
			if written == "" || !strings.HasPrefix(name+"/", top+"/") {
				continue
			}
			m.isListed[[2]string{name, kind.Plural}] = true
			for ; name != top; name = path.Dir(name) {
				m.isOnTheWay[name] = true
			}
		}
	}
}

// enterScope reads the manifests in folder. If folder is a plugin or an agent's own folder, such as
// .claude, it becomes the scope of everything below it: the unit that an agent loads together.
func (w *walker) enterScope(folder *location, entries []fs.DirEntry) {
	open := func(name string) File { return folder.child(name).file() }
	w.problems = append(w.problems, w.manifests.read(folder.real, entries, open)...)
	name, above := path.Base(folder.real), path.Base(path.Dir(folder.real))
	isHome := slices.Contains(agentHomes, name) || (name[0] == '.' || strings.HasPrefix(above, ".") && !isFolderOfKind(name)) && folder.hasSkills()
	if w.manifests.isPlugin[folder.real] {
		folder.plugin = folder.file().Path
	} else if !isHome {
		return
	}
	folder.startScope(name)
}

func (p *location) startScope(name string) {
	p.scope, p.spelt = scope{p.real, p.file().Path, name}, p.real
}

// scopeLevels is how many parents of a searched folder are checked for being a plugin or an agent's
// own folder, such as .claude. Four is enough to get from plugins/NAME/commands/GROUP to the top of
// a marketplace.
const scopeLevels = 4

// lookAbove finds the plugin or agent folder (such as .claude) that contains start, a folder on
// disk that is about to be searched, and records it in start. Without it, scanning a subfolder
// would give different results from scanning the whole catalog.
func (w *walker) lookAbove(start *location) {
	if _, isPartOfMore := start.root.FS.(Resolver); !isPartOfMore {
		return
	}
	for level := scopeLevels; level > 0; level-- {
		up := strings.Repeat("../", level)
		above := scope{path.Join(start.real, up), path.Join(start.root.Dir, up), path.Base(path.Join(start.real, up))}
		if !w.isReadAbove[above.real] {
			entries, _ := os.ReadDir(above.real) // Errors outside the searched folder are not reported.
			w.manifests.read(above.real, entries, func(name string) File { return File{FS: disk(above.real), Name: name} })
			w.isReadAbove[above.real] = true
		}
		if w.manifests.isPlugin[above.real] {
			start.scope, start.plugin = above, above.shown
		} else if slices.Contains(agentHomes, above.name) {
			start.scope = above
		}
	}
	// The searched folder may be a symbolic link in an agent's folder, such as .claude/commands ->
	// ../commands. Its resolved path is then outside that folder, so check the path as given too.
	if home := path.Dir(start.root.Dir); start.scope.real == "" && slices.Contains(agentHomes, path.Base(home)) {
		start.scope, start.spelt = scope{home, home, path.Base(home)}, start.root.Dir
	}
}

// These files mark a skill as imported, which means that it is maintained elsewhere. The front
// matter can carry such a mark too.
const (
	lockFile     = "skills-lock.json" // written by "npx skills" at the top of a project
	originFolder = ".clawhub"         // written by clawhub; contains origin.json
	importMarker = ".source.json"     // written by the user to mark an imported skill
)

// readLock records which skills a skills-lock.json in the folder top lists as installed from
// elsewhere. A skill installed from a local folder does not count, because it is maintained in this
// repository.
func (m manifests) readLock(top string, file File) []Problem {
	var lock struct {
		Skills map[string]struct{ SourceType string }
	}
	if err := file.JSON(&lock); err != nil {
		return []Problem{ProblemOf(file.Path, Warning, err)}
	}
	for name, skill := range lock.Skills {
		m.isLocked[[2]string{top, installedName(name)}] = skill.SourceType != "local"
	}
	return nil
}

var notInInstalledName = regexp.MustCompile(`[^a-z0-9._]+`)

// installedName returns the name of the folder in which "npx skills" installs the skill called
// name. For "Convex Best Practices" it is convex-best-practices.
func installedName(name string) string {
	return strings.Trim(notInInstalledName.ReplaceAllString(strings.ToLower(name), "-"), ".-")
}

// isLocked reports whether a skills-lock.json lists the skill in folder as installed from
// elsewhere. The installer writes only to the skills/ folder of a hidden agent folder next to the
// lock file, such as .agents/skills. A skill with the same name in any other place is the project's
// own.
func (w *walker) isLocked(folder location) bool {
	if len(w.manifests.isLocked) == 0 || path.Base(path.Dir(folder.real)) != "skills" {
		return false
	}
	for home := path.Dir(path.Dir(folder.real)); path.Dir(home) != home; home = path.Dir(home) {
		if strings.HasPrefix(path.Base(home), ".") {
			return w.manifests.isLocked[[2]string{path.Dir(home), path.Base(folder.real)}]
		}
	}
	return false
}

// markOf reports whether the skill in folder was installed from elsewhere, according to a marker
// file (.source.json or .clawhub/origin.json) or a lock file. origin is the repository and path
// that the marker file names, if any.
func (w *walker) markOf(folder location, entries []fs.DirEntry) (origin string, isMarked bool) {
	mark := folder.child(importMarker)
	if !hasFile(entries, importMarker) {
		mark = folder.child(originFolder).child("origin.json")
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == originFolder }) || !mark.exists() {
			return "", w.isLocked(folder)
		}
	}
	var says struct{ Registry, Repo, Repository, Source, URL, Slug, Path string }
	_ = mark.file().JSON(&says) // Even an empty or invalid file marks the skill as installed from elsewhere.
	return originOf(cmp.Or(says.Registry, says.Repo, says.Repository, says.Source, says.URL), cmp.Or(says.Slug, says.Path)), true
}

// originOf returns an identifier for the source of an installed skill, by joining repository and
// name, the skill's path in it. It returns "" if name is empty, because a repository alone does not
// identify one skill.
func originOf(repository, name string) string {
	if name == "" {
		return ""
	}
	return repository + "/" + IDOf(path.Clean(name))
}
