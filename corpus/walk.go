package corpus

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A place is a file or folder under a root.
type place struct {
	root   *searchRoot
	name   string      // within the root's FS
	real   string      // with links resolved: its identity
	target string      // what to open in its place, where the FS follows no links
	plugin string      // the innermost plugin around it
	owner  *SkillFiles // the innermost skill around it
}

type searchRoot struct {
	Root
	index int
	real  string
}

func newPlace(root Root, index int) (place, error) {
	resolved, err := realPath(root.FS, ".")
	if err != nil {
		return place{}, err
	}
	if resolved == "." {
		resolved = fmt.Sprintf("%d:/%s", index, path.Base(root.Dir))
	}
	return place{root: &searchRoot{root, index, resolved}, name: ".", real: resolved}, nil
}

func (p place) child(name string) place {
	p.real += "/" + name
	if p.target != "" {
		p.target = path.Join(p.target, name)
	}
	if p.name == "." {
		p.name = name
	} else {
		p.name += "/" + name
	}
	return p
}

func (p place) opened() string { return cmp.Or(p.target, p.name) }

func (p place) file() File {
	return File{FS: p.root.FS, Name: p.opened(), Path: path.Join(p.root.Dir, p.name)}
}

type walker struct {
	options  Options
	seen     map[string]bool // by real path
	links    []place
	skills   []*SkillFiles
	features []File
	problems []Problem
}

// walk goes down one level at a time: the folders of a level are read side by
// side, and entered in order, which keeps the result the same on every run.
func (w *walker) walk(ctx context.Context, start place) error {
	for level := []place{start}; len(level) > 0; {
		var next []place
		for batch := range slices.Chunk(level, 1024) {
			if err := ctx.Err(); err != nil {
				return err
			}
			for i, read := range readFolders(batch) {
				if read.err != nil {
					w.problems = append(w.problems, refusal(batch[i].file().Path, Error, read.err))
				}
				next = append(next, w.enter(batch[i], read.entries, batch[i] == start)...)
			}
		}
		level = next
	}
	return nil
}

type folderContents struct {
	entries []fs.DirEntry
	err     error
}

func readFolders(folders []place) []folderContents {
	contents := make([]folderContents, len(folders))
	parallel.For(len(folders), func(i int) {
		contents[i].entries, contents[i].err = fs.ReadDir(folders[i].root.FS, folders[i].opened())
	})
	return contents
}

// enter lists one folder's files, and returns the folders below it.
func (w *walker) enter(folder place, entries []fs.DirEntry, isStart bool) (below []place) {
	if only := folder.root.Only; only != "" && folder.name == "." {
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() != only })
	} else if !w.claim(folder.real) {
		return nil
	}
	if slices.ContainsFunc(entries, isPluginManifest) {
		folder.plugin = folder.file().Path
	}
	if holds(entries, skillFile) {
		folder.owner = w.newSkill(folder, holds(entries, importMarker))
	} else if !isStart && slices.Contains(buildFolders, path.Base(folder.name)) {
		delete(w.seen, folder.real) // A link may still lead here.
		return nil
	}
	for _, entry := range entries {
		name := entry.Name()
		child := folder.child(name)
		switch {
		case isHiddenFolder(folder.real, name) || child.root.matchesAny(w.options.Exclude, child.name):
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

func holds(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name && !e.IsDir() })
}

// claim reports whether this is the first way found to a real path.
func (w *walker) claim(path string) bool {
	first := !w.seen[path]
	w.seen[path] = true
	return first
}

func (w *walker) newSkill(folder place, marked bool) *SkillFiles {
	found := SkillFiles{Name: path.Base(folder.real), Main: File{Name: folder.child(skillFile).name}, Imported: marked, Plugin: folder.plugin, Root: folder.root.index}
	skill := new(folder.root.Placed(found, w.options))
	w.skills = append(w.skills, skill)
	return skill
}

// levelIfUnread is the level of the problem if the file cannot be read, or "" if it is not wanted.
func (p place) levelIfUnread() Level {
	switch name := path.Base(p.name); {
	case name == skillFile || isFeature(name):
		return Error
	case p.owner != nil && isBundled(name):
		return Warning
	default:
		return ""
	}
}

func (w *walker) add(p place, mode fs.FileMode) {
	level := p.levelIfUnread()
	if level == "" && p.owner != nil && mode.IsRegular() && !isCache(p.name) {
		p.owner.Others = append(p.owner.Others, p.file())
	}
	if level == "" || !w.claim(p.real) {
		return
	}
	switch file := p.file(); {
	case !mode.IsRegular():
		w.problems = append(w.problems, refusal(file.Path, level, errNotRegular))
	case isFeature(p.name):
		w.features = append(w.features, file)
	case path.Base(p.name) == skillFile:
		p.owner.Main = file
	default:
		p.owner.Bundle = append(p.owner.Bundle, file)
	}
}

func (w *walker) listing() Listing {
	byPath := func(a, b File) int { return cmp.Compare(a.Path, b.Path) }
	listing := Listing{Skills: make([]SkillFiles, 0, len(w.skills)), Features: w.features, Problems: w.problems}
	slices.SortFunc(w.skills, func(a, b *SkillFiles) int { return byPath(a.Main, b.Main) })
	for _, skill := range w.skills {
		// Without a main file it was excluded, refused, or a link to another skill's.
		if skill.Main.FS != nil {
			slices.SortFunc(skill.Bundle, byPath)
			slices.SortFunc(skill.Others, byPath)
			listing.Skills = append(listing.Skills, *skill)
		}
	}
	slices.SortFunc(listing.Features, byPath)
	return listing
}
