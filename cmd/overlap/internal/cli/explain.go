package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/detector"
)

var explainCommand = command{
	name:      "explain",
	arguments: "A B [PATH]",
	summary:   "Show what two skills, or two scenarios as FILE:LINE, share and how they differ.",
	example:   "overlap explain --demo pg-backup pg-restore",
	formats:   dataFormats,
	shared:    []flagGroup{catalogFlags, installedFlag, thresholdFlags, outcomeFlags, scopeFlag, labelsFlag},
	unused:    []string{"allow-empty"},
	declare: func(flags *pflag.FlagSet) runner {
		whole := flags.Bool("diff", false, "show the whole diff, however long, and however little text is shared")
		return func(s session, arguments []string) (Status, error) {
			if len(arguments) < 2 {
				return 0, errors.New("explain needs two skills, each by name or path, or two scenarios as FILE:LINE")
			}
			switch w, err := s.open(arguments[2:]); {
			case err != nil:
				return 0, err
			case slices.ContainsFunc(arguments[:2], scenarioPlace.MatchString):
				return w.explainScenarios(arguments[:2])
			default:
				return w.explainSkills(arguments[0], arguments[1], *whole)
			}
		}
	},
}

// leastSharedForDiff is the fraction of their text that two skills must share for explain to show
// their diff by default. Below that, the diff would only repeat both files.
const leastSharedForDiff = 0.2

func (w *workspace) explainSkills(left, right string, whole bool) (Status, error) {
	index, err := w.indexWith(left, right)
	if err != nil {
		return 0, err
	}
	explanation, err := index.Explain(left, right)
	result := w.warnOfUnjudged(index.Problems(), 0)
	if err != nil {
		return 0, err
	}
	diff, areCompared := diffOf(index, explanation.LeftPath, explanation.RightPath, whole)
	isShown := whole || explanation.SharedText >= leastSharedForDiff || !areCompared
	if !isShown {
		diff = ""
	}
	return result, w.emit(struct {
		detector.Explanation
		Diff string `json:"diff,omitempty"`
	}{explanation, diff}, func() {
		w.out.Explanation(explanation)
		if isShown {
			w.out.Diff(diff)
		} else {
			w.out.Linef("They share little text; --diff shows what differs all the same.")
		}
	})
}

// diffOf returns a unified diff of the entries at the paths left and right. Unless whole is true,
// long diffs of bundled files are truncated. areCompared is false if either entry is not checked for
// copied text, for example because it is too short.
func diffOf(index *detector.Index, left, right string, whole bool) (diff string, areCompared bool) {
	a, isLeftCompared, _ := index.Entry(left)
	b, isRightCompared, _ := index.Entry(right)
	return render.DiffEntries(a, b, whole), isLeftCompared && isRightCompared
}

var scenarioPlace = regexp.MustCompile(`^(.*\.feature)(?::(\d{1,9}))?$`)

func (w *workspace) explainScenarios(arguments []string) (Status, error) {
	var places [2]detector.Member
	for i, argument := range arguments {
		match := scenarioPlace.FindStringSubmatch(argument)
		if match == nil || match[2] == "" {
			return 0, fmt.Errorf("give a scenario as FILE.feature:LINE, not %s", argument)
		}
		places[i].Path = w.inRoots(match[1])
		places[i].Line, _ = strconv.Atoi(match[2])
		if !w.demo {
			// The feature file may be outside PATH, so add it to the paths to read. If it is inside
			// PATH, it is still read only once.
			roots, err := w.roots(match[1:2])
			if err != nil {
				return 0, err
			}
			w.input.Roots = append(w.input.Roots, roots...)
		}
	}
	members, findings, err := w.gate.ExplainScenarios(w.ctx, w.input, places)
	if err != nil {
		return 0, err
	}
	diff, err := render.DiffScenarios(members, w.source)
	return statusPassed, errors.Join(err, w.emit(struct {
		Scenarios [2]detector.Member `json:"scenarios"`
		Findings  []detector.Finding `json:"findings"`
		Diff      string             `json:"diff"`
	}{members, findings, diff}, func() { w.out.ScenarioExplanation(members, findings, diff) }))
}
