package known

import (
	"fmt"
	"path"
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

// ParseLabels parses a labels file. It is an error if the file is damaged, has a newer version, or
// gives one pair two different labels.
func ParseLabels(name string, data []byte) (labels []Label, err error) {
	earlier := map[[2]string]Label{}
	err = yamlmap.Fields{"labels": yamlmap.Each(func(item *yaml.Node) error {
		l, err := labelIn(item)
		if err != nil {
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

func labelIn(item *yaml.Node) (Label, error) {
	l := Label{Line: item.Line}
	err := yamlmap.Fields{
		"left":   yamlmap.Text(&l.Left),
		"right":  yamlmap.Text(&l.Right),
		"label":  yamlmap.Text(&l.Label),
		"reason": yamlmap.Optional(yamlmap.Text(&l.Reason)),
		"by":     yamlmap.Optional(yamlmap.Text(&l.By)),
		"saw":    yamlmap.List(&l.Saw),
	}.Read(item, nil)
	return l, err
}
