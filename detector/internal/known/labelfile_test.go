package known_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/detector/internal/known"
)

func TestALabelIsAddedToAFileAsPeopleKeepIt(t *testing.T) {
	const added = "  - left: a\n    right: b\n    label: distinct\n"
	const folded = "-   left:  x # kept\n    right: y\n    label: duplicate\n    reason: >\n      One line,\n      folded.\n\n      # And text.\n"
	for name, c := range map[string]struct{ before, after string }{
		"only a version": {"version: 1", "version: 1\nlabels:\n" + added},
		"only a comment": {"# ours\n", "# ours\nlabels:\n" + added},
		"an empty list":  {"version: 1\nlabels: [] # none yet\n", "version: 1\nlabels: # none yet\n" + added},
		"CRLF":           {"version: 1\r\nlabels:\r\n", strings.ReplaceAll("version: 1\nlabels:\n"+added, "\n", "\r\n")},
		"another pair": {
			"version: 1\nlabels:\n  - {left: a, right: c, label: duplicate}\n",
			"version: 1\nlabels:\n  - {left: a, right: c, label: duplicate}\n" + added,
		},
		"no dash": {
			"version: 1\nlabels: {left: a, right: c, label: duplicate}\n", "version: 1\nlabels:\n  - {left: a, right: c, label: duplicate}\n" + added,
		},
		"folded text, comments and other spacing": {
			"labels:\n" + folded + "\n# the end\nversion: 1\n",
			"labels:\n" + folded + "-" + strings.ReplaceAll(added[3:], "\n  ", "\n") + "\n# the end\nversion: 1\n",
		},
		"between two others": {
			"labels:\n  - {left: x, right: y, label: distinct}\n  # mine\n  - {left: a, right: b, label: duplicate}\n\n  # theirs\n  - {left: x, right: z, label: distinct}\n",
			"labels:\n  - {left: x, right: y, label: distinct}\n  # mine\n" + added + "\n  # theirs\n  - {left: x, right: z, label: distinct}\n",
		},
		"old Mac line ends":     {"version: 1\rlabels:\r", "version: 1\nlabels:\n" + added},
		"a comment in brackets": {"labels: [ # ask first\n]\n", "# ask first\nlabels:\n" + added},
		"comments that stand apart": {
			"labels:\n  - left: a\n    right: b\n    label: duplicate\n    # one\n\n    # two\n", "labels:\n  # one\n  # two\n" + added,
		},
		"line separators in a reason": {
			"labels:\n  - {left: x, right: y, label: distinct, reason: '1\u2028    2\u2028    3'}\n  - {left: a, right: b, label: duplicate}\n",
			"labels:\n  - {left: x, right: y, label: distinct, reason: '1\u2028    2\u2028    3'}\n" + added,
		},
		"JSON": {`{"version": 1, "labels": []}`, "\"version\": 1\n\"labels\":\n" + added},
		"the same pair, spelt another way": {
			"version: 1\nlabels:\n  - left: b/SKILL.md # why\n    right: ./a\n    label: duplicate\n", "version: 1\nlabels:\n  # why\n" + added,
		},
	} {
		got, err := known.WithLabels("labels", []byte(c.before), known.Label{Left: "a", Right: "b", Label: "distinct"})
		if diff := cmp.Diff(c.after, string(got)); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestADamagedLabelsFileIsRefusedAtItsLine(t *testing.T) {
	const start = "version: 1\nlabels:\n  - {left: a, right: b, label: distinct}\n"
	for text, want := range map[string]string{
		start + "  - {left: b, right: a, label: duplicate}\n":           "labels:4: this pair is labelled distinct on line 3",
		start + "  - {left: a, right: c, label: distinct, saw: [x]}\n":  "labels:4: saw must have one sketch for each skill",
		start + "  - {left: a, right: c, label: distinct, reson: x}\n":  `labels:4: unknown key "reson"`,
		start + "\u00a0 - left: a\n    right: c\n    label: distinct\n": "labels:4: this line has a no-break space",
		"```yaml\n" + start + "```\n":                                   "labels:1: this line is a Markdown fence",
		"version: 2\nlabels: []\n":                                      "labels:1: version 2 is newer",
	} {
		if _, err := known.ParseLabels("labels", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestALabelIsStoredWithWhatItSawOrRefused(t *testing.T) {
	label := known.Label{Left: "a", Right: "b", Label: "distinct", Reason: "r", Sketches: []string{"00-11", "22-33"}}
	data, err := known.WithLabels("f", nil, label)
	if got, _ := known.ParseLabels("f", data); err != nil || len(got) != 1 || !slices.Equal(got[0].Sketches, label.Sketches) {
		t.Errorf("%s was stored: %v", data, err)
	}
	label.Label = "unsure"
	if _, err := known.WithLabels("f", nil, label); err == nil || err.Error() != label.Validate().Error() {
		t.Errorf("got %v", err)
	}
}

func TestAJudgeReplacesOnlyAJudge(t *testing.T) {
	judged := known.Label{Left: "a", Right: "b", Label: "distinct", By: known.ByJudge}
	for by, isKept := range map[string]bool{"judge": false, "''": true, "someone": true} {
		_, err := known.WithLabels("f", []byte("labels:\n  - {left: b, right: a, label: duplicate, by: "+by+"}\n"), judged)
		if errors.Is(err, known.ErrPersonDecided) != isKept || !isKept && err != nil {
			t.Errorf("over a label by %s: %v", by, err)
		}
	}
}
