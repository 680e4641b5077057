package store

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/overlap-lint/overlap/corpus/fspath"
)

// SettingsName is the file that FindSettings looks for.
const SettingsName = ".overlap.yaml"

// MaxSettingsBytes is the size of the largest settings file that is read.
const MaxSettingsBytes = 1 << 20

// FindSettings returns the nearest settings file from a folder up to the root of its repository, or "".
func FindSettings(folder string) (string, error) { return findUpwards(folder, SettingsName) }

func findUpwards(folder, base string) (string, error) {
	for _, above := range fspath.Upwards(folder) {
		if name := filepath.Join(above, base); fspath.Exists(name) {
			return name, nil
		}
		if name := filepath.Join(above, strings.Replace(base, ".yaml", ".yml", 1)); fspath.Exists(name) {
			return "", fmt.Errorf("%s would be ignored; rename it to %s", name, base)
		}
		if fspath.Exists(filepath.Join(above, ".git")) {
			break
		}
	}
	return "", nil
}
