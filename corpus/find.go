package corpus

import (
	"context"
	"io/fs"
)

// Options says which folders are searched and which skills are imported.
type Options struct {
	Exclude     []string // globs
	Imported    []string // globs
	Owners      []string // globs of folders, each one publisher's
	Parallel    []string // globs of folders, each a tree that is kept on purpose beside the others
	Kinds       []Kind   // to read; nil is all that are built in
	FollowLinks bool     // also read links that leave their root
}

// A File is one file that was found and not yet read.
type File struct {
	FS   fs.FS
	Name string // within FS
	Path string // as reported
	Root int    // which of the roots it was first found under
	// Aside says why a main file or a feature file is no live part of its catalog. Find leaves it empty.
	Aside string
}

// An Entry is a skill, a command or an agent that was found and not yet read.
type Entry struct {
	Kind string
	Name string // a skill's real folder's, or else its file's
	// Called, if it is set, is the name that agents know it by, whatever its front matter declares.
	Called string
	Main   File // its SKILL.md, or its one file
	// Folder is a skill's folder within Main.FS. It is empty for an entry that is one file, or is held in memory.
	Folder string
	// Bundle is a skill's other files that may hold actions, and Others is the rest.
	Bundle, Others []File
	// Attachments stand in for Others where an entry is held in memory.
	Attachments []Attachment
	Description Need
	// Imported is true if an installer's mark or Options.Imported says so, and IsListedAsImported if the option does.
	Imported, IsListedAsImported bool
	// Origin is the repository and path that a mark in its folder names, if it names both.
	Origin string
	// Owner and Tree are the folders above it that Options.Owners and Options.Parallel match, if any.
	Owner, Tree string
	// Scope is the innermost plugin or agent's home around it, and Plugin the innermost plugin, if any.
	Scope, Plugin string
	// Target is the file that Main is a link to, as reported, if it is a link within its root.
	Target string
	// Installed is nil unless it is known how an agent loads it.
	Installed *Installation
}

// A Listing is everything that the roots hold, sorted by path.
type Listing struct {
	Entries  []Entry
	Features []File
	Problems []Problem
	// Unfollowed counts the skills behind links that leave their root.
	Unfollowed int
}

// Find lists the entries and features under the roots. A file that several
// roots or links lead to is listed once.
func Find(ctx context.Context, roots []Root, options Options) (Listing, error) {
	w := walker{
		options: options, kinds: options.KindsRead(), seen: map[string]bool{}, isReadAbove: map[string]bool{},
		manifests: manifests{
			isPlugin: map[string]bool{}, isListed: map[[2]string]bool{}, isOnTheWay: map[string]bool{}, isLocked: map[[2]string]bool{},
		},
	}
	for i, root := range roots {
		start, err := newPlace(root, i)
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
	// Links come last, so that a real folder keeps its own path.
	for len(w.links) > 0 {
		link := w.links[0]
		w.links = w.links[1:]
		if err := w.follow(ctx, link); err != nil {
			return Listing{}, err
		}
	}
	return w.listing(), nil
}
