package corpus

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

type walker struct {
	options     Options
	kinds       []Kind
	manifests   manifests
	seen        map[string]bool // files and folders already visited, keyed by resolved path
	isReadAbove map[string]bool // parents of the searched folders whose plugin manifests were read
	links       []location
	entries     []*Entry
	features    []File
	problems    []Problem
	unfollowed  int
}

// walk searches the tree below start, breadth first. The folders of one depth are read in parallel,
// and then processed in order, so the result is the same on every run.
func (w *walker) walk(ctx context.Context, start location) error {
	for level := []location{start}; len(level) > 0 && ctx.Err() == nil; {
		entries, errs := make([][]fs.DirEntry, len(level)), make([]error, len(level))
		parallel.For(len(level), func(i int) { entries[i], errs[i] = fs.ReadDir(level[i].root.FS, level[i].name) })
		var next []location
		for i, folder := range level {
			if errs[i] != nil {
				w.problems = append(w.problems, ProblemOf(folder.file().Path, Error, errs[i]))
			}
			next = append(next, w.enter(folder, entries[i], folder == start)...)
		}
		level = next
	}
	return ctx.Err()
}

// enter adds the files in folder to the listing, and returns the subfolders to search next. entries
// is the folder's content, and isStart is true if the walk began at this folder.
func (w *walker) enter(folder location, entries []fs.DirEntry, isStart bool) (below []location) {
	if only := folder.root.Only; only != "" && folder.name == "." {
		entries = lists.Filter(entries, func(e fs.DirEntry) bool { return e.Name() == only })
	} else if !w.markSeen(folder.real) {
		return nil
	}
	w.enterScope(&folder, entries)
	if folder.root.Ignored != nil && (folder.name == "." || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" })) {
		ignored, err := folder.root.Ignored(folder.name)
		if err != nil {
			w.problems = append(w.problems, warning(folder.file().Path, 1, err.Error()))
		}
		for _, name := range ignored {
			folder.root.ignored[path.Join(folder.name, name)] = true
		}
	}
	origin, isMarked := w.markOf(folder, entries)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return len(folder.root.ignored) > 0 && folder.root.Only == "" && folder.root.ignored[path.Join(folder.name, e.Name())]
	})
	main := folder.mainFile(entries)
	if main != "" && main != skillFile {
		// A file called skill.md may be a command, and not the main file of a skill. Check every
		// built-in kind of entry here, even those that the "kinds" setting leaves out, so that the
		// setting cannot change what counts as a skill.
		if _, isEntry := w.entryAt(folder.child(main), Kinds()); isEntry {
			main = ""
		}
	}
	switch {
	case main != "" && folder.root.Installed != nil && !isStart:
		// With --installed, each skill that the agent loads has a Root of its own. Skip this nested
		// skill, and mark it as unvisited so that its own Root, if any, can list it.
		delete(w.seen, folder.real)
		return nil
	case main != "":
		folder.owner = w.newSkill(folder, main, isMarked)
		folder.owner.Origin = origin
	case !isStart && path.Base(folder.name) == dependencyFolder:
		// Skip installed dependencies, but mark the folder as unvisited, so that a symbolic link to
		// it can still be followed later.
		delete(w.seen, folder.real)
		return nil
	}
	for _, entry := range entries {
		child := folder.child(entry.Name())
		child.isMain = entry.Name() == main
		switch {
		case child.root.matchesAny(w.options.Exclude, child.name):
		case child.isSkipped(entry) && !w.manifests.isOnTheWay[child.real]:
			w.attach(child, entry.Type())
		case entry.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, child)
		case entry.IsDir():
			below = append(below, child)
		default:
			w.add(child, entry.Type())
		}
	}
	return below
}

// attach adds the hidden file or folder at p, such as .mcp.json, to the skill that contains it.
// These files are not searched for code, but they count in deciding whether two skills are
// identical.
func (w *walker) attach(p location, mode fs.FileMode) {
	name := path.Base(p.name)
	switch {
	case p.owner == nil || isCache(p.name) || mode.IsDir() && setAside.MatchString(name) || w.isLeftOut(p):
	case mode.IsRegular() && !strings.HasPrefix(name, ".overlap"):
		p.owner.Others = append(p.owner.Others, p.file())
	case mode.IsDir():
		entries, _ := fs.ReadDir(p.root.FS, p.name) // An unreadable hidden folder is not worth reporting.
		for _, entry := range entries {
			w.attach(p.child(entry.Name()), entry.Type())
		}
	}
}

func (w *walker) isLeftOut(p location) bool {
	return p.root.ignored[p.name] || p.root.matchesAny(w.options.Exclude, p.name)
}

func hasFile(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name && !e.IsDir() })
}

