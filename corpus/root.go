package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/overlap-lint/overlap/corpus/fspath"
)

// A Root is one folder to search.
type Root struct {
	FS fs.FS
	// Dir is the prefix of every reported path. Empty means ".".
	Dir string
	// Name is the folder's name if Dir is "." or "..", which do not show it. It is empty for the top
	// folder of a repository, whose name is up to whoever clones it.
	Name string
	// Anchor is the root's path relative to the folder of the settings file. It makes the globs in
	// the settings independent of the working folder. It may be empty.
	Anchor string
	// Only, if set, is the name of the only file in the folder that is read.
	Only string
	// Installed, if set, says that the root is a single entry that an agent has installed. Nothing
	// else in the folder is listed.
	Installed *Installation
	// Ignored, if set, returns the files and folders to skip (such as those that git ignores),
	// relative to its argument folder. It is called once for the root, and once for each git
	// repository below it. If it returns an error, nothing is skipped and the run reports a
	// warning.
	Ignored func(folder string) ([]string, error)
}

// OnDisk returns the Root that searches name, which is a folder, a .feature file, or the Markdown
// file of a skill, command or agent. Its paths are reported relative to the working folder.
func OnDisk(name string) (Root, error) {
	info, err := os.Stat(name)
	if err != nil {
		return Root{}, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	var root Root
	if !info.IsDir() {
		switch base := filepath.Base(name); {
		case IDOf(filepath.ToSlash(name)) != filepath.ToSlash(name):
		case isFeature(base), strings.HasSuffix(base, ".md"):
			root.Only = base
		default:
			return Root{}, fmt.Errorf("%s is not a folder, an entry's Markdown file or a .feature file", name)
		}
		name = filepath.Dir(name)
	}
	root.FS, root.Dir = disk(fspath.Resolved(name)), reported(name)
	if base := path.Base(root.Dir); (base == "." || base == "..") && !fspath.Exists(filepath.Join(name, ".git")) {
		root.Name = filepath.Base(fspath.Resolved(name))
	}
	return root, nil
}

// A disk is an fs.FS for a folder on disk. Unlike os.DirFS, it can resolve links, it opens names that
// are not valid UTF-8, and it does not hang on a named pipe.
type disk string

func (d disk) join(name string) string { return string(d) + string(filepath.Separator) + name }

func (d disk) Open(name string) (fs.File, error) {
	if name == ".." || strings.HasPrefix(name, "../") || strings.Contains(name, "/../") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file, err := os.OpenFile(d.join(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (d disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.join(name)) }

func (d disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(d.join(name)) }

func (d disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.join(name)) }

func (d disk) ReadLink(name string) (string, error) { return os.Readlink(d.join(name)) }

// maxLinkHops is Linux's own limit on a chain of links.
const maxLinkHops = 40

var errLeavesRoot = errors.New("leaves the folder")

// A Resolver is a file system that is part of a larger one, such as a folder on disk. It follows
// links itself, even those that lead out of its folder.
type Resolver interface {
	// RealPath returns the absolute path of name in the larger file system, with forward slashes
	// and all links resolved.
	RealPath(name string) (string, error)
}

func (d disk) RealPath(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(d.join(name))
	return filepath.ToSlash(resolved), err
}

// realPath resolves every link in name. The result is absolute for a Resolver,
// and relative to the root for any other file system.
func realPath(fsys fs.FS, name string) (string, error) {
	if resolver, ok := fsys.(Resolver); ok {
		return resolver.RealPath(name)
	}
	resolved, rest := ".", strings.Split(name, "/")
	for hops := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		if !fs.ValidPath(next) {
			return "", errLeavesRoot
		}
		target, err := fs.ReadLink(fsys, next)
		switch {
		case err != nil:
			resolved = next
		case path.IsAbs(target):
			return "", errLeavesRoot
		case hops == maxLinkHops:
			return "", errors.New("too many links")
		default:
			rest = append(strings.Split(target, "/"), rest...)
			hops++
		}
	}
	return resolved, nil
}

// Reaches reports whether a search of r would cover the file that reports show at the path
// reported: the file is inside r, and options.Exclude does not match it.
func (r Root) Reaches(reported string, options Options) bool {
	name, err := filepath.Rel(path.Join(".", r.Dir), reported)
	name = filepath.ToSlash(name)
	return err == nil && filepath.IsLocal(name) && (r.Only == "" || r.Only == name) && !r.covers(options.Exclude, name)
}

// FileOnDisk returns a File for the path name, which need not exist. Reports show its path relative
// to the working folder.
func FileOnDisk(name string) File {
	return File{FS: disk(filepath.Dir(name)), Name: filepath.Base(name), Path: reported(name)}
}

// reported returns the path that reports use for a file on disk. A relative name is kept as the user
// spelt it.
func reported(name string) string {
	if filepath.IsAbs(name) {
		name = fspath.FromWorkingFolder(name)
	}
	return filepath.ToSlash(filepath.Clean(name))
}

// follow adds the target of a symbolic link to the listing, unless it is already listed or
// excluded.
func (w *walker) follow(ctx context.Context, link location) error {
	root, shown := link.root, link.file().Path
	info, problem := link.resolve()
	if problem != nil {
		w.problems = append(w.problems, *problem)
		return nil
	}
	_, isEntry := w.entryAt(link, w.kinds)
	within, isInside := strings.CutPrefix(link.real, root.real+"/")
	if link.owner != nil && !link.isMain && w.seen[link.real] {
		link.owner.HasSkippedLink = true
	}
	switch {
	case isInside && root.covers(w.options.Exclude, within):
	case info.IsDir() && w.seen[link.real]:
		if isInside {
			w.revisit(link, within)
		}
	case w.seen[link.identity()], w.seen[link.real+asMain], isEntry && w.seen[link.real+asEntry]:
	case !info.IsDir() && link.levelIfUnread() == "" && !isEntry, path.Base(link.name) == dependencyFolder && !link.child(skillFile).exists():
	case !isInside && !w.options.FollowLinks && (root.Installed == nil || !link.isMain):
		w.problems = append(w.problems, warning(shown, 1, "link leaves the folder; skipped (--follow-links reads it)"))
		if w.markSeen("behind " + link.real) {
			w.unfollowed += link.skillsBehind()
		}
	case !info.IsDir():
		if link.isMain && isInside {
			link.owner.Target = path.Join(root.Dir, within)
		}
		if link.isMain {
			link.owner.Bundle = slices.DeleteFunc(link.owner.Bundle, func(f File) bool { return f.Path == path.Join(root.Dir, within) })
		}
		w.add(link, info.Mode())
	default:
		if isInside {
			link.name = within
		}
		return w.walk(ctx, link)
	}
	return nil
}

// revisit handles a symbolic link to a folder that has already been searched; within is that
// folder's path relative to the root. The link's own path can change what the files are: with
// .claude/commands -> ../commands, the files in ../commands become commands.
func (w *walker) revisit(link location, within string) {
	name := path.Base(link.name)
	isHome := link.owner == nil && slices.Contains(agentHomes, name)
	if isHome {
		link.startScope(name)
	}
	if isHome || w.holdsEntries(link) {
		link.name = within
		w.addEntriesIn(link)
	}
}

// resolve sets p.real to the target of the symbolic link at p, and returns the target's file
// information. It returns a problem if the link dangles, or if it leads out of a file system that
// has nothing outside it, such as one in memory.
func (p *location) resolve() (fs.FileInfo, *Problem) {
	target, err := realPath(p.root.FS, p.name)
	if errors.Is(err, errLeavesRoot) {
		return nil, new(warning(p.file().Path, 1, "link leaves the folder; skipped"))
	}
	var info fs.FileInfo
	if err == nil { // An fstest.MapFS would follow a loop of links for ever.
		info, err = fs.Stat(p.root.FS, p.name)
	}
	if err != nil {
		problem := ProblemOf(p.file().Path, cmp.Or(p.levelIfUnread(), Warning), errors.New("link leads nowhere"))
		problem.Target, _ = fs.ReadLink(p.root.FS, p.name)
		return nil, &problem
	}
	p.real = target
	if _, isAbsolute := p.root.FS.(Resolver); !isAbsolute {
		p.real = strings.TrimSuffix(p.root.real+"/"+target, "/.")
	}
	return info, nil
}

// skillsBehind counts the skills that the symbolic link at p leads to. It looks only where plugins
// and agent folders keep them: at SKILL.md, */SKILL.md and skills/*/SKILL.md. It opens no file.
func (p location) skillsBehind() int {
	if p.isMain {
		return 1
	}
	behind, err := fs.Sub(p.root.FS, p.name)
	if err != nil {
		return 0
	}
	found, _ := doublestar.Glob(behind, "{,*/,skills/*/}"+skillFile)
	return len(found)
}

// setSkippable sets Problem.Skippable, the path that reports suggest excluding, for each dangling
// symbolic link. It is the outermost folder that contains the link but no file of an entry and no
// feature file, or the link itself if there is no such folder.
func setSkippable(listing Listing) {
	if !slices.ContainsFunc(listing.Problems, func(p Problem) bool { return p.Target != "" }) {
		return
	}
	isUsed, files := map[string]bool{".": true, "/": true, "..": true}, slices.Clone(listing.Features)
	for _, skill := range listing.Entries {
		files = append(append(append(files, skill.Main), skill.Bundle...), skill.Others...)
	}
	for _, file := range files {
		for folder := path.Dir(file.Path); !isUsed[folder]; folder = path.Dir(folder) {
			isUsed[folder] = true
		}
	}
	for i := range listing.Problems {
		if p := &listing.Problems[i]; p.Target != "" {
			p.Skippable = p.Path
			for !isUsed[path.Dir(p.Skippable)] {
				p.Skippable = path.Dir(p.Skippable)
			}
		}
	}
}
