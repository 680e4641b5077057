package store

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/detector"
)

// SettingsName is the file that FindSettings looks for.
const SettingsName = ".overlap.yaml"

const maxSettingsBytes = 1 << 20

// FindSettings returns the nearest settings file from a folder up to the root of its repository, or "".
func FindSettings(folder string) (string, error) { return findUpwards(folder, SettingsName) }

func findUpwards(folder, base string) (string, error) {
	for above := range upFrom(folder) {
		if name := filepath.Join(above, base); Exists(name) {
			return name, nil
		}
		if name := filepath.Join(above, strings.Replace(base, ".yaml", ".yml", 1)); Exists(name) {
			return "", fmt.Errorf("%s would be ignored; rename it to %s", name, base)
		}
		if Exists(filepath.Join(above, ".git")) {
			break
		}
	}
	return "", nil
}

// FindRepository returns the root of the git repository around a folder, or "".
func FindRepository(folder string) string {
	for above := range upFrom(folder) {
		if Exists(filepath.Join(above, ".git")) {
			return above
		}
	}
	return ""
}

func upFrom(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		above, err := filepath.Abs(folder)
		for err == nil && yield(above) && above != filepath.Dir(above) {
			above = filepath.Dir(above)
		}
	}
}

// Exists reports whether a file called name exists. A dangling link counts.
func Exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// ReadSettings returns the default policy with a file's settings in it.
func ReadSettings(name string) (detector.Policy, error) {
	data, err := read(name, maxSettingsBytes)
	if err != nil {
		return detector.Policy{}, err
	}
	return detector.ParseSettings(name, data)
}

// CommonFolder returns the innermost folder that holds each of some folders.
func CommonFolder(folders []string) string {
	for above := range upFrom(folders[0]) {
		isOutside := func(folder string) bool {
			absolute, _ := filepath.Abs(folder) // upFrom has found the working folder.
			below, err := filepath.Rel(above, absolute)
			return err != nil || !filepath.IsLocal(below)
		}
		if !slices.ContainsFunc(folders, isOutside) {
			return above
		}
	}
	return "."
}
