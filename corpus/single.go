package corpus

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// asEntry is appended to a real path to make a separate key for the file's use as a command or an
// agent. Through a link, the same file may also be in a skill's bundle.
const asEntry = "\x01"

// entryAt reports whether file is a single-file entry of one of kinds, and returns that entry.
func (w *walker) entryAt(file location, kinds []Kind) (Entry, bool) {
	if file.owner != nil || !strings.HasSuffix(file.name, ".md") {
		return Entry{}, false
	}
	for _, kind := range kinds {
		for _, at := range kind.Places {
			name, hasSuffix := strings.CutSuffix(path.Base(file.name), at.Suffix)
			if !hasSuffix {
				continue
			}
			below, isInFolder := w.within(file, kind, at)
			if at.Folder != "" && !isInFolder {
				continue
			}
			entry := Entry{Kind: kind.Name, Name: name, Main: File{Name: file.name}, Description: at.Description}
			if at.IsCalledByPath {
				entry.Called = strings.ReplaceAll(path.Join(path.Dir(below), name), "/", ":")
			}
			return entry, true
		}
	}
	return Entry{}, false
}

// within reports whether file is inside at.Folder of its scope, or inside a path that the plugin's
// manifest lists for kind. below is the file's path from there.
func (w *walker) within(file location, kind Kind, at Place) (below string, isWithin bool) {
	if file.scope.real == "" || at.Folder == "" || at.Home != "" && at.Home != file.scope.name {
		return "", false
	}
	if below, isWithin = strings.CutPrefix(file.spelt, file.scope.real+"/"+at.Folder+"/"); isWithin {
		return below, true
	}
	for name := file.spelt; len(name) >= len(file.scope.real) && name != path.Dir(name); name = path.Dir(name) {
		if !w.manifests.isListed[[2]string{name, kind.Plural}] {
			continue
		}
		below = strings.TrimPrefix(file.spelt[len(name):], "/")
		// If a manifest lists the plugin's whole folder for one kind, the folders of other kinds
		// keep their meaning.
		first, _, _ := strings.Cut(below, "/")
		return below, name != file.scope.real || !isFolderOfKind(first)
	}
	return "", false
}

func (w *walker) addIfEntry(file location) {
	if entry, isEntry := w.entryAt(file, w.kinds); isEntry && file.root.Installed == nil && w.markSeen(file.real+asEntry) {
		w.newEntry(file, entry).Main = file.file()
	}
}

// holdsEntries reports whether the files of a folder would be entries.
func (w *walker) holdsEntries(folder location) bool {
	return folder.owner == nil && slices.ContainsFunc(w.kinds, func(kind Kind) bool {
		return slices.ContainsFunc(kind.Places, func(at Place) bool {
			_, isWithin := w.within(folder.child("file"), kind, at)
			return isWithin
		})
	})
}

// addEntriesIn lists the single-file entries below folder, and nothing else. It is used for a
// folder that was already searched under another path, at which its files were not entries.
func (w *walker) addEntriesIn(folder location) {
	entries, _ := fs.ReadDir(folder.root.FS, folder.opened()) // Any error was reported by the first search.
	if hasFile(entries, skillFile) {
		return
	}
	for _, entry := range entries {
		switch child := folder.child(entry.Name()); {
		case child.isSkipped(entry) || entry.Name() == dependencyFolder || w.isLeftOut(child):
		case entry.IsDir():
			w.addEntriesIn(child)
		case entry.Type().IsRegular():
			w.addIfEntry(child)
		}
	}
}
