package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

// An asking holds one question from a fixture (a test catalog with the answers expected for it), and
// the text of the answer as it is built.
type asking struct {
	*catalog
	answerText
	about []string // the question's arguments
}

// answer returns the gate's answer, as text, to question, which is the words after "want" in a
// fixture's section. If the gate returns an error for the question, the answer ends with "refused: "
// and that error, so that a fixture can expect it.
func (c *catalog) answer(ctx context.Context, question []string) (string, error) {
	if c.index == nil {
		if err := c.open(ctx); err != nil {
			return "", err
		}
	}
	a, index := asking{catalog: c, about: question[1:]}, c.index
	var err error
	switch question[0] {
	case "findings": // a line for each finding, then the outcome; the argument "similar" adds that rule's notes
		a.summary(index.Report(), slices.Contains(a.about, "similar"))
	case "findings-then-baseline": // like "findings", and also saves the findings as the baseline
		report := index.Report()
		a.summary(report, false)
		c.files[baselineName] = &fstest.MapFile{Data: report.Baseline().Encode()}
	case "leads": // like "findings", but only the notes about possible duplicates
		report := index.Report()
		report.Findings = lists.Filter(report.Findings, func(f detector.Finding) bool { return f.IsLead })
		a.summary(report, false)
	case "roles": // each entry's name, scope (such as its plugin) and role (such as mirror)
		a.roles()
	case "counts": // how many pairs were compared by their actions, and why the rest were not
		a.counts(index.Report().Coverage)
	case "band": // calibrate's status and, if it is OK, the max-overlap that it recommends
		a.band(calibrate.Advise(index))
	case "queue": // the pairs with too little code to compare whose left skill is the argument
		a.queue(index, a.about[0])
	case "route":
		err = a.route(ctx)
	case "look-up":
		err = a.lookUp(ctx)
	case "report": // every finding in full, with its evidence
		a.withReference = slices.Contains(a.about, "whole")
		a.withNearest = slices.Contains(a.about, "nearest")
		a.report(index.Report())
	case "action-report": // like "report", but only for the rules subsumed and undeclared
		a.report(index.ActionReport())
	case "identities": // each finding's IDs, by file and by folder, and the text to highlight in HTML
		a.identities(index.Report())
	case "baseline": // the baseline that would be written
		a.Write(index.Report().Baseline().Encode())
	case "actions": // one skill's actions
		err = a.actions(index, a.about[0])
	case "pairs": // the pairs that share several actions, then those that share enough to be judged
		a.pairs(index)
	case "descriptions": // each entry's description as parsed
		a.descriptions()
	case "hand-offs": // for each skill, the other skills that it mentions by name
		a.handOffs()
	case "cosines": // similarly worded pairs; the arguments are "raw" or "distinctive", and a minimum cosine
		err = a.cosines(ctx)
	case "closeness": // the similarity measures of each given pair of skills
		err = a.closeness(index, a.about)
	case "explain": // what explain says about two skills
		err = a.explanation(index, a.about[0], a.about[1])
	case "label": // the label that would be recorded for two skills
		err = a.label()
	case "trial":
		err = a.trial(ctx)
	case "scenario-pairs": // the pairs that "overlap scenarios" lists, then the outcome
		err = a.scenarioPairs(ctx)
	case "explain-scenarios":
		err = a.scenarios(ctx)
	case "refusals":
		a.refusals()
	case "review": // the pairs that "overlap review" shows for a finding, with the left skill's headings
		a.cards(index)
	case "cleanup": // the entries that "overlap cleanup" would keep and drop
		a.groups(index)
	default:
		return "", fmt.Errorf("no such question: %s", question[0])
	}
	if errors.Is(err, ErrSkipped) {
		return "", err
	} else if err != nil {
		a.linef("refused: %v", err)
	}
	return a.String(), ctx.Err()
}

func (a *asking) descriptions() {
	for _, files := range a.index.Skills() {
		skill, _ := a.gate.Stages.ReadEntry(files)
		a.linef("%s: %q", skill.Name, skill.Description)
	}
}

func (a *asking) roles() {
	outlines := detector.Runs{{Index: a.index}}.Outlines()
	for _, main := range slices.Sorted(maps.Keys(outlines)) {
		o := outlines[main]
		a.linef("%s: %s, in %s, %s", corpus.IDOf(main), o.Name, cmp.Or(o.Scope, "no scope"), o.Role)
	}
}

