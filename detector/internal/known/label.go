package known

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Label is a decision about two skills, made once and committed.
type Label struct {
	// Left and Right are the folders of two skills, or the files of other entries. In a labels file
	// they are relative to that file. The gate needs them as they appear in reports.
	Left   string `json:"left"`
	Right  string `json:"right"`
	Label  string `json:"label"` // duplicate, competing or distinct
	Reason string `json:"reason,omitempty"`
	By     string `json:"by,omitempty"`
	// Sketches describes each skill as it was when labelled, so that the label can expire. It is empty
	// if the label was written by hand.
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

// describe summarises entry s for a label about s and other. The result has four parts joined by hyphens:
// sketches of the body and of the description, the percentage of text shared with other, and the
// number of shared actions.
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

// hasChangedMuch reports whether half of the body, or nearly all of the description, has been
// rewritten. Descriptions get more leeway because one added sentence is a large part of one.
// recorded and now are the parts of two results of describe.
func hasChangedMuch(recorded, now []string) bool {
	const leastOfDescription = 3 // out of the 16 bytes of a sketch
	return len(recorded) < 2 || !finding.AreAlike(recorded[0], now[0]) || finding.Agreed(recorded[1], now[1]) < leastOfDescription
}

// haveGrownAlike reports whether two skills share much more text or many more actions than when
// they were labelled. A long skill can absorb a short one without changing much itself.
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

// A Resolution sorts labels by whether they still apply to an index.
type Resolution struct {
	Decisions []rules.Decision
	Stale     []StaleLabel
	Done      []Label // duplicates of which one has been dropped, as they advised
}

// Resolve matches labels to the entries of x. A label is ignored if one of its entries exists but
// is not in x, because it is outside PATH or in another pool.
func Resolve(x *index.Index, labels []Label, isGone func(id string) bool) (r Resolution) {
	descriptions := sync.OnceValue(func() []string {
		return lists.Map(lists.Range(len(x.Entries)), func(s int) string { return sketchOfDescription(x, s) })
	})
	for _, label := range labels {
		var skills []int
		why, gone, goneSide := "", 0, 0
		for side, folder := range label.entries() {
			s, exists := x.WithID(folder)
			switch {
			case !exists && x.Pool == 0 && isGone(folder):
				why, gone, goneSide = folder+" is gone", gone+1, side
			case exists:
				skills = append(skills, s)
			}
		}
		if !x.Owns(skills...) {
			continue
		}
		if len(skills) == 2 {
			why = whyLapsed(x, label, skills)
		}
		isDropped := gone == 1 && label.Label == rules.Duplicate
		if isDropped {
			if s, hasMoved := successorOf(x, label, goneSide, skills, descriptions()); hasMoved {
				why, isDropped = why+", and may have moved to "+x.Entries[s].ID, false
			}
		}
		switch {
		case isDropped:
			r.Done = append(r.Done, label)
		case why != "":
			r.Stale = append(r.Stale, StaleLabel{label, why})
		case len(skills) == 2 && skills[0] != skills[1]:
			r.Decisions = append(r.Decisions, rules.Decision{
				A: skills[0], B: skills[1], Label: label.Label, Reason: label.Reason, ByJudge: label.By == ByJudge,
			})
		}
	}
	return r
}

// successorOf checks whether the missing entry of a label has only moved. side says which entry is
// missing, and left holds the remaining one. It looks for another entry with the same name, or with
// the same description and a similar body.
func successorOf(x *index.Index, label Label, side int, left []int, descriptions []string) (s int, exists bool) {
	name := strings.TrimSuffix(path.Base(label.entries()[side]), ".md")
	var recorded []string
	if len(label.Sketches) == 2 {
		recorded = strings.Split(label.Sketches[side], "-")
	}
	for s := range x.Entries {
		if len(left) > 0 && x.AreNamesakes(s, left[0]) && x.Entries[s].FolderName != name || slices.Contains(left, s) {
			continue
		}
		if x.Entries[s].FolderName == name || len(recorded) > 1 && recorded[1] == descriptions[s] && finding.AreAlike(recorded[0], sketchOfBody(x, s)) {
			return s, true
		}
	}
	return 0, false
}

// LabelFor starts a label about two entries.
func LabelFor(x *index.Index, a, b int) Label {
	return Label{Left: x.Entries[a].ID, Right: x.Entries[b].ID, Sketches: []string{describe(x, a, b), describe(x, b, a)}}
}
