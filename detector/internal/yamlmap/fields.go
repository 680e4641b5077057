package yamlmap

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hbollon/go-edlib"
	"go.yaml.in/yaml/v3"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// A Field reads one key's value.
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

// Number reads a decimal.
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

// Text reads a scalar.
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

// List reads a list of texts.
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

// Each reads a list item by item, and gives an error its item's line.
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

// Optional lets a key have no value.
func Optional(read Field) Field {
	return func(node *yaml.Node) error {
		if isEmpty(node) {
			return nil
		}
		return read(node)
	}
}

// Map reads a mapping of texts to texts, whatever its keys.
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

// Choices reads a non-empty list of names, and stores the elements of all that have those names, in
// the order of all.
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
