package known

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
)

const labelsVersion = 1

func pairOf(l Label) [2]string {
	folder := func(name string) string {
		return path.Clean(strings.TrimSuffix(strings.ReplaceAll(name, `\`, "/"), "/SKILL.md"))
	}
	return [2]string{min(folder(l.Left), folder(l.Right)), max(folder(l.Left), folder(l.Right))}
}

// ParseLabels refuses a damaged or newer file whole, and one that gives a pair two different labels.
func ParseLabels(name string, data []byte) (labels []Label, err error) {
	earlier := map[[2]string]Label{}
	err = yamlmap.Fields{"labels": yamlmap.Each(func(item *yaml.Node) error {
		l := Label{Line: item.Line}
		keys := yamlmap.Fields{
			"left": yamlmap.Text(&l.Left), "right": yamlmap.Text(&l.Right), "label": yamlmap.Text(&l.Label),
			"reason": yamlmap.Optional(yamlmap.Text(&l.Reason)), "by": yamlmap.Optional(yamlmap.Text(&l.By)), "saw": yamlmap.List(&l.Saw),
		}
		if err := keys.Read(item, nil); err != nil {
			return err
		}
		if first, exists := earlier[pairOf(l)]; exists && first.Label != l.Label {
			return fmt.Errorf("this pair is labelled %s on line %d", first.Label, first.Line)
		} else if !exists {
			earlier[pairOf(l)], labels = l, append(labels, l)
		}
		return l.Validate()
	})}.ReadFile(name, data, labelsVersion, nil)
	return labels, err
}

// WithLabels returns a labels file in which each of some labels is added, or replaces its pair's. Comments are kept.
func WithLabels(name string, data []byte, labels ...Label) ([]byte, error) {
	if _, err := ParseLabels(name, data); err != nil {
		return nil, err
	}
	if root, _ := yamlmap.Root(data); root == nil {
		data = fmt.Appendf(bytes.Clone(data), "\nversion: %d\n", labelsVersion)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), &document); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	list := listIn(document.Content[0])
	for _, label := range labels {
		if err := label.Validate(); err != nil {
			return nil, err
		}
		put(list, label)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(&document), encoder.Close()); err != nil {
		return nil, err
	}
	if _, err := ParseLabels(name, out.Bytes()); err != nil {
		return nil, fmt.Errorf("cannot edit %s safely: %w", name, err)
	}
	if bytes.Contains(data, []byte("\r\n")) {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), nil
	}
	return out.Bytes(), nil
}

func listIn(root *yaml.Node) *yaml.Node {
	list := yamlmap.ValueOf(root, "labels")
	if list == nil {
		list = &yaml.Node{}
		root.Content = append(root.Content, scalar("labels"), list)
	}
	if list.Kind == yaml.MappingNode {
		list.Content = []*yaml.Node{new(*list)}
	}
	if list.LineComment != "" { // A block list has no line of its own to keep it on.
		key := root.Content[slices.Index(root.Content, list)-1]
		key.LineComment, list.LineComment = list.LineComment, ""
	}
	list.Kind, list.Tag, list.Style, list.Value = yaml.SequenceNode, "", 0, ""
	return list
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func put(list *yaml.Node, label Label) {
	item := &yaml.Node{Kind: yaml.MappingNode}
	for _, field := range [][2]string{{"left", label.Left}, {"right", label.Right}, {"label", label.Label}, {"reason", label.Reason}, {"by", label.By}} {
		if field[1] != "" {
			item.Content = append(item.Content, scalar(field[0]), scalar(strings.ToValidUTF8(field[1], "?")))
		}
	}
	if len(label.Saw) == 2 {
		item.Content = append(item.Content, scalar("saw"), &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{scalar(label.Saw[0]), scalar(label.Saw[1])}})
	}
	isSamePair := func(old *yaml.Node) bool {
		left, right := yamlmap.ValueOf(old, "left"), yamlmap.ValueOf(old, "right")
		return left != nil && right != nil && pairOf(Label{Left: left.Value, Right: right.Value}) == pairOf(label)
	}
	at := slices.IndexFunc(list.Content, isSamePair)
	if at < 0 {
		list.Content = append(list.Content, item)
		return
	}
	item.HeadComment = strings.Join(commentsOf(list.Content[at]), "\n")
	list.Content = slices.Insert(slices.DeleteFunc(list.Content, isSamePair), at, item)
}

func commentsOf(node *yaml.Node) []string {
	comments := []string{node.HeadComment}
	for _, inner := range node.Content {
		comments = append(comments, commentsOf(inner)...)
	}
	return slices.DeleteFunc(append(comments, node.LineComment, node.FootComment), func(comment string) bool { return comment == "" })
}
