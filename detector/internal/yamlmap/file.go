// Package yamlmap reads and edits the YAML files that users keep: settings and labels.
//
// Reading is strict. An unknown key is an error that suggests the nearest known key, and every
// error has the file name and line. Editing changes only the affected lines, so comments and
// formatting are preserved.
package yamlmap

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ReadFile reads a file of a format whose newest version is given. validate may be nil.
func (known Fields) ReadFile(name string, data []byte, newest int, validate func() error) error {
	err := known.readDocument(data, newest, validate)
	if placed, ok := errors.AsType[*lineError](err); ok {
		return fmt.Errorf("%s:%d: %w", name, placed.line, placed.err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (known Fields) readDocument(data []byte, newest int, validate func() error) error {
	root, err := Root(data)
	if root == nil {
		return err
	}
	// Check the version first. A newer file may have unknown keys, and its version is the more
	// useful error.
	if node := ValueOf(root, "version"); node != nil {
		var version int
		if err := cmp.Or(Whole(&version)(node), CheckVersion(version, newest)); err != nil {
			return at(node, err)
		}
	}
	known["version"] = func(*yaml.Node) error { return nil }
	return known.Read(root, validate)
}

type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }

// at gives an error the line of a node, unless it has one.
func at(node *yaml.Node, err error) error {
	if _, placed := errors.AsType[*lineError](err); placed || err == nil {
		return err
	}
	return &lineError{node.Line, err}
}

// Root returns the document's top node, or nil if it has nothing but comments.
func Root(data []byte) (*yaml.Node, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, explained(err, data)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isEmpty(second.Content[0])) {
		return nil, errors.New("holds more than one YAML document")
	}
	if isEmpty(document.Content[0]) {
		return nil, nil
	}
	return document.Content[0], nil
}

// explained adds the likely cause to a YAML syntax error if it is a tab, a no-break space or a
// pasted Markdown fence. These are hard to see, and the parser does not name them.
func explained(err error, data []byte) error {
	for i, line := range strings.Split(string(data), "\n") {
		switch {
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return &lineError{i + 1, fmt.Errorf("YAML is indented with spaces, and this line has a tab (%w)", err)}
		case strings.Contains(line, ":\u00a0") || strings.HasPrefix(strings.TrimLeft(line, " -"), "\u00a0"):
			return &lineError{i + 1, fmt.Errorf("this line has a no-break space where YAML needs a plain one (%w)", err)}
		case strings.HasPrefix(line, "```"):
			return &lineError{i + 1, fmt.Errorf("this line is a Markdown fence; delete it (%w)", err)}
		}
	}
	return err
}

// ValueOf returns the value of a key, or nil.
func ValueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// CheckVersion refuses a stored format that this release cannot read.
func CheckVersion(version, newest int) error {
	switch {
	case version > newest:
		return fmt.Errorf("version %d is newer than this release reads (%d); upgrade overlap", version, newest)
	case version < 1:
		return fmt.Errorf("version must be %d", newest)
	default:
		return nil
	}
}
