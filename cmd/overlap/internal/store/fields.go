package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hbollon/go-edlib"
	"go.yaml.in/yaml/v3"

	"github.com/overlap-lint/overlap/detector"
)

// A field reads one key's value.
type field func(*yaml.Node) error

type fields map[string]field

// readMapping reads each key, and validates after each, so that an error has that key's line.
func readMapping(node *yaml.Node, known fields, validate func() error) error {
	if node.Kind != yaml.MappingNode {
		return at(node, errors.New("expected lines of the form key: value"))
	}
	seen := map[string]bool{}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], resolved(node.Content[i+1])
		read, ok := known[key.Value]
		if !ok {
			return at(key, fmt.Errorf("unknown key %.40q; the nearest is %q", key.Value, Nearest(key.Value, slices.Sorted(maps.Keys(known)))))
		}
		if seen[key.Value] {
			return at(key, fmt.Errorf("%s is set twice", key.Value))
		}
		seen[key.Value] = true
		if err := read(value); err != nil {
			return at(key, fmt.Errorf("%s %w", key.Value, err))
		}
		if err := validate(); err != nil {
			return at(key, err)
		}
	}
	return nil
}

// Nearest returns the known word that is the fewest edits from the typed one.
func Nearest(typed string, known []string) string {
	typed = typed[:min(len(typed), 64)]
	return slices.MinFunc(known, func(a, b string) int {
		return edlib.OSADamerauLevenshteinDistance(typed, a) - edlib.OSADamerauLevenshteinDistance(typed, b)
	})
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isEmpty(node *yaml.Node) bool { return node.Tag == "!!null" }

func number(into *float64) field {
	return func(node *yaml.Node) (err error) {
		if *into, err = strconv.ParseFloat(node.Value, 64); err != nil {
			return fmt.Errorf("must be a number such as 0.75, not %q", node.Value)
		}
		return nil
	}
}

func whole(into *int) field {
	return func(node *yaml.Node) (err error) {
		if *into, err = strconv.Atoi(node.Value); err != nil {
			return fmt.Errorf("must be a whole number, not %q", node.Value)
		}
		return nil
	}
}

func text[T ~string](into *T) field {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.ScalarNode || isEmpty(node) {
			return errors.New(`must be text; quote it if it holds ": "`)
		}
		*into = T(node.Value)
		return nil
	}
}

// items takes a list, or one item by itself.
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

func list(into *[]string) field {
	return func(node *yaml.Node) error {
		*into = make([]string, len(items(node)))
		for i, item := range items(node) {
			if err := text(&(*into)[i])(resolved(item)); err != nil {
				return at(item, fmt.Errorf("each item %w", err))
			}
		}
		return nil
	}
}

func waivers(into *[]detector.Waiver) field {
	return func(node *yaml.Node) error {
		for _, item := range items(node) {
			var waiver detector.Waiver
			known := fields{"rule": text(&waiver.Rule), "members": list(&waiver.Members), "reason": text(&waiver.Reason)}
			if err := readMapping(resolved(item), known, func() error { return nil }); err != nil {
				return err
			}
			if err := waiver.Validate(); err != nil {
				return at(item, err)
			}
			*into = append(*into, waiver)
		}
		return nil
	}
}
