package corpus

import (
	"cmp"
	"context"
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
	seen        map[string]bool // folders already visited, keyed by resolved path
	isReadAbove map[string]bool // the folders above the roots whose manifests are known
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
		parallel.For(len(level), func(i int) { entries[i], errs[i] = fs.ReadDir(level[i].root.FS, level[i].opened()) })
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

// enter lists one folder's files, and returns the folders below it.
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
		// A command may be named skill.md. Check all kinds here, so that the kinds setting cannot
		// change what counts as a skill.
		if _, isEntry := w.entryAt(folder.child(main), Kinds()); isEntry {
			main = ""
		}
	}
	switch {
	case main != "" && folder.root.Installed != nil && !isStart:
		delete(w.seen, folder.real) // If the agent loads it, it is a root of its own.
		return nil
	case main != "":
		folder.owner = w.newSkill(folder, main, isMarked)
		folder.owner.Origin = origin
	case !isStart && path.Base(folder.name) == dependencyFolder:
		delete(w.seen, folder.real) // A link may still lead here.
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

// attach adds a hidden file or folder, such as .mcp.json, to the skill around it. These files are
// not searched for code, but they count when two skills are compared for identity.
func (w *walker) attach(p location, mode fs.FileMode) {
	name := path.Base(p.name)
	switch {
	case p.owner == nil || isCache(p.name) || mode.IsDir() && setAside.MatchString(name) || w.isLeftOut(p):
	case mode.IsRegular() && !strings.HasPrefix(name, ".overlap"):
		p.owner.Others = append(p.owner.Others, p.file())
	case mode.IsDir():
		entries, _ := fs.ReadDir(p.root.FS, p.opened()) // An unreadable hidden folder is not worth a problem.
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

// markSeen marks a real path as seen, and reports whether it is new.
func (w *walker) markSeen(path string) bool {
	first := !w.seen[path]
	w.seen[path] = true
	return first
}

func (w *walker) newSkill(folder location, main string, marked bool) *Entry {
	return w.newEntry(folder, Entry{
		Kind: Skill, Name: path.Base(folder.real), Main: File{Name: folder.child(main).name}, Folder: folder.opened(), Imported: marked,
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
		// An entry has no main file if that file was excluded, unreadable, or a link to another
		// skill's.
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
