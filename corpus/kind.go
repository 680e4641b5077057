package corpus

import (
	"path"
	"slices"
	"strings"
)

// A Kind is one sort of entry that an agent picks among. A new kind is one more row in Kinds.
type Kind struct {
	Name   string
	Plural string // as coverage counts it, and as a plugin's manifest lists it
	// Rivals is equal for the kinds that compete for one request. Only those are compared with each other.
	Rivals string
	// Places are where an entry of the kind is one Markdown file. The first that fits decides.
	Places []Place
}

// A Place is where files are entries.
type Place struct {
	// Folder is directly under an agent's home or a plugin, and is read at any depth. If it is empty, any folder will do.
	Folder string
	// Home, if set, is the only home that has such a folder.
	Home string
	// Suffix ends the file's name, and is no part of the entry's.
	Suffix      string
	Description Need
	// IsCalledByPath is true if git/commit.md there is called git:commit.
	IsCalledByPath bool
}

// A Need says how much an entry needs a description.
type Need int

// The needs.
const (
	Expected Need = iota // front matter that is missing gets a warning
	Optional
	Required // a file without one is no entry, but a page such as a README
)

// Skill is the name of the kind that is a folder with a SKILL.md.
const Skill = "skill"

// Kinds returns the built-in kinds.
func Kinds() []Kind {
	return []Kind{
		{Name: Skill, Plural: "skills", Rivals: Skill},
		{Name: "command", Plural: "commands", Rivals: Skill, Places: []Place{
			{Folder: "prompts", Home: ".github", Suffix: ".prompt.md", Description: Optional},
			{Folder: "commands", Suffix: ".md", Description: Optional, IsCalledByPath: true},
		}},
		{Name: "agent", Plural: "agents", Rivals: "agent", Places: []Place{
			{Suffix: ".agent.md", Description: Optional},
			{Folder: "agents", Suffix: ".md", Description: Required},
		}},
	}
}

// KindsRead returns the kinds that the options ask for.
func (o Options) KindsRead() []Kind {
	if o.Kinds == nil {
		return Kinds()
	}
	return o.Kinds
}

// KindNamed returns one of the kinds that are read.
func (o Options) KindNamed(name string) (Kind, bool) {
	kinds := o.KindsRead()
	if at := slices.IndexFunc(kinds, func(k Kind) bool { return k.Name == name }); at >= 0 {
		return kinds[at], true
	}
	return Kind{}, false
}

// IDOf returns what labels and messages call the entry with a main file: a skill's folder, or else that file.
func IDOf(main string) string {
	if name := path.Base(main); name == skillFile || strings.EqualFold(name, skillFile) && !isFolderOfKind(path.Base(path.Dir(main))) {
		return path.Dir(main)
	}
	return main
}

func isFolderOfKind(name string) bool {
	return slices.ContainsFunc(Kinds(), func(kind Kind) bool {
		return slices.ContainsFunc(kind.Places, func(at Place) bool { return at.Folder == name })
	})
}
