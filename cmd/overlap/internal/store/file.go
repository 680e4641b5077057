// Package store finds, reads and writes the files that users keep: settings, baselines and labels.
// It deals with the disk only. Package detector parses the contents, and package save makes writes
// safe.
package store

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/overlap-lint/overlap/detector"
)

var errNotRegular = errors.New("not a regular file")

// read returns a file of at most limit bytes, as UTF-8.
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
		data, err = Decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, cause(err))
	}
	return data, nil
}

// Decode returns a file's bytes as UTF-8, whatever Unicode form its byte-order mark announces.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// cause drops the operation and path that the system puts before its reason.
func cause(err error) error {
	if system, ok := errors.AsType[*os.PathError](err); ok {
		return system.Err
	}
	return err
}

const maxBaselineBytes = 256 << 20

// ReadBaseline reads a baseline file. A file that is damaged, or has a newer version, is an error.
func ReadBaseline(name string) (detector.Baseline, error) {
	data, err := read(name, maxBaselineBytes)
	if err != nil {
		return detector.Baseline{}, err
	}
	return detector.ParseBaseline(name, data)
}

// ReadText returns a settings or labels file as UTF-8.
func ReadText(name string) ([]byte, error) { return read(name, maxLabelsBytes) }
