package store

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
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

// Exists reports whether anything has a name, be it a link that leads nowhere.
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

// SetMaxOverlap sets one value in a settings file, which it creates if need be.
func SetMaxOverlap(name string, value float64) error {
	data, err := readOrStart(name, maxSettingsBytes)
	if err == nil {
		data, err = detector.WithMaxOverlap(name, data, value)
	}
	if err != nil {
		return err
	}
	return replace(name, data)
}

// readOrStart returns a YAML file, or the first line of a new one.
func readOrStart(name string, limit int64) ([]byte, error) {
	if !Exists(name) {
		return []byte("version: 1\n"), nil
	}
	return read(name, limit)
}
