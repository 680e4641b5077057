package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/overlap-lint/overlap/detector"
)

// SettingsName is the file that FindSettings looks for.
const SettingsName = ".overlap.yaml"

const (
	settingsVersion  = 1
	maxSettingsBytes = 1 << 20
)

// FindSettings returns the nearest settings file from a folder up to the root of its repository, or "".
func FindSettings(folder string) (string, error) {
	for above := range upFrom(folder) {
		if name := filepath.Join(above, SettingsName); exists(name) {
			return name, nil
		}
		if name := filepath.Join(above, ".overlap.yml"); exists(name) {
			return "", fmt.Errorf("%s would be ignored; rename it to %s", name, SettingsName)
		}
		if exists(filepath.Join(above, ".git")) {
			break
		}
	}
	return "", nil
}

// FindRepository returns the root of the git repository around a folder, or "".
func FindRepository(folder string) string {
	for above := range upFrom(folder) {
		if exists(filepath.Join(above, ".git")) {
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

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// ReadSettings returns the default policy with a file's settings in it.
func ReadSettings(name string) (detector.Policy, error) {
	data, err := read(name, maxSettingsBytes)
	if err != nil {
		return detector.Policy{}, err
	}
	policy, err := parseSettings(data)
	if at, ok := errors.AsType[*settingError](err); ok {
		return policy, fmt.Errorf("%s:%d: %w", name, at.line, at.err)
	} else if err != nil {
		return policy, fmt.Errorf("%s: %w", name, err)
	}
	return policy, nil
}

type settingError struct {
	line int
	err  error
}

func (e *settingError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }

// at gives an error the line of a node, unless it has one.
func at(node *yaml.Node, err error) error {
	if _, placed := errors.AsType[*settingError](err); placed || err == nil {
		return err
	}
	return &settingError{node.Line, err}
}

// settingsRoot returns the document's top node, or nil if it has nothing but comments.
func settingsRoot(data []byte) (*yaml.Node, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isEmpty(second.Content[0])) {
		return nil, errors.New("holds more than one YAML document")
	}
	if isEmpty(document.Content[0]) {
		return nil, nil
	}
	return document.Content[0], nil
}

func parseSettings(data []byte) (detector.Policy, error) {
	policy := detector.DefaultPolicy()
	root, err := settingsRoot(data)
	if root == nil {
		return policy, err
	}
	// A newer file may have keys that this release does not know; its version is the cause to name.
	if version := valueOf(root, "version"); version != nil {
		if err := checkVersion(version); err != nil {
			return policy, at(version, err)
		}
	}
	err = readMapping(root, fields{
		"version":     checkVersion,
		"max-overlap": number(&policy.MaxOverlap),
		"min-shared":  whole(&policy.MinShared),
		"max-spread":  whole(&policy.MaxSpread),
		"exclude":     list(&policy.Exclude),
		"imported":    list(&policy.Imported),
		"platform":    list(&policy.Platform),
		"identity":    list(&policy.Identity),
		"allow":       waivers(&policy.Allow),
	}, func() error { return policy.Validate() }) //nolint:gocritic // The method value would bind the policy as it is now.
	return policy, err
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func checkVersion(node *yaml.Node) error {
	var version int
	if err := whole(&version)(node); err != nil {
		return err
	}
	return knownVersion(version, settingsVersion)
}

func knownVersion(version, newest int) error {
	switch {
	case version > newest:
		return fmt.Errorf("version %d is newer than this release reads (%d); upgrade overlap", version, newest)
	case version < 1:
		return fmt.Errorf("version must be %d", newest)
	default:
		return nil
	}
}