// markSeen records that the search has visited path, in which symbolic links must already be
// resolved. It reports whether this is the first visit.
func (w *walker) markSeen(path string) bool {
	first := !w.seen[path]
	w.seen[path] = true
	return first
}

func (w *walker) newSkill(folder location, main string, marked bool) *Entry {
	return w.newEntry(folder, Entry{
		Kind: Skill, Name: path.Base(folder.real), Main: File{Name: folder.child(main).name}, Folder: folder.name, Imported: marked,
	})
}

func (w *walker) newEntry(at location, found Entry) *Entry {
	found.Scope, found.Plugin = at.scope.shown, at.plugin
	entry := new(at.root.Placed(found, w.options))
	w.entries = append(w.entries, entry)
	return entry
}

func (w *walker) add(p location, mode fs.FileMode) {
	w.addIfEntry(p)
	level := p.levelIfUnread()
	if strings.HasSuffix(p.name, ".feature.md") {
		w.problems = append(w.problems,
			warning(p.file().Path, 1, "Cucumber's Go parser cannot read Gherkin in Markdown, so its scenarios are not compared"))
	}
	if level == "" && p.owner != nil && mode.IsRegular() && !isCache(p.name) {
		p.owner.Others = append(p.owner.Others, p.file())
	}
	if level == "" || !w.markSeen(p.identity()) {
		return
	}
	switch file := p.file(); {
	case !mode.IsRegular():
		w.problems = append(w.problems, ProblemOf(file.Path, level, errNotRegular))
	case isFeature(p.name) && p.root.Installed != nil:
	case isFeature(p.name):
		w.features = append(w.features, file)
	case p.isMain:
		p.owner.Main = file
		if path.Base(p.name) != skillFile {
			w.problems = append(w.problems, warning(file.Path, 1, "where file names have case, agents look only for SKILL.md; rename it"))
		}
	default:
		p.owner.Bundle = append(p.owner.Bundle, file)
	}
}

func (w *walker) listing() Listing {
	byPath := func(a, b File) int { return cmp.Compare(a.Path, b.Path) }
	listing := Listing{Entries: make([]Entry, 0, len(w.entries)), Features: w.features, Problems: w.problems, Unfollowed: w.unfollowed}
	slices.SortFunc(w.entries, func(a, b *Entry) int { return byPath(a.Main, b.Main) })
	_, readsSkills := w.options.KindNamed(Skill)
	for _, skill := range w.entries {
		// An entry has no main file, and is dropped, if its SKILL.md was excluded, unreadable, or a
		// symbolic link to another skill's SKILL.md.
		if skill.Main.FS != nil && (skill.Kind != Skill || readsSkills) {
			slices.SortFunc(skill.Bundle, byPath)
			slices.SortFunc(skill.Others, byPath)
			listing.Entries = append(listing.Entries, *skill)
		}
	}
	slices.SortFunc(listing.Features, byPath)
	setSkippable(listing)
	return listing
}

// A location is a file or folder that the search has reached, together with what is known about its
// surroundings.
type location struct {
	root   *searchRoot
	name   string // its path within root.FS
	real   string // the path with links resolved, which identifies the file
	spelt  string // like real, but symbolic links below the folder scope.real are not resolved
	scope  scope  // the innermost plugin or agent folder (such as .claude) around it
	plugin string // the path, as reports show it, of the innermost plugin folder around it
	owner  *Entry // the innermost skill around it
	isMain bool   // it is its owner's SKILL.md
}

type searchRoot struct {
	Root
	index   int
	real    string
	ignored map[string]bool
}

func newLocation(root Root, index int) (location, error) {
	resolved, err := realPath(root.FS, ".")
	if err != nil {
		return location{}, err
	}
	if resolved == "." {
		resolved = fmt.Sprintf("%d:/%s", index, cmp.Or(strings.Trim(path.Base(root.Dir), "."), "root"))
	}
	return location{root: &searchRoot{root, index, resolved, map[string]bool{}}, name: ".", real: resolved, spelt: resolved}, nil
}

func (p location) child(name string) location {
	p.real, p.spelt, p.isMain = p.real+"/"+name, p.spelt+"/"+name, false
	if p.name == "." {
		p.name = name
	} else {
		p.name += "/" + name
	}
	return p
}

// asMain is appended to a file's resolved path to make the key in walker.seen that records its use
// as a SKILL.md, separately from any other use of the file.
const asMain = "\x00"

// identity returns the key under which the file is marked as visited. A SKILL.md has a separate
// key, so that a symbolic link can make a file the SKILL.md of one skill even if it was already
// listed as a supporting file of another.
func (p location) identity() string {
	if p.isMain {
		return p.real + asMain
	}
	return p.real
}

func (p location) file() File {
	return File{FS: p.root.FS, Name: p.name, Path: path.Join(p.root.Dir, p.name), Root: p.root.index, RootName: cmp.Or(p.root.Name, path.Base(p.root.Dir))}
}

