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
	FollowLinks bool     // also read links that leave their root
}

// A File is one file that was found and not yet read.
type File struct {
	FS   fs.FS
	Name string // within FS
	Path string // as reported
}

// Entry is a skill that was found and not yet read.
type Entry struct {
	Name     string // the real folder's
	Main     File   // its SKILL.md
	Bundle   []File
	Others   []File // bundled, and of no language that is read
	Imported bool
	// Owner and Tree are the folders above it that Options.Owners and Options.Parallel match, if any.
	Owner, Tree string
	Plugin      string // the folder of the plugin that it is in, if any
	Root        int    // which of the roots it was first found under
}

// A Listing is everything that the roots hold, sorted by path.
type Listing struct {
	Entries  []Entry
	Features []File
	Problems []Problem
	// Unfollowed counts the skills behind links that leave their root.
	Unfollowed int
}

// Find lists the skills and features under the roots. A file that several
// roots or links lead to is listed once.
func Find(ctx context.Context, roots []Root, options Options) (Listing, error) {
	w := walker{options: options, seen: map[string]bool{}}
	for i, root := range roots {
		start, err := newPlace(root, i)
		if err != nil {
			return Listing{}, err
		}
		if err := w.walk(ctx, start); err != nil {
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
