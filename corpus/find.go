// Package corpus finds and reads the files of a catalog: skills, commands, agents and Gherkin
// features.
//
// Find walks one or more Roots and returns a Listing of what they hold, without opening any entry.
// ReadEntry and ReadFeature then read one entry or feature file, and Parse extracts the code and
// headings from Markdown. All reading goes through fs.FS, so a catalog can be on disk, in memory or
// in a git commit.
//
// Bad input does not stop a run. A file that cannot be read, or is read only in part, is reported
// as a Problem with its path and line.
package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// Options says which files Find lists, and how it classifies the entries among them.
type Options struct {
	Exclude     []string // globs of files and folders to skip
	Imported    []string // globs of skills that are maintained elsewhere
	Owners      []string // globs of folders that each belong to one publisher
	Parallel    []string // globs of folders kept as variants of each other, such as one per platform
	Kinds       []Kind   // the kinds of entry to read; nil means all built-in kinds
	FollowLinks bool     // also follow symbolic links that lead out of the searched folder
}

// A File is one file that was found and not yet read.
type File struct {
	FS   fs.FS
	Name string // its path within FS
	Path string // the path to show in reports
	Root int    // the index, among the roots passed to Find, of the one that it was first found in
	// RootName is the name of that root's folder, such as "skills". See Root.Name.
	RootName string
	// Aside says why the file is not a live part of the catalog: it is test data, an example or an
	// archive. It is empty for other files. Find leaves it empty; shape.MarkAside fills it in.
	Aside string
}

// An Entry is a skill, a command or an agent that was found and not yet read.
type Entry struct {
	Kind string
	Name string // the name of a skill's folder with links resolved, or else of the entry's file
	// Called, if set, is the name that agents use for the entry. It overrides the name in the front
	// matter.
	Called string
	Main   File // its SKILL.md, or its one file
	// Folder is a skill's folder within Main.FS. It is empty for an entry that is one file, or is held in memory.
	Folder string
	// Bundle lists the files in the skill's folder, besides Main, that may contain code, such as
	// Markdown files and scripts. Others lists the rest, such as images.
	Bundle, Others []File
	// Attachments holds the sizes and hashes of the files that Others would list. It is set instead
	// of Others for an entry that was restored from a stored index.
	Attachments []Attachment
	Description Need
	// Imported is true if the entry is maintained elsewhere. IsListedAsImported is true if that is
	// known because Options.Imported matches the entry or an installed plugin provides it, and not
	// merely from an installer's marker file or lock file.
	Imported, IsListedAsImported bool
	// Origin is the repository and path that the skill was installed from, according to the marker
	// file that its installer left. It is empty if that file gives no path.
	Origin string
	// Owner is the folder of the entry's publisher: the outermost enclosing folder that matches
	// Options.Owners. Tree is the folder of its variant, such as one platform's, and matches
	// Options.Parallel in the same way. Each is empty if there is none.
	Owner, Tree string
	// Scope is the path of the innermost plugin folder or agent's folder (such as .claude) that
	// contains the entry. Plugin is that of the innermost plugin folder, if any.
	Scope, Plugin string
	// Target is set if a skill's Main is a symbolic link to another file inside the searched
	// folder. It is that file's path in reports.
	Target string
	// HasSkippedLink is true if the skill's folder has a symbolic link to a file or folder that was
	// read at another path, and so is missing from Bundle.
	HasSkippedLink bool
	// Installed says how an agent loads the entry. It is nil except under --installed.
	Installed *Installation
}

// A Listing is everything that Find found in the searched folders, sorted by path.
type Listing struct {
	Entries  []Entry
	Features []File
	Problems []Problem
	// Unfollowed counts the skills that were skipped because the symbolic link to them leads out of
	// the searched folder.
	Unfollowed int
}

// Files returns the main file of each entry, and then the feature files. The pointers refer to the
// listing's own elements, so a caller can modify those.
func (l Listing) Files() (files []*File) {
	for i := range l.Entries {
		files = append(files, &l.Entries[i].Main)
	}
	for i := range l.Features {
		files = append(files, &l.Features[i])
	}
	return files
}

