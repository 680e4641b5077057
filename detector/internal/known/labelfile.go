package known

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
)

const labelsVersion = 1

// Pair returns the label's two entries in a form that does not depend on their order or spelling.
func (l Label) Pair() [2]string {
	folder := func(name string) string {
		return path.Clean(strings.TrimSuffix(strings.ReplaceAll(name, `\`, "/"), "/SKILL.md"))
	}
	return [2]string{min(folder(l.Left), folder(l.Right)), max(folder(l.Left), folder(l.Right))}
}

// ParseLabels parses a labels file. It is an error if the file is damaged, has a newer version, or
// gives one pair two different labels.
func ParseLabels(name string, data []byte) (labels []Label, err error) {
	earlier := map[[2]string]Label{}
	err = yamlmap.Fields{"labels": yamlmap.Each(func(item *yaml.Node) error {
		l, err := labelIn(item)
		if err != nil {
			return err
		}
		if first, exists := earlier[l.Pair()]; exists && first.Label != l.Label {
			return fmt.Errorf("this pair is labelled %s on line %d", first.Label, first.Line)
		} else if !exists {
			earlier[l.Pair()], labels = l, append(labels, l)
		}
		return l.Validate()
	})}.ReadFile(name, data, labelsVersion, nil)
	return labels, err
}

func labelIn(item *yaml.Node) (Label, error) {
	l := Label{Line: item.Line}
	err := yamlmap.Fields{
		"left":   yamlmap.Text(&l.Left),
		"right":  yamlmap.Text(&l.Right),
		"label":  yamlmap.Text(&l.Label),
		"reason": yamlmap.Optional(yamlmap.Text(&l.Reason)),
		"by":     yamlmap.Optional(yamlmap.Text(&l.By)),
		"saw":    yamlmap.List(&l.Sketches),
	}.Read(item, nil)
	return l, err
}

// ErrPersonDecided is wrapped by the error for a judge's label that would replace a person's.
var ErrPersonDecided = errors.New("a person has labelled this pair, and a judge does not overrule that")

// WithLabels returns a labels file in which each of some labels is added, or replaces its pair's. No two may be about one pair.
// A label with no reason keeps the reason of the one that it replaces.
func WithLabels(name string, data []byte, labels ...Label) ([]byte, error) {
	stored, err := ParseLabels(name, data)
	if err != nil {
		return nil, err
	}
	earlier := map[[2]string]Label{}
	for _, label := range stored {
		earlier[label.Pair()] = label
	}
	// Each edit reads the whole file, so all the new labels are added in one.
	var added []Label
	for _, label := range labels {
		old, isReplaced := earlier[label.Pair()]
		switch err = label.Validate(); {
		case err != nil:
		case !isReplaced:
			added = append(added, label)
		case label.By == ByJudge && old.By != ByJudge:
			err = fmt.Errorf("%s:%d: %s and %s: %w", name, old.Line, label.Left, label.Right, ErrPersonDecided)
		default:
			label.Reason = cmp.Or(label.Reason, old.Reason)
			data, err = replaceLabels(name, data, label)
		}
		if err != nil {
			return nil, err
		}
	}
	if added == nil {
		return data, nil
	}
	return replaceLabels(name, data, added...)
}

func replaceLabels(name string, data []byte, labels ...Label) ([]byte, error) {
	isReplaced, items := map[[2]string]bool{}, make([]*yaml.Node, len(labels))
	for i, label := range labels {
		isReplaced[label.Pair()] = true
		items[i] = nodeOf(label)
	}
	return editLabels(name, data, func(old Label) bool { return isReplaced[old.Pair()] }, items)
}

// WithoutLabels returns the labels file data with the given labels removed. A label whose decision
// has been changed in the meantime is kept.
func WithoutLabels(name string, data []byte, labels []Label) ([]byte, error) {
	if _, err := ParseLabels(name, data); err != nil {
		return nil, err
	}
	return editLabels(name, data, func(old Label) bool {
		return slices.ContainsFunc(labels, func(label Label) bool { return old.Pair() == label.Pair() && old.Label == label.Label })
	}, nil)
}

// editLabels removes the labels for which isDropped is true, and inserts items where the first of
// them was, or else at the end. It parses the result to check that no other label has changed, so
// that unusual YAML causes an error instead of damage.
func editLabels(name string, data []byte, isDropped func(Label) bool, items []*yaml.Node) ([]byte, error) {
	edited, err := yamlmap.WithItems(data, "labels", items, func(old *yaml.Node) bool {
		label, _ := labelIn(old) // The caller has read the file.
		return isDropped(label)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	others := func(file []byte) ([]Label, error) {
		labels, err := ParseLabels(name, file)
		for i := range labels {
			labels[i].Line = 0
		}
		return slices.DeleteFunc(labels, isDropped), err
	}
	before, _ := others(data)
	after, err := others(edited)
	if err != nil || !slices.EqualFunc(before, after, func(a, b Label) bool { return reflect.DeepEqual(a, b) }) {
		return nil, fmt.Errorf("cannot edit %s without changing other labels; edit it by hand", name)
	}
	return edited, nil
}

func nodeOf(label Label) *yaml.Node {
	scalar := func(text string) *yaml.Node {
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "?")}
		if strings.ContainsAny(text, "\n\u0085\u2028\u2029") {
			node.Style = yaml.DoubleQuotedStyle // A block scalar would swallow the blank lines after it.
		}
		return node
	}
	item := &yaml.Node{Kind: yaml.MappingNode}
	for _, field := range [][2]string{
		{"left", label.Left}, {"right", label.Right}, {"label", label.Label}, {"reason", label.Reason}, {"by", label.By},
	} {
		if field[1] != "" {
			item.Content = append(item.Content, scalar(field[0]), scalar(field[1]))
		}
	}
	if len(label.Sketches) == 2 {
		recorded := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{scalar(label.Sketches[0]), scalar(label.Sketches[1])}}
		item.Content = append(item.Content, scalar("saw"), recorded)
	}
	return item
}
