package known

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
)

// A Label records whether two skills are duplicates. Labels are kept in a file under version control,
// so that each pair is decided only once.
type Label struct {
	// Left and Right are the folders of two skills, or the files of other entries. In a labels file
	// they are relative to that file. The caller must convert them to the paths that reports use
	// before it passes the label to Resolve.
	Left   string `json:"left"`
	Right  string `json:"right"`
	Label  string `json:"label"` // duplicate, competing or distinct
	Reason string `json:"reason,omitempty"`
	By     string `json:"by,omitempty"`
	// Sketches holds a fingerprint of each skill's text at the time of labelling, so that the label
	// can expire if a skill is rewritten. It is empty if the label was written by hand.
	Sketches []string `json:"-"`
	Line     int      `json:"-"` // its line in the labels file
}

// ByJudge is the value of By for a label that a model gave.
const ByJudge = "judge"

// Validate returns an error if the label is incomplete or malformed.
func (l Label) Validate() error {
	switch {
	case l.Left == "" || l.Right == "":
		return errors.New("a label needs left and right, each a skill's folder")
	case path.Clean(l.Left) == path.Clean(l.Right):
		return fmt.Errorf("left and right are one skill, %s", l.Left)
	case !slices.Contains([]string{rules.Duplicate, rules.Competing, rules.Distinct}, l.Label):
		return fmt.Errorf("label must be %s, %s or %s, not %q", rules.Duplicate, rules.Competing, rules.Distinct, l.Label)
	case len(l.Sketches) != 0 && len(l.Sketches) != 2:
		return errors.New("saw must have one sketch for each skill; delete it to keep the label whatever changes")
	}
	return nil
}

func (l Label) entries() [2]string { return [2]string{l.Left, l.Right} }

// IsOverlap reports whether the label is duplicate or competing.
func (l Label) IsOverlap() bool { return l.Label != rules.Distinct }

// describe returns the string that a label about the entries s and other stores for s, to detect
// later changes. It has four fields joined by hyphens: sketches (similarity hashes) of the body and
// of the description of s, the percentage of text shared with other, and the number of shared
// actions.
func describe(x *index.Index, s, other int) string {
	return fmt.Sprintf("%s-%s-%.0f-%d", sketchOfBody(x, s), sketchOfDescription(x, s),
		100*x.Shingles().Compare(s, other).Containment(), len(x.Signatures().Table.Shared(s, other)))
}

func sketchOfBody(x *index.Index, s int) string {
	return finding.Sketch(x.Words.Strings(x.Texts[s].Body))
}

func sketchOfDescription(x *index.Index, s int) string {
	return finding.Sketch(strings.Fields(strings.ToLower(x.Entries[s].Description)))
}

// hasChangedMuch reports whether half of a skill's body, or nearly all of its description, has been
// rewritten. Descriptions get more leeway because one added sentence is a large part of one. recorded
// is from the time of labelling and now from the present. Each starts with a sketch (similarity hash)
// of the body, and then one of the description.
func hasChangedMuch(recorded, now []string) bool {
	const leastOfDescription = 3 // how many of the 16 bytes of the description's sketch must still agree
	return len(recorded) < 2 || !finding.AreAlike(recorded[0], now[0]) || finding.Agreed(recorded[1], now[1]) < leastOfDescription
}

// haveGrownAlike reports whether two skills share much more text or many more actions than when they
// were labelled. That needs its own check, since a long skill can absorb a short one without changing
// much itself. In recorded and now, element 2 is the percentage of shared text, and element 3 the
// number of shared actions.
func haveGrownAlike(recorded, now []string) bool {
	const percentMore, actionsMore = 40, 5
	grown := func(part int) int {
		before, _ := strconv.Atoi(recorded[part])
		after, _ := strconv.Atoi(now[part])
		return after - before
	}
	return len(recorded) == len(now) && (grown(2) >= percentMore || grown(3) >= actionsMore)
}

// whyLapsed returns the reason why a label has expired, or "" if it still applies.
func whyLapsed(x *index.Index, label Label, skills []int) string {
	for i, sketch := range label.Sketches {
		recorded, now := strings.Split(sketch, "-"), strings.Split(describe(x, skills[i], skills[1-i]), "-")
		if hasChangedMuch(recorded, now) {
			return label.entries()[i] + " has changed much"
		}
		if i == 1 && !label.IsOverlap() && haveGrownAlike(recorded, now) {
			return "they share much more than they did"
		}
	}
	return ""
}

// A StaleLabel is a label that no longer applies.
type StaleLabel struct {
	Label
	Why string `json:"why"`
}

// A Resolution sorts labels by whether they still apply to a catalog.
type Resolution struct {
	Decisions [][]rules.Decision // for each pool, the labels that apply to it
	Stale     []StaleLabel
	Done      []Label // "duplicate" labels that were acted on: one of the two entries is deleted
}

