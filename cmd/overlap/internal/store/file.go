// Package store reads and writes the files that users keep: settings, baselines and labels.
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

const maxBaselineBytes = 256 << 20

// ReadBaseline refuses a damaged or newer file whole.
func ReadBaseline(name string) (detector.Baseline, error) {
	data, err := read(name, maxBaselineBytes)
	if err != nil {
		return detector.Baseline{}, err
	}
	return detector.ParseBaseline(name, data)
}

// ReadText returns a settings or labels file as UTF-8.
func ReadText(name string) ([]byte, error) { return read(name, maxLabelsBytes) }