func (a *asking) handOffs() {
	for s, skill := range a.index.Skills() {
		if names := a.index.HandOffs(s); len(names) > 0 {
			a.linef("%s: %s", skill.Name, strings.Join(names, " "))
		}
	}
}

func (a *asking) cosines(ctx context.Context) error {
	threshold, _ := strconv.ParseFloat(a.about[1], 64) // A malformed number is 0, which shows in the answer.
	report, err := a.gate.Prose(ctx, a.input, detector.ProseQuery{Weighting: detector.Weighting(a.about[0]), Threshold: threshold})
	for _, pair := range report.Pairs {
		a.linef("%s %s %.3f", pair.A, pair.B, pair.Similarity)
	}
	return err
}

func (a *asking) label() error {
	label, err := a.index.NewLabel(detector.Label{Left: a.about[0], Right: a.about[1]})
	if err == nil {
		a.linef("%s %s %v", label.Left, label.Right, label.Sketches)
	}
	return err
}

// trial judges the new skill that the question names against only its nearest neighbours, as
// calibrate does. The skill is taken from the fixture's stock/ folder or, if it is not there, from
// the sample new skills that come with the built-in catalog.
func (a *asking) trial(ctx context.Context) error {
	root := sample.Newcomer(a.about[0])
	if files := a.tree("stock/" + a.about[0]); len(files) > 0 {
		root = corpus.Root{FS: files, Dir: a.about[0]}
	}
	findings, err := a.index.Judge(ctx, root)
	if err != nil {
		return err
	}
	a.findings(findings)
	pairs, err := a.index.Pairs(ctx, root)
	a.judged(pairs)
	return err
}

func (a *asking) scenarioPairs(ctx context.Context) error {
	report, err := a.gate.Scenarios(ctx, a.input)
	for _, pair := range report.Pairs {
		a.linef("%s %s %s %s", pair.Severity, pair.Kind, pair.Locations[0], pair.Locations[1])
	}
	a.linef("%s: %d skills, %d features, %d problems", report.Outcome, report.Coverage.Skills, report.Coverage.Features, len(report.Problems))
	return err
}

// scenarios compares two scenarios, each given as PATH:LINE.
func (a *asking) scenarios(ctx context.Context) error {
	var places [2]detector.Member
	for i, place := range a.about {
		name, line, _ := strings.Cut(place, ":")
		places[i].Path = name
		places[i].Line, _ = strconv.Atoi(line) // A malformed number is 0, which shows in the answer.
	}
	members, findings, err := a.gate.ExplainScenarios(ctx, a.input, places)
	if err != nil {
		return err
	}
	a.linef("%s and %s", members[0].Name, members[1].Name)
	for _, f := range findings {
		a.linef("  %s: %s", f.Rule, f.Message)
	}
	return nil
}

// refusals parses each file in the fixture's stock/ folder, and lists its parse error or says that
// it was read. Files in stock/settings are parsed as settings, those in stock/labels as labels, and
// the rest as baselines.
func (a *asking) refusals() {
	for _, name := range slices.Sorted(maps.Keys(a.tree("stock"))) {
		var err error
		switch data := a.tree("stock")[name].Data; path.Dir(name) {
		case "settings":
			_, err = detector.ParseSettings(name, data)
		case "labels":
			_, err = detector.ParseLabels(name, data)
		default:
			_, err = detector.ParseBaseline(name, data)
		}
		if err == nil {
			a.linef("%s is read", name)
		} else {
			a.linef("%.140v", err)
		}
	}
}

// route lists the entries that an agent might pick for a user's request. The request is the words
// after "want route" in the fixture.
func (a *asking) route(ctx context.Context) error {
	router, err := a.gate.Router(ctx, a.input)
	if err != nil {
		return err
	}
	matches, _ := router.Route(strings.Join(a.about, " "), 0)
	for _, match := range matches {
		a.linef("%s", match.Name)
	}
	return nil
}

// lookUp writes the fixture's catalog to an index file, and lists the findings from checking the
// candidates (the skills under new/) against that file.
func (a *asking) lookUp(ctx context.Context) error {
	file, err := a.temporaryPath("index")
	if err != nil {
		return err
	}
	if _, err := a.gate.Store(ctx, file, a.input); err != nil {
		return err
	}
	report, err := a.gate.LookUp(ctx, file, a.input)
	a.summary(report, false)
	return err
}