// Find lists the entries (skills, commands and agents) and the feature files in the folders given
// by roots. A file that several roots or symbolic links lead to is listed once.
func Find(ctx context.Context, roots []Root, options Options) (Listing, error) {
	w := walker{
		options: options, kinds: options.KindsRead(), seen: map[string]bool{}, isReadAbove: map[string]bool{},
		manifests: manifests{
			isPlugin: map[string]bool{}, isListed: map[[2]string]bool{}, isOnTheWay: map[string]bool{}, isLocked: map[[2]string]bool{},
		},
	}
	for i, root := range roots {
		start, err := newLocation(root, i)
		if err != nil {
			return Listing{}, err
		}
		w.lookAbove(&start)
		list := w.walk
		if root.Installed != nil {
			list = w.addInstalled
		}
		if err := list(ctx, start); err != nil {
			return Listing{}, err
		}
	}
	// Follow links last, so that a folder that can be reached both directly and through a link is
	// listed under its direct path.
	for len(w.links) > 0 {
		link := w.links[0]
		w.links = w.links[1:]
		if err := w.follow(ctx, link); err != nil {
			return Listing{}, err
		}
	}
	return w.listing(), nil
}

// A Kind is a type of entry that a coding agent can pick for a request: a skill, a command or an
// agent. To add a kind, add an element to the list that Kinds returns.
type Kind struct {
	Name   string
	Plural string // such as "skills"; also the key in JSON reports and in plugin manifests
	// Rivals names the group of kinds that compete for the same requests: it is "skill" for both
	// skills and commands. Entries are compared only if their kinds have the same Rivals.
	Rivals string
	// Places lists the locations in which a single Markdown file is an entry of this kind. If a file
	// matches several, the first in the list applies.
	Places []Place
}

// A Place describes a location in which single files are entries, such as the commands/ folder of a
// plugin.
type Place struct {
	// Folder is the name of a folder directly inside a plugin or an agent's own folder, such as
	// "commands" for .claude/commands. Its subfolders count too. If Folder is empty, the file may
	// be anywhere.
	Folder string
	// Home, if set, limits the place to one agent's folder, such as ".github".
	Home string
	// Suffix is the required end of the file name. It is not part of the entry's name.
	Suffix      string
	Description Need
	// IsCalledByPath is true if an entry's name includes its subfolders, so that git/commit.md is
	// called git:commit.
	IsCalledByPath bool
}

// A Need says whether an entry must have front matter with a description, and what happens if it
// does not.
type Need int

// The values of Need.
const (
	Expected Need = iota // an entry without front matter gets a warning
	Optional
	Required // a file without a description is taken for documentation, such as a README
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

// KindNamed returns the kind called name, and reports whether it is among the kinds that o selects.
func (o Options) KindNamed(name string) (Kind, bool) {
	return lists.Find(o.KindsRead(), func(k Kind) bool { return k.Name == name })
}

// IDOf returns the path by which labels and messages refer to the entry whose main file is at the
// path main. That is the folder for a skill (skills/x for skills/x/SKILL.md), and the file itself
// for a command or an agent.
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

// Level says how much a problem or a finding matters.
type Level string

// The levels, worst first. A problem is never a Note.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Note    Level = "note"
)

// Compare orders levels worst first.
func (l Level) Compare(other Level) int {
	order := []Level{Error, Warning, Note}
	return slices.Index(order, l) - slices.Index(order, other)
}

// A Problem is a fault in one file. With level Warning the file was skipped or read in part. With
// level Error it could not be judged, and the run is incomplete.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	Target  string `json:"target,omitempty"` // for a dangling symbolic link, the path it points to
	// Skippable is the path that reports suggest excluding to silence a dangling symbolic link: the
	// outermost folder around the link that has nothing else to read, or else the link itself.
	Skippable string `json:"-"`
}

// Compare orders problems worst first, then by position.
func (p Problem) Compare(other Problem) int {
	return cmp.Or(p.Level.Compare(other.Level), cmp.Compare(p.Path, other.Path),
		p.Line-other.Line, cmp.Compare(p.Message, other.Message))
}

// IsError reports whether p has level Error, which means that its file could not be checked.
func (p Problem) IsError() bool { return p.Level == Error }

func warning(path string, line int, message string) Problem {
	return Problem{Path: path, Line: line, Level: Warning, Message: message}
}

// A lineError is a fault at a known line of the file being read.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.message) }

// ProblemOf converts the error from reading the file at path into a problem. The problem is at the line
// of the fault, if the error has one.
func ProblemOf(path string, level Level, err error) Problem {
	problem := Problem{Path: path, Line: 1, Level: level, Message: err.Error()}
	if at, ok := errors.AsType[*lineError](err); ok {
		problem.Line, problem.Message = at.line, at.message
	} else if system, ok := errors.AsType[*fs.PathError](err); ok {
		problem.Message = "cannot be read: " + system.Err.Error()
	}
	if level == Warning {
		problem.Message += "; skipped"
	}
	return problem
}
