package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A location is a file or folder that the search has reached, together with what is known about its
// surroundings.
type location struct {
	root   *searchRoot
	name   string // within the root's FS
	real   string // the path with links resolved, which identifies the file
	target string // the path to open instead of name, if the FS cannot follow links
	spelt  string // like real, but links below the scope's folder are not resolved
	scope  scope  // the innermost home or plugin around it
	plugin string // the innermost plugin around it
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

// asMain is appended to a real path to make a separate key for the file's use as a SKILL.md.
const asMain = "\x00"

// identity returns the key under which a file is marked as seen. A SKILL.md has a separate key, so
// that a link can make a file the main file of one skill even if it was already listed as a page of
// another.
func (p location) identity() string {
	if p.isMain {
		return p.real + asMain
	}
	return p.real
}

func (p location) opened() string { return cmp.Or(p.target, p.name) }

func (p location) file() File {
	return File{FS: p.root.FS, Name: p.opened(), Path: path.Join(p.root.Dir, p.name), Root: p.root.index}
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
	_, err := fs.Stat(p.root.FS, p.opened())
	return err == nil
}
