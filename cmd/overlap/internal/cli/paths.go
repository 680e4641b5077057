package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
)

// relative returns the path from one folder to another, or "" if there is none.
func relative(from, to string) string {
	from, _ = filepath.Abs(from)
	to, _ = filepath.Abs(to)
	path, _ := filepath.Rel(from, to)
	return path
}

func fromWorkingFolder(name string) string {
	if name == "" {
		return ""
	}
	return cmp.Or(relative(".", name), name)
}

// resolved returns the absolute path of name, with links resolved if it exists.
func resolved(name string) string {
	name, _ = filepath.Abs(name)
	target, _ := filepath.EvalSymlinks(name)
	return cmp.Or(target, name)
}

// behindLinks returns the absolute path of name with links resolved. If name is not a folder, its
// last element is kept: a linked file is an entry under its own name, and a deleted file cannot be
// resolved.
func behindLinks(name string) string {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return resolved(name)
	}
	return filepath.Join(resolved(filepath.Dir(name)), filepath.Base(name))
}

// pathFrom returns the path of name relative to folder, with forward slashes. If the two are spelt
// through different links, it resolves the links first.
func pathFrom(folder, name string) string {
	spelt := relative(folder, name)
	if behind := relative(resolved(folder), resolved(name)); !filepath.IsLocal(spelt) && filepath.IsLocal(behind) {
		spelt = behind
	}
	return filepath.ToSlash(spelt)
}

// commonFolder returns the folder that holds every PATH, whatever their order.
func commonFolder(paths []string) string {
	folders := slices.Clone(paths)
	for i, name := range paths {
		if info, err := os.Stat(name); err == nil && !info.IsDir() {
			folders[i] = filepath.Dir(name)
		}
	}
	return fromWorkingFolder(store.CommonFolder(folders))
}
