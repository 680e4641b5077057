// Package fspath answers questions about the names of files on disk. A relative name is taken from
// the working folder.
package fspath

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
)

// Exists reports whether a file called name exists. A dangling link counts.
func Exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// CanReach is like Exists, but is false for a dangling link.
func CanReach(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// IsFolder reports whether name is a folder, or a link to one.
func IsFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// Absolute is like filepath.Abs, but leaves out the symbolic links through which the shell entered the
// working folder. Only the real path says where ".." leads. An absolute name that leads through those
// links loses them too, so that one file has one name.
func Absolute(name string) string {
	entered, _ := os.Getwd() // It prefers the path by which the shell entered the folder.
	working, _ := syscall.Getwd()
	if entered == working {
		name, _ = filepath.Abs(name)
		return name
	}
	if !filepath.IsAbs(name) {
		return filepath.Join(working, name)
	}
	for folder := entered; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if below, err := filepath.Rel(folder, name); err == nil && filepath.IsLocal(below) {
			target, _ := filepath.EvalSymlinks(folder)
			return filepath.Join(cmp.Or(target, folder), below)
		}
	}
	return filepath.Clean(name)
}

// Relative returns the path from one folder to another, or "" if there is none.
func Relative(from, to string) string {
	path, _ := filepath.Rel(Absolute(from), Absolute(to))
	return path
}

// IsWithin reports whether name is folder, or lies below it. It does not resolve links.
func IsWithin(name, folder string) bool { return filepath.IsLocal(Relative(folder, name)) }

// FromWorkingFolder returns name relative to the working folder, if it can. An empty name stays
// empty.
func FromWorkingFolder(name string) string {
	if name == "" {
		return ""
	}
	return cmp.Or(Relative(".", name), name)
}

// Resolved returns the absolute path of name, with links resolved if it exists.
func Resolved(name string) string {
	name = Absolute(name)
	target, _ := filepath.EvalSymlinks(name)
	return cmp.Or(target, name)
}

// Upwards returns the absolute paths of folder and of every folder above it, the nearest first.
func Upwards(folder string) (folders []string) {
	for folder = Absolute(folder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return append(folders, folder)
}

// Repository returns the root of the git repository around folder, or "".
func Repository(folder string) string {
	for _, above := range Upwards(folder) {
		if Exists(filepath.Join(above, ".git")) {
			return above
		}
	}
	return ""
}
