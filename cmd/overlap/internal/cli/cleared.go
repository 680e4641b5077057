package cli

import (
	"path/filepath"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus/fspath"
)

// A storedFile is a settings or labels file at one commit. Its name is empty if there is no such
// file.
type storedFile struct{ name, text string }

func currentFile(name string) storedFile {
	text, _ := store.ReadText(name) // If the file exists, the run has already read it without error.
	return storedFile{name, string(text)}
}

// fileAtBase returns the file that a run would have used at the base: the one that a flag names,
// or else the nearest with the base name.
func (w *workspace) fileAtBase(view *gitfs.View, flag, base string, current storedFile) storedFile {
	read := func(name string) (storedFile, bool) {
		text, err := view.Content(behindLinks(name))
		if err == nil {
			text, err = store.Decode(text)
		}
		return storedFile{fspath.FromWorkingFolder(name), string(text)}, err == nil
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
	return storedFile{}
}