// mainFile returns the name of the folder's SKILL.md, in whatever case it is spelt, or "" if there
// is none. Inside another skill, a lower-case skill.md counts only if it has front matter.
func (p location) mainFile(entries []fs.DirEntry) string {
	if hasFile(entries, skillFile) {
		return skillFile
	}
	at := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), skillFile) && !e.IsDir() })
	if at < 0 || p.owner != nil && !p.child(entries[at].Name()).file().startsWith("---") {
		return ""
	}
	return entries[at].Name()
}

// levelIfUnread returns the level of the problem to report if the file cannot be read. It returns
// "" for a file that is never read.
func (p location) levelIfUnread() Level {
	switch name := path.Base(p.name); {
	case p.isMain || isFeature(name):
		return Error
	case p.owner != nil && isBundled(name):
		return Warning
	default:
		return ""
	}
}

func (p location) exists() bool {
	_, err := fs.Stat(p.root.FS, p.name)
	return err == nil
}

// asEntry is appended to a file's resolved path to make the key in walker.seen that records its use
// as a command or an agent. The key is separate because, through a symbolic link, the same file may
// also be a supporting file of a skill.
const asEntry = "\x01"

// entryAt reports whether file is a single-file entry, such as a command or an agent, of one of the
// given kinds. If so, it returns that entry.
func (w *walker) entryAt(file location, kinds []Kind) (Entry, bool) {
	if file.owner != nil || !strings.HasSuffix(file.name, ".md") {
		return Entry{}, false
	}
	for _, kind := range kinds {
		for _, at := range kind.Places {
			name, hasSuffix := strings.CutSuffix(path.Base(file.name), at.Suffix)
			if !hasSuffix {
				continue
			}
			below, isInFolder := w.within(file, kind, at)
			if at.Folder != "" && !isInFolder {
				continue
			}
			entry := Entry{Kind: kind.Name, Name: name, Main: File{Name: file.name}, Description: at.Description}
			if at.IsCalledByPath {
				entry.Called = strings.ReplaceAll(path.Join(path.Dir(below), name), "/", ":")
			}
			return entry, true
		}
	}
	return Entry{}, false
}

// within reports whether file is in a folder that holds entries of the given kind. That is either
// at.Folder (such as "commands") in the enclosing plugin or agent folder, or a path that the
// plugin's manifest lists for the kind. below is the file's path relative to that folder.
func (w *walker) within(file location, kind Kind, at Place) (below string, isWithin bool) {
	if file.scope.real == "" || at.Folder == "" || at.Home != "" && at.Home != file.scope.name {
		return "", false
	}
	if below, isWithin = strings.CutPrefix(file.spelt, file.scope.real+"/"+at.Folder+"/"); isWithin {
		return below, true
	}
	for name := file.spelt; len(name) >= len(file.scope.real) && name != path.Dir(name); name = path.Dir(name) {
		if !w.manifests.isListed[[2]string{name, kind.Plural}] {
			continue
		}
		below = strings.TrimPrefix(file.spelt[len(name):], "/")
		// A manifest may list the plugin's whole folder, as in "commands": "./". Files in a
		// standard folder such as agents/ then still belong to that folder's kind.
		first, _, _ := strings.Cut(below, "/")
		return below, name != file.scope.real || !isFolderOfKind(first)
	}
	return "", false
}

func (w *walker) addIfEntry(file location) {
	if entry, isEntry := w.entryAt(file, w.kinds); isEntry && file.root.Installed == nil && w.markSeen(file.real+asEntry) {
		w.newEntry(file, entry).Main = file.file()
	}
}

// holdsEntries reports whether Markdown files in folder would count as commands or agents because
// of where they are, as in .claude/commands.
func (w *walker) holdsEntries(folder location) bool {
	return folder.owner == nil && slices.ContainsFunc(w.kinds, func(kind Kind) bool {
		return slices.ContainsFunc(kind.Places, func(at Place) bool {
			_, isWithin := w.within(folder.child("file"), kind, at)
			return isWithin
		})
	})
}

// addEntriesIn lists the commands and agents below folder, and nothing else. It is for a folder
// that was already searched, and is reached again through a symbolic link (such as
// .claude/commands) whose path makes its files commands or agents.
func (w *walker) addEntriesIn(folder location) {
	entries, _ := fs.ReadDir(folder.root.FS, folder.name) // Any error was reported when walk read this folder.
	if hasFile(entries, skillFile) {
		return
	}
	for _, entry := range entries {
		switch child := folder.child(entry.Name()); {
		case child.isSkipped(entry) || entry.Name() == dependencyFolder || w.isLeftOut(child):
		case entry.IsDir():
			w.addEntriesIn(child)
		case entry.Type().IsRegular():
			w.addIfEntry(child)
		}
	}
}
