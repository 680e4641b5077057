package cli

import (
	"errors"
	"fmt"
	"regexp"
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
	unused:    []string{"allow-empty"},
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.installedFlag(flags)
		s.thresholdFlags(flags)
		s.outcomeFlags(flags)
		s.scopeFlag(flags)
		s.labelsFlag(flags)
		whole := flags.Bool("diff", false, "show the whole diff, however long, and however little text is shared")
		return func(arguments []string) (Status, error) {
			if len(arguments) < 2 {
				return 0, errors.New("explain needs two skills, each by name or path, or two scenarios as FILE:LINE")
			}
			if err := s.openWithLabels(arguments[2:]); err != nil {
				return 0, err
			}
			if scenarioPlace.MatchString(arguments[0]) || scenarioPlace.MatchString(arguments[1]) {
				return s.explainScenarios(arguments[:2])
			}
			return s.explainSkills(arguments[0], arguments[1], *whole)
		}
	},
}

// leastSharedForDiff is the share of common text below which explain hides the diff, since it would
// only repeat both files.
const leastSharedForDiff = 0.2

func (s *session) explainSkills(left, right string, whole bool) (Status, error) {
	index, err := s.indexWith(left, right)
	if err != nil {
		return 0, err
	}
	explanation, err := index.Explain(left, right)
	result := s.warnOfUnjudged(index)
	if err != nil {
		return 0, err
	}
	diff, areCompared := diffOf(index, explanation.LeftPath, explanation.RightPath, whole)
	isShown := whole || explanation.SharedText >= leastSharedForDiff || !areCompared
	if !isShown {
		diff = ""
	}
	return result, s.emit(struct {
		Schema int `json:"schema"`
		detector.Explanation
		Diff string `json:"diff,omitempty"`
	}{render.Schema, explanation, diff}, func() {
		s.out.Explanation(explanation)
		if isShown {
			s.out.Diff(diff)
		} else {
			s.out.Linef("They share little text; --diff shows what differs all the same.")
		}
	})
}

// diffOf returns the diff of two entries of the index, given by path. areCompared is false if
// either is too short for its text to be compared.
func diffOf(index *detector.Index, left, right string, whole bool) (diff string, areCompared bool) {
	a, isLeftCompared, _ := index.Entry(left)
	b, isRightCompared, _ := index.Entry(right)
	return render.DiffEntries(a, b, whole), isLeftCompared && isRightCompared
}

var scenarioPlace = regexp.MustCompile(`^(.*\.feature)(?::(\d{1,9}))?$`)

func (s *session) explainScenarios(arguments []string) (Status, error) {
	var places [2]detector.Member
	for i, argument := range arguments {
		match := scenarioPlace.FindStringSubmatch(argument)
		if match == nil || match[2] == "" {
			return 0, fmt.Errorf("give a scenario as FILE.feature:LINE, not %s", argument)
		}
		places[i].Path = s.inRoots(match[1])
		places[i].Line, _ = strconv.Atoi(match[2])
		if !s.demo {
			// The file may be outside PATH, so add it as a root. A file inside PATH is still listed
			// only once.
			roots, err := s.roots(match[1:2])
			if err != nil {
				return 0, err
			}
			s.input.Roots = append(s.input.Roots, roots...)
		}
	}
	members, findings, err := s.gate.ExplainScenarios(s.ctx, s.input, places)
	if err != nil {
		return 0, err
	}
	diff, err := render.DiffScenarios(members, s.source)
	return statusPassed, errors.Join(err, s.emit(struct {
		Schema    int                `json:"schema"`
		Scenarios [2]detector.Member `json:"scenarios"`
		Findings  []detector.Finding `json:"findings"`
		Diff      string             `json:"diff"`
	}{render.Schema, members, findings, diff}, func() { s.out.ScenarioExplanation(members, findings, diff) }))
}
