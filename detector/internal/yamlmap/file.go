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
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hbollon/go-edlib"
	"go.yaml.in/yaml/v3"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// ReadFile parses data, the content of the file called name, and passes the value of each key to its
// function in known. newest is the highest format version that this release understands. If validate
// is not nil, it is called after each key.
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

// at returns err annotated with the line number of node. If err is nil or already has a line number,
// it is returned unchanged.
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

// CheckVersion returns an error unless a file's format version is between 1 and newest, the highest
// that this release can read.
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

// A Field is a function that parses the value of one YAML key, and stores the result.
type Field func(*yaml.Node) error

// Fields maps each allowed key of a YAML mapping to the function that reads its value.
type Fields map[string]Field

// Read reads every key of a mapping. If validate is not nil, it is called after each key, so that
// its error gets that key's line.
func (known Fields) Read(node *yaml.Node, validate func() error) error {
	if node.Kind != yaml.MappingNode {
		return at(node, errors.New("expected lines of the form key: value"))
	}
	seen := map[string]bool{}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], resolved(node.Content[i+1])
		read, ok := known[key.Value]
		if !ok {
			return at(key, fmt.Errorf("unknown key %.40q; the nearest is %q", key.Value, known.nearest(key.Value)))
		}
		if seen[key.Value] {
			return at(key, fmt.Errorf("%s is set twice", key.Value))
		}
		seen[key.Value] = true
		if err := read(value); err != nil {
			return at(key, fmt.Errorf("%s %w", key.Value, err))
		}
		if validate == nil {
			continue
		}
		if err := validate(); err != nil {
			return at(key, err)
		}
	}
	return nil
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isEmpty(node *yaml.Node) bool { return node.Tag == "!!null" }

// Number returns a Field that reads a decimal number.
func Number(into *float64) Field {
	return func(node *yaml.Node) (err error) {
		if *into, err = strconv.ParseFloat(node.Value, 64); err != nil {
			return fmt.Errorf("must be a number such as 0.75, not %q", node.Value)
		}
		return nil
	}
}

// Whole returns a Field that reads an integer.
func Whole(into *int) Field {
	return func(node *yaml.Node) (err error) {
		if *into, err = strconv.Atoi(node.Value); err != nil {
			return fmt.Errorf("must be a whole number, not %q", node.Value)
		}
		return nil
	}
}

// Text returns a Field that reads a string.
func Text[T ~string](into *T) Field {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.ScalarNode || isEmpty(node) {
			return errors.New(`must be text; quote it if it holds ": "`)
		}
		*into = T(node.Value)
		return nil
	}
}

// items returns the items of a list. A single value counts as a list of one.
func items(node *yaml.Node) []*yaml.Node {
	switch {
	case node.Kind == yaml.SequenceNode:
		return node.Content
	case isEmpty(node):
		return nil
	default:
		return []*yaml.Node{node}
	}
}

// List returns a Field that reads a list of strings. A single string counts as a list of one.
func List(into *[]string) Field {
	return func(node *yaml.Node) error {
		*into = make([]string, len(items(node)))
		for i, item := range items(node) {
			if err := Text(&(*into)[i])(resolved(item)); err != nil {
				return at(item, fmt.Errorf("each item %w", err))
			}
		}
		return nil
	}
}

// Each returns a Field that calls read for each item of a list. An error gets the line number of its
// item.
func Each(read Field) Field {
	return func(node *yaml.Node) error {
		for _, item := range items(node) {
			if err := read(resolved(item)); err != nil {
				return at(item, err)
			}
		}
		return nil
	}
}

func (known Fields) nearest(typed string) string {
	typed = typed[:min(len(typed), 64)]
	edits := func(key string) int { return edlib.OSADamerauLevenshteinDistance(typed, key) }
	return slices.MinFunc(slices.Sorted(maps.Keys(known)), func(a, b string) int { return edits(a) - edits(b) })
}

// Optional returns a Field that is like read, but accepts a key without a value.
func Optional(read Field) Field {
	return func(node *yaml.Node) error {
		if isEmpty(node) {
			return nil
		}
		return read(node)
	}
}

// Map returns a Field that reads a mapping from strings to strings, with any keys.
func Map[K, V ~string](into *map[K]V) Field {
	return Optional(func(node *yaml.Node) error {
		*into = map[K]V{}
		known := Fields{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			key := node.Content[i].Value
			known[key] = func(value *yaml.Node) error {
				(*into)[K(key)] = V(value.Value)
				return nil
			}
		}
		return known.Read(node, nil)
	})
}

// Choices returns a Field that reads a non-empty list of names, each of which must be nameOf(x) for
// some x in all. It stores those elements in *into, in the order that they have in all.
func Choices[T any](into *[]T, all []T, nameOf func(T) string) Field {
	return func(node *yaml.Node) error {
		var chosen []string
		if err := List(&chosen)(node); err != nil {
			return err
		}
		*into = lists.Filter(all, func(thing T) bool { return slices.Contains(chosen, nameOf(thing)) })
		if len(chosen) == 0 || len(*into) != len(lists.Set(chosen)) {
			return fmt.Errorf("must list one or more of %v, not %q", lists.Map(all, nameOf), chosen)
		}
		return nil
	}
}
