// Package store reads and writes the files that users keep: settings, baselines and labels.
package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Write writes an output, such as a baseline or a plot. It refuses a name that
// a catalog's own files have: such a flag was surely given PATH by mistake.
func Write(name string, data []byte) error {
	if extension := filepath.Ext(name); extension == ".md" || extension == ".feature" || filepath.Base(name) == SettingsName || filepath.Base(name) == LabelsName {
		return fmt.Errorf("will not write %s: that is a catalog's file", name)
	}
	return replace(name, data)
}

// replace writes a file in one step, so that nobody sees half of it. A link is
// written through, and the file keeps its permissions.
func replace(name string, data []byte) error {
	if err := write(name, data); err != nil {
		return fmt.Errorf("cannot write %s: %w", name, cause(err))
	}
	return nil
}

func write(name string, data []byte) error {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	mode := os.FileMode(0o644)
	if info, err := os.Stat(name); err == nil {
		if mode = info.Mode(); !mode.IsRegular() {
			return errNotRegular
		}
	}
	temporary, err := os.CreateTemp(filepath.Dir(name), ".overlap-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err = errors.Join(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), name)
}

var errNotRegular = errors.New("not a regular file")

// read returns a file as UTF-8, whatever Unicode form its byte-order mark announces.
func read(name string, limit int64) ([]byte, error) {
	info, err := os.Stat(name)
	var data []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errNotRegular
	case info.Size() > limit:
		err = fmt.Errorf("over the %d MiB limit", limit>>20)
	default:
		data, err = os.ReadFile(name)
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, cause(err))
	}
	return data, nil
}

// cause drops the operation and path that the system puts before its reason.
func cause(err error) error {
	if system, ok := errors.AsType[*os.PathError](err); ok {
		return system.Err
	}
	return err
}
