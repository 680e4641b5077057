package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
)

var dataFormats = []string{"text", "json", "toon"}

const skillFile = "SKILL.md"

var actionsCommand = command{
	name:      "actions",
	arguments: "[PATH]",
	summary:   "Rank pairs of skills by what they do.",
	example:   "overlap actions --demo --top 5",
	formats:   dataFormats,
	unused:    []string{"min-likelihood"},
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.thresholdFlags(flags)
		s.outcomeFlags(flags)
		s.labelsFlag(flags)
		top := countFlag(flags, "top", 15, "pairs to show as text; 0 is all")
		queue := countFlag(flags, "queue", 5, "pairs to suggest reading, of those that actions cannot judge")
		show := flags.String("show", "", "print the actions of the skill with this `NAME` or path")
		harness := harnessFlags(flags)
		return func(paths []string) (Status, error) {
			if err := s.openWithLabels(paths); err != nil {
				return 0, err
			}
			if harness.isAskedFor(flags) {
				return s.selfTest(harness)
			}
			index, err := s.gate.Index(s.ctx, s.input)
			if err != nil {
				return 0, err
			}
			if flags.Changed("show") {
				return s.showSignature(index, *show)
			}
			return s.rankActions(index, *top, *queue)
		}
	},
}

func (s *session) rankActions(index *detector.Index, top, queue int) (Status, error) {
	report := s.presented(index.ActionReport(), top)
	if s.format != "text" {
		top = 0
	}
	document := struct {
		render.Document
		Scored []detector.ScoredPair `json:"scored"`
		Queue  []detector.QueuedPair `json:"queue"`
	}{report.Document(), index.Scored(top), index.Queue(queue)}
	result, empty := s.conclude(report.Report, skillFile)
	return result, errors.Join(empty, s.emit(document, func() {
		s.out.Scored(document.Scored, document.Queue)
		s.out.Text(report)
	}))
}

func (s *session) showSignature(index *detector.Index, name string) (Status, error) {
	actions, err := index.Signature(name)
	result := s.warnOfUnjudged(index)
	if err != nil {
		return 0, err
	}
	return result, s.emit(struct {
		Schema  int               `json:"schema"`
		Name    string            `json:"name"`
		Actions []action.Sighting `json:"actions"`
	}{render.Schema, name, actions}, func() { s.out.Signature(name, actions) })
}

// warnOfUnjudged prints the files that could not be judged to stderr, and returns statusBadInput if
// there are any. It is for commands whose own output does not list problems.
func (s *session) warnOfUnjudged(index *detector.Index) Status {
	unjudged := slices.DeleteFunc(index.Problems(), func(p corpus.Problem) bool { return p.Level != corpus.Error })
	if len(unjudged) == 0 {
		return statusPassed
	}
	s.log.Problems(unjudged, 0)
	return statusBadInput
}

var proseCommand = command{
	name:      "prose",
	arguments: "[PATH]",
	summary:   "Rank pairs of skills by what they say.",
	example:   "overlap prose --demo --weighting distinctive --threshold 0.3",
	formats:   dataFormats,
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		query := detector.ProseQuery{Threshold: 0.5}
		flags.Var(share{&query.Threshold}, "threshold", "list every pair at or above this cosine")
		flags.StringVar((*string)(&query.Weighting), "weighting", string(detector.RawWeights), "`KIND` of weights: raw token counts, or distinctive")
		flags.Var(count{&query.Top, 0, maxCount}, "top", "pairs to list; 0 is all")
		root := flags.String("skills-root", "", "another way to give `PATH`")
		return func(paths []string) (Status, error) {
			if err := s.open(withPathFlag(paths, *root)); err != nil {
				return 0, err
			}
			report, err := s.gate.Prose(s.ctx, s.input, query)
			if err != nil {
				return 0, err
			}
			result, empty := s.conclude(report.Report, skillFile)
			document := render.ProseDocument{
				Schema: render.Schema, SkillsRoot: cmp.Or(strings.Join(s.paths, ","), "."), Threshold: query.Threshold,
				Problems: report.Problems, Candidates: report.Pairs,
			}
			return result, errors.Join(empty, s.emit(document, func() {
				s.out.Problems(report.Problems, 10)
				s.out.Prose(report, query)
			}))
		}
	},
}
