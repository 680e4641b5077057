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
	// Rivals names the group of kinds that compete for the same requests. Entries are compared only
	// if their kinds have the same Rivals.
	Rivals string
	// Places lists the locations in which a single Markdown file is an entry of this kind. The
	// first match applies.
	Places []Place
}

// A Place describes a location in which single files are entries, such as the commands/ folder of a
// plugin.
type Place struct {
	// Folder is directly under an agent's home or a plugin, and is read at any depth. If it is empty, any folder will do.
	Folder string
	// Home, if set, is the only home that has such a folder.
	Home string
	// Suffix is the required end of the file name. It is not part of the entry's name.
	Suffix      string
	Description Need
	// IsCalledByPath is true if git/commit.md there is called git:commit.
	IsCalledByPath bool
}

// A Need says whether an entry must have a description.
type Need int

// The values of Need.
const (
	Expected Need = iota // front matter that is missing gets a warning
	Optional
	Required // a file without a description is not an entry, but a page such as a README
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

// IDOf returns the path by which labels and messages refer to an entry, given its main file. That
// is the folder for a skill, and the file itself for any other entry.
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
