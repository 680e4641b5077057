package cli

import (
	"path/filepath"

	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// behindLinks returns the absolute path of name with links resolved. If name is not a folder, its
// last element is kept: a linked file is an entry under its own name, and a deleted file cannot be
// resolved.
func behindLinks(name string) string {
	if fspath.IsFolder(name) {
		return fspath.Resolved(name)
	}
	return filepath.Join(fspath.Resolved(filepath.Dir(name)), filepath.Base(name))
}

// pathFrom returns the path of name relative to folder, with forward slashes. If the two are spelt
// through different links, it resolves the links first.
func pathFrom(folder, name string) string {
	spelt := fspath.Relative(folder, name)
	if behind := fspath.Relative(fspath.Resolved(folder), fspath.Resolved(name)); !filepath.IsLocal(spelt) && filepath.IsLocal(behind) {
		spelt = behind
	}
	return filepath.ToSlash(spelt)
}

// commonFolder returns the folder that holds every PATH, whatever their order.
func commonFolder(paths []string) string {
	folders := lists.Map(paths, func(name string) string {
		if fspath.Exists(name) && !fspath.IsFolder(name) {
			return filepath.Dir(name)
		}
		return name
	})
	for _, above := range fspath.Upwards(folders[0]) {
		if lists.All(folders, func(folder string) bool { return fspath.IsWithin(folder, above) }) {
			return fspath.FromWorkingFolder(above)
		}
	}
	return "."
}
