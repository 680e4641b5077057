package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A place is a file or folder under a root.
type place struct {
	root   *searchRoot
	name   string // within the root's FS
	real   string // with links resolved: its identity
	target string // what to open in its place, where the FS follows no links
	spelt  string // real, but for the links below its scope
	scope  scope  // the innermost around it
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

func newPlace(root Root, index int) (place, error) {
	resolved, err := realPath(root.FS, ".")
	if err != nil {
		return place{}, err
	}
	if resolved == "." {
		resolved = fmt.Sprintf("%d:/%s", index, cmp.Or(strings.Trim(path.Base(root.Dir), "."), "root"))
	}
	return place{root: &searchRoot{root, index, resolved, map[string]bool{}}, name: ".", real: resolved, spelt: resolved}, nil
}

func (p place) child(name string) place {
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

const asMain = "\x00"

// identity lets a file be one skill's SKILL.md, by a link, though it was listed as a page before.
func (p place) identity() string {
	if p.isMain {
		return p.real + asMain
	}
	return p.real
}

func (p place) opened() string { return cmp.Or(p.target, p.name) }

func (p place) file() File {
	return File{FS: p.root.FS, Name: p.opened(), Path: path.Join(p.root.Dir, p.name), Root: p.root.index}
}

// mainFile returns the name under which a folder has its SKILL.md, or "". In another skill's bundle, a skill.md may be a mere page.
func (p place) mainFile(entries []fs.DirEntry) string {
	if holds(entries, skillFile) {
		return skillFile
	}
	at := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), skillFile) && !e.IsDir() })
	if at < 0 || p.owner != nil && !p.child(entries[at].Name()).file().startsWith("---") {
		return ""
	}
	return entries[at].Name()
}

// levelIfUnread is the level of the problem if the file cannot be read, or "" if it is not wanted.
func (p place) levelIfUnread() Level {
	switch name := path.Base(p.name); {
	case p.isMain || isFeature(name):
		return Error
	case p.owner != nil && isBundled(name):
		return Warning
	default:
		return ""
	}
}

func (p place) exists() bool {
	_, err := fs.Stat(p.root.FS, p.opened())
	return err == nil
}
