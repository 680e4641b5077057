package corpus

import (
	"context"
	"io/fs"
)

// Options says which folders are searched and which skills are imported.
type Options struct {
	Exclude     []string // globs
	Imported    []string // globs
	Owners      []string // globs of folders that each belong to one publisher
	Parallel    []string // globs of folders that are deliberately kept as parallel variants
	Kinds       []Kind   // the kinds of entry to read; nil means all built-in kinds
	FollowLinks bool     // also read links that leave their root
}

// A File is one file that was found and not yet read.
type File struct {
	FS   fs.FS
	Name string // its path within FS
	Path string // the path to show in reports
	Root int    // which of the roots it was first found under
	// Aside is the reason why the file is set aside (as test data, an example or an archive), or
	// empty. Find leaves it empty; a later step fills it in.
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
	// Bundle lists the skill's other files that may contain code, such as Markdown pages and
	// scripts. Others lists the remaining files.
	Bundle, Others []File
	// Attachments replaces Others for an entry that was restored from a stored index.
	Attachments []Attachment
	Description Need
	// Imported is true if an installer left a marker file, or Options.Imported matches the entry.
	// IsListedAsImported is true only in the second case.
	Imported, IsListedAsImported bool
	// Origin is the repository and path that the skill was installed from, if its marker file names
	// both.
	Origin string
	// Owner and Tree are the folders above it that Options.Owners and Options.Parallel match, if any.
	Owner, Tree string
	// Scope is the innermost plugin or agent folder (such as .claude) that contains the entry.
	// Plugin is the innermost plugin, if any.
	Scope, Plugin string
	// Target is the file that Main is a link to, as reported, if it is a link within its root.
	Target string
	// Installed says how an agent loads the entry. It is nil except under --installed.
	Installed *Installation
}

// A Listing is everything that the roots hold, sorted by path.
type Listing struct {
	Entries  []Entry
	Features []File
	Problems []Problem
	// Unfollowed counts the skills that were skipped because the link to them leaves the root.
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