// Resolve matches labels to the entries of a catalog's pools (sets of entries that are compared with
// each other). isGone reports whether the entry at a labelled path has been deleted. A label is
// ignored if one of its entries exists but was not read, as when it is outside the scanned folders.
func Resolve(pools []*index.Index, labels []Label, isGone func(id string) bool) Resolution {
	r := Resolution{Decisions: make([][]rules.Decision, len(pools))}
	descriptions := sync.OnceValue(func() [][]string { return lists.Map(pools, sketchesOfDescriptions) })
	for _, label := range labels {
		ids := label.entries()
		gone := lists.Where(len(ids), func(side int) bool { return !isInAny(pools, ids[side]) && isGone(ids[side]) })
		if len(gone) == 0 {
			r.decide(pools, label)
			continue
		}
		side := gone[len(gone)-1]
		stale := StaleLabel{label, ids[side] + " is gone"}
		if len(gone) == 2 || label.Label != rules.Duplicate {
			r.Stale = append(r.Stale, stale)
		} else if successor := successorOf(pools, label, side, descriptions()); successor != "" {
			stale.Why += ", and may have moved to " + successor
			r.Stale = append(r.Stale, stale)
		} else {
			r.Done = append(r.Done, label)
		}
	}
	return r
}

func isInAny(pools []*index.Index, id string) bool {
	return slices.ContainsFunc(pools, func(x *index.Index) bool {
		_, exists := x.WithID(id)
		return exists
	})
}

// decide adds label to the decisions of the pool that compares its two entries, or to the stale labels
// if the entries have changed too much.
func (r *Resolution) decide(pools []*index.Index, label Label) {
	for _, x := range pools {
		a, hasLeft := x.WithID(label.Left)
		b, hasRight := x.WithID(label.Right)
		if !hasLeft || !hasRight || !x.Owns(a, b) {
			continue
		}
		if why := whyLapsed(x, label, []int{a, b}); why != "" {
			r.Stale = append(r.Stale, StaleLabel{label, why})
		} else if a != b {
			decision := rules.Decision{A: a, B: b, Label: label.Label, Reason: label.Reason, ByJudge: label.By == ByJudge}
			r.Decisions[x.Number] = append(r.Decisions[x.Number], decision)
		}
	}
}

func sketchesOfDescriptions(x *index.Index) []string {
	return lists.Map(lists.Range(len(x.Entries)), func(s int) string { return sketchOfDescription(x, s) })
}

// successorOf returns the ID of the entry that a missing entry of label may have moved to, or "" if
// there is none. That is an entry with the same name, or with the same description and a similar
// body. side is 0 if label.Left is missing, and 1 if label.Right is. descriptions has, for each pool,
// the sketch of each entry's description.
func successorOf(pools []*index.Index, label Label, side int, descriptions [][]string) string {
	name := strings.TrimSuffix(path.Base(label.entries()[side]), ".md")
	var recorded []string
	if len(label.Sketches) == 2 {
		recorded = strings.Split(label.Sketches[side], "-")
	}
	for _, x := range pools {
		partner, hasPartner := x.WithID(label.entries()[1-side])
		for s := range x.Entries {
			e := &x.Entries[s]
			isPartner := hasPartner && (s == partner || x.AreNamesakes(s, partner) && e.FolderName != name)
			isAlike := len(recorded) > 1 && recorded[1] == descriptions[x.Number][s] && finding.AreAlike(recorded[0], sketchOfBody(x, s))
			if !isPartner && (e.FolderName == name || isAlike) {
				return e.ID
			}
		}
	}
	return ""
}

// LabelFor returns a label about entries a and b, with Left, Right and Sketches (fingerprints of their
// current text) set. The caller sets the field Label to duplicate, competing or distinct.
func LabelFor(x *index.Index, a, b int) Label {
	return Label{Left: x.Entries[a].ID, Right: x.Entries[b].ID, Sketches: []string{describe(x, a, b), describe(x, b, a)}}
}

const labelsVersion = 1

// Pair returns Left and Right as sorted, cleaned paths, with forward slashes and no trailing
// "/SKILL.md", so that two labels about the same entries give the same result.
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

// ErrPersonDecided is wrapped by the error that WithLabels returns if a label given by a model (a
// judge) would replace one given by a person.
var ErrPersonDecided = errors.New("a person has labelled this pair, and a judge does not overrule that")

// WithLabels returns data, the content of the labels file called name, with labels added. If the file
// already has a label for a pair, the new one replaces it, and inherits its reason if it has none. No
// two of labels may be about the same pair.
func WithLabels(name string, data []byte, labels ...Label) ([]byte, error) {
	stored, err := ParseLabels(name, data)
	if err != nil {
		return nil, err
	}
	earlier := map[[2]string]Label{}
	for _, label := range stored {
		earlier[label.Pair()] = label
	}
	// Each edit parses the whole file, so collect the labels of new pairs and add them in one edit.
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

// WithoutLabels returns data, the content of the labels file called name, with labels removed. If the
// file now gives one of those pairs a different decision, that label is kept.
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
		label, _ := labelIn(old) // The caller has already parsed data without an error.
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
			node.Style = yaml.DoubleQuotedStyle // In block style ("|+"), blank lines after it would join the value.
		}
		return node
	}
	item := &yaml.Node{Kind: yaml.MappingNode}
	for _, field := range [][2]string{{"left", label.Left}, {"right", label.Right}, {"label", label.Label}, {"reason", label.Reason}, {"by", label.By}} {
		if field[1] != "" {
			item.Content = append(item.Content, scalar(field[0]), scalar(field[1]))
		}
	}
	if len(label.Sketches) == 2 {
		item.Content = append(item.Content, scalar("saw"), &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: lists.Map(label.Sketches, scalar)})
	}
	return item
}
