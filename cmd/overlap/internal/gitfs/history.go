package gitfs

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// A Commit is a commit in the first-parent history of HEAD.
type Commit struct {
	ID, Parent, Subject string
	Changed             []string // absolute paths
}

// A History is the first-parent history of HEAD. Its views share a cache, so each blob is read only
// once. Close it after use.
type History struct {
	// Commits lists the commits that touch the chosen folders, newest first. A commit whose parent
	// is not in the clone is left out.
	Commits []Commit
	repo    repository
	objects map[string]*objects // by repository
}

// OpenHistory lists the commits of the repository at top that touch any of folders, which must be
// absolute.
func OpenHistory(ctx context.Context, top string, folders []string) (*History, error) {
	h := &History{repo: repository{ctx: ctx, folder: top}, objects: map[string]*objects{}}
	fields, err := h.repo.list(nil,
		append([]string{"--literal-pathspecs", "log", "-z", "--first-parent", "-m", "--no-show-signature", "--no-renames", "--no-follow",
			"--name-only", "--format=/%H/%P/%s", "HEAD", "--"}, folders...)...)
	for _, field := range fields {
		if parts := strings.SplitN(field, "/", 4); parts[0] == "" && len(parts) == 4 {
			parent, _, _ := strings.Cut(parts[2], " ")
			h.Commits = append(h.Commits, Commit{ID: parts[1], Parent: parent, Subject: parts[3]})
		} else if last := len(h.Commits) - 1; last >= 0 {
			h.Commits[last].Changed = append(h.Commits[last].Changed, filepath.Join(top, strings.TrimPrefix(field, "\n")))
		}
	}
	h.Commits = slices.DeleteFunc(h.Commits, func(c Commit) bool { return c.Parent == "" })
	return h, err
}

// IsShallow reports whether the clone lacks older commits.
func (h *History) IsShallow() bool { return h.repo.isShallow() }

// At returns a view of a commit. Closing the history closes the view.
func (h *History) At(commit string) (*View, error) { return at(h.repo.ctx, h.repo.folder, commit, h) }

func (h *History) shared(o *objects) *objects {
	key := o.folder + o.borrowed
	if h.objects[key] == nil {
		o.blobs, h.objects[key] = map[string][]byte{}, o
	}
	return h.objects[key]
}

// Close ends the git processes.
func (h *History) Close() {
	for _, o := range h.objects {
		o.close()
	}
}
