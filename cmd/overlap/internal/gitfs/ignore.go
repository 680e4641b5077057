package gitfs

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// An Ignorer asks git what it ignores below a folder.
type Ignorer struct{ repo repository }

// NewIgnorer returns one for a folder, which need not be in a work tree.
func NewIgnorer(ctx context.Context, folder string) *Ignorer {
	return &Ignorer{repository{ctx, folder}}
}

// Ignored implements corpus.Ignorer. Nothing is ignored outside a work tree, without git, or in a folder that is itself ignored.
func (i *Ignorer) Ignored(below string) []string {
	repo := repository{i.repo.ctx, filepath.Join(i.repo.folder, below)}
	listing, err := repo.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	names := strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
	if err != nil || slices.Contains(names, "./") {
		return nil
	}
	return names
}
