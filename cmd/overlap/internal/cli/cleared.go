package cli

import (
	"path/filepath"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus/fspath"
)

// fileAtBase returns the file that a run would have used at the base: the one that a flag names,
// or else the nearest with the base name.
func (w *workspace) fileAtBase(view *gitfs.View, flag, base string, current userFile) userFile {
	read := func(name string) (userFile, bool) {
		text, err := view.Content(behindLinks(name))
		if err == nil {
			text, err = store.Decode(text)
		}
		return userFile{fspath.FromWorkingFolder(name), string(text), true}, err == nil
	}
	if w.flags.Changed(flag) {
		old, _ := read(current.name) // A file that the base lacks is empty.
		old.name = current.name
		return old
	}
	for _, folder := range fspath.Upwards(w.common) {
		if !fspath.IsWithin(fspath.Resolved(folder), w.repositories[0].top) {
			break
		}
		if old, exists := read(filepath.Join(folder, base)); exists {
			return old
		}
	}
	return userFile{}
}
