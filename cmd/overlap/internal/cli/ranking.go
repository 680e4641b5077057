package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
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
	shared:    []flagGroup{catalogFlags, thresholdFlags, outcomeFlags, labelsFlag, harnessFlags},
	unused:    []string{"min-likelihood"},
	declare: func(flags *pflag.FlagSet) runner {
		top := countFlag(flags, "top", 15, "pairs to show as text; 0 is all")
		queue := countFlag(flags, "queue", 5, "pairs to suggest reading, of those that actions cannot judge")
		show := flags.String("show", "", "print the actions of the skill with this `NAME` or path")
		return func(s session, paths []string) (Status, error) {
			switch w, err := s.open(paths); {
			case err != nil:
				return 0, err
			case s.testsTheGate():
				return w.runSelfTest()
			case flags.Changed("show"):
				return w.showSignature(*show)
			default:
				return w.rankActions(*top, *queue)
			}
		}
	},
}

func (w *workspace) rankActions(top, queue int) (Status, error) {
	index, err := w.gate.Index(w.ctx, w.input)
	if err != nil {
		return 0, err
	}
	report := w.presented(index.ActionReport(), top)
	if w.format != "text" {
		top = 0
	}
	document := struct {
		render.Document
		Scored []detector.ScoredPair `json:"scored"`
		Queue  []detector.QueuedPair `json:"queue"`
	}{report.Document(), index.Scored(top), index.Queue(queue)}
	result, empty := w.conclude(report.Report, skillFile)
	return result, errors.Join(empty, w.emit(document, func() {
		w.out.Scored(document.Scored, document.Queue)
		w.out.Text(report)
	}))
}

func (w *workspace) showSignature(name string) (Status, error) {
	index, result, err := w.index()
	if err != nil {
		return 0, err
	}
	actions, err := index.Signature(name)
	if err != nil {
		return 0, err
	}
	return result, w.emit(struct {
		Name    string            `json:"name"`
		Actions []action.Sighting `json:"actions"`
	}{name, actions}, func() { w.out.Signature(name, actions) })
}

// warnOfUnjudged prints to stderr the problems of level error, which mean that a file could not be
// checked, and returns statusBadInput if there are any. top limits how many are printed; 0 means no
// limit.
func (w *workspace) warnOfUnjudged(problems []corpus.Problem, top int) Status {
	unjudged := lists.Filter(problems, corpus.Problem.IsError)
	if unjudged == nil {
		return statusPassed
	}
	w.log.Problems(unjudged, top)
	return statusBadInput
}

var proseCommand = command{
	name:      "prose",
	arguments: "[PATH]",
	summary:   "Rank pairs of skills by what they say.",
	example:   "overlap prose --demo --weighting distinctive --threshold 0.3",
	formats:   dataFormats,
	shared:    []flagGroup{catalogFlags},
	declare: func(flags *pflag.FlagSet) runner {
		query := detector.ProseQuery{Threshold: 0.5}
		flags.Var(share{&query.Threshold}, "threshold", "list every pair at or above this cosine")
		flags.StringVar((*string)(&query.Weighting), "weighting", string(detector.RawWeights), "`KIND` of weights: raw token counts, or distinctive")
		flags.Var(count{&query.Top, 0, maxCount}, "top", "pairs to list; 0 is all")
		root := flags.String("skills-root", "", "another way to give `PATH`")
		return func(s session, paths []string) (Status, error) {
			w, err := s.open(withPathFlag(paths, *root))
			if err != nil {
				return 0, err
			}
			report, err := w.gate.Prose(w.ctx, w.input, query)
			if err != nil {
				return 0, err
			}
			result, empty := w.conclude(report.Report, skillFile)
			document := render.ProseDocument{
				SkillsRoot: cmp.Or(strings.Join(w.paths, ","), "."), Threshold: query.Threshold, Problems: report.Problems, Candidates: report.Pairs,
			}
			return result, errors.Join(empty, w.emit(document, func() {
				w.out.Problems(report.Problems, 10)
				w.out.Prose(report, query)
			}))
		}
	},
}
