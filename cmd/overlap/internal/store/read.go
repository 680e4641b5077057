// Package store finds, reads and writes the files that users keep: settings, baselines and labels.
// It deals with the disk only. Package detector parses the contents, and package save makes writes
// safe.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/overlap-lint/overlap/bench/score"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/detector"
)

var errNotRegular = errors.New("not a regular file")

// Read returns the content of the file called name, as UTF-8. It is an error if the file is not a
// regular file, or is larger than limit bytes.
func Read(name string, limit int64) ([]byte, error) {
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
	if system, ok := errors.AsType[*os.PathError](err); ok {
		err = system.Err // Its operation and path would only repeat the message.
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return data, nil
}

// Decode returns a file's bytes as UTF-8, whatever Unicode form its byte-order mark announces.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

const maxBaselineBytes = 256 << 20

// ReadBaseline reads a baseline file. A file that is damaged, or has a newer version, is an error.
func ReadBaseline(name string) (detector.Baseline, error) {
	data, err := Read(name, maxBaselineBytes)
	if err != nil {
		return detector.Baseline{}, err
	}
	return detector.ParseBaseline(name, data)
}

// LabelsName is the file that FindLabels looks for.
const LabelsName = ".overlap-labels.yaml"

// MaxLabelsBytes is the size of the largest labels file that is read.
const MaxLabelsBytes = 32 << 20

// FindLabels returns the nearest labels file from a folder up to the root of its repository, or "".
func FindLabels(folder string) (string, error) { return findUpwards(folder, LabelsName) }

// ReadScores reads another detector's scores for pairs of skills from a JSON file.
func ReadScores(name string) (scores []score.Scored, err error) {
	data, err := Read(name, maxBaselineBytes)
	if err != nil {
		return nil, err
	}
	var written []struct {
		Left, Right string
		Score       *float64
	}
	if err := json.Unmarshal(data, &written); err != nil {
		return nil, fmt.Errorf(`%s: not a list of {"left", "right", "score"}: %w`, name, err)
	}
	for i, pair := range written {
		if pair.Left == "" || pair.Right == "" || pair.Score == nil {
			return nil, fmt.Errorf(`%s: pair %d needs "left", "right" and "score"`, name, i+1)
		}
		scores = append(scores, score.Scored{Left: pair.Left, Right: pair.Right, Score: *pair.Score})
	}
	return scores, nil
}

// ReadPairs reads a JSON list of pairs of skills, such as [{"left": "a", "right": "b"}], from the
// file called name, or from stdin if name is "-". Each pair may also have a label.
func ReadPairs(name string, stdin io.Reader) (pairs []detector.Label, err error) {
	var data []byte
	if name != "-" {
		data, err = Read(name, MaxLabelsBytes)
	} else if data, err = io.ReadAll(io.LimitReader(stdin, MaxLabelsBytes)); err == nil {
		data, err = Decode(data)
	}
	if err != nil {
		return nil, err
	}
	var items []json.RawMessage
	err = json.Unmarshal(data, &items)
	if damage, isDamaged := errors.AsType[*json.SyntaxError](err); isDamaged {
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w", name, 1+bytes.Count(data[:damage.Offset], []byte("\n")), err)
	} else if items == nil {
		return nil, fmt.Errorf(`%s: not a list such as [{"left": "skills/a", "right": "skills/b"}]`, name)
	}
	pairs = make([]detector.Label, len(items))
	for i, item := range items {
		if err := json.Unmarshal(item, &pairs[i]); err != nil || pairs[i].Left == "" || pairs[i].Right == "" {
			return nil, fmt.Errorf(`%s: pair %d needs "left" and "right", and each of its values must be text`, name, i+1)
		}
	}
	return pairs, nil
}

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
