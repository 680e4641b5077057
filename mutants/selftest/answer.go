package selftest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/detector"
)

type answerText struct{ strings.Builder }

func (t *answerText) linef(format string, arguments ...any) {
	t.WriteString(strings.TrimRight(fmt.Sprintf(format, arguments...), " ") + "\n")
}

// spaced joins the parts that are not empty.
func spaced(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func isReference(path string) bool { return strings.HasPrefix(path, referenceFolder+"/") }

func (t *answerText) report(report detector.Report, withReference bool) {
	for _, f := range report.Findings {
		if withReference || slices.ContainsFunc(f.Members, func(m detector.Member) bool { return !isReference(m.Path) }) {
			t.finding(f)
		}
	}
	for _, p := range report.Problems {
		t.linef("problem: %s %s:%d: %s %s", p.Level, p.Path, p.Line, p.Message, spaced(p.Target, p.Skippable))
	}
	for _, entry := range report.Stale {
		t.linef("stale entry: %s %s", entry.Rule, entry.Members[0].Path)
	}
	for _, waiver := range report.StaleWaivers {
		t.linef("stale waiver: %s %v", waiver.Rule, waiver.Members)
	}
	for _, label := range report.StaleLabels {
		t.linef("stale label: line %d: %s", label.Line, label.Why)
	}
	for _, newcomer := range report.Newcomers {
		t.linef("newcomer: %s %s", newcomer.Path, newcomer.Outcome)
		for _, near := range newcomer.Nearest {
			t.linef("  %.2f %s", near.Likelihood, near.Path)
		}
	}
	c := report.Coverage
	if c.Unfollowed+report.OldProblems > 0 || c.InOneFolder {
		t.linef("unfollowed %d, old problems %d, in one folder %t", c.Unfollowed, report.OldProblems, c.InOneFolder)
	}
	t.linef("%s: %d skills, %d judged pairs, %d scenarios, %d known, %d waived", report.Outcome, c.Skills, c.Judged, c.Scenarios, report.Known, report.Waived)
}

func (t *answerText) finding(f detector.Finding) {
	t.linef("%s %s %.2f: %s", f.Level, f.Rule, f.Score, f.Message)
	if len(f.Members) > 2 {
		t.linef("  between %v", f.Between())
	}
	for _, m := range f.Members[:min(len(f.Members), 6)] {
		parts := append([]string{fmt.Sprintf("%s:%d", m.Path, m.Line), m.SeenAt}, m.Tags...)
		if m.EndLine > 0 {
			parts[0] += fmt.Sprint("-", m.EndLine)
		}
		if m.New {
			parts = append(parts, "new")
		}
		if m.Edited {
			parts = append(parts, "edited")
		}
		if m.IsScenario {
			parts = append(parts, fmt.Sprint(m.Spans))
		}
		t.linef("  at %s", spaced(parts...))
	}
	if len(f.Evidence) > 0 {
		t.linef("  by %s", strings.Join(f.Evidence, "; "))
	}
	if f.Fix != f.Rule.Fix() {
		t.linef("  fix %.40s", f.Fix)
	}
}

// identities is what other tools know a finding by, and what a page highlights of it.
func (t *answerText) identities(report detector.Report) {
	for _, f := range report.Findings {
		parts := []string{string(f.Rule), f.ID, f.IDWith(path.Dir), f.SameFiles(), f.Members[0].Description}
		for _, evidence := range f.Typed() {
			parts = append(parts, evidence.Spelling)
		}
		t.linef("%s", spaced(parts...))
	}
}

func (t *answerText) closeness(index *detector.Index, folders []string) error {
	var pairs [][2]string
	for pair := range slices.Chunk(folders, 2) {
		pairs = append(pairs, [2]string(pair))
	}
	assessments, err := index.Assess(pairs)
	if err != nil {
		return err
	}
	for i, a := range assessments {
		t.linef("%s %s: likelihood %.2f, wording %.3f, own text %.2f, common %.2f, moved %.2f, description %.2f, template %t, declared %t",
			pairs[i][0], pairs[i][1], a.Likelihood, a.Wording, a.OwnText, a.CommonText, a.MovedText, a.Description, a.FromTemplate, a.Declared)
	}
	return nil
}

func (t *answerText) pairs(index *detector.Index) {
	for _, p := range index.Scored(0) {
		t.linef("%s %s %.2f %s, %d distinctive, ending in %s", p.LeftPath, p.RightPath, p.Containment, p.Class, p.Distinctive, p.Shared[len(p.Shared)-3:])
	}
	t.judged(index.Judged())
}

func (t *answerText) judged(pairs []detector.Pair) {
	for _, p := range pairs {
		t.linef("judged: %s %s, declared %t, siblings %t, doubtful %t", p.Left, p.Right, p.Declared, p.Siblings, p.Doubtful)
	}
}

func (t *answerText) actions(index *detector.Index, name string) error {
	actions, err := index.Signature(name)
	for _, seen := range actions {
		notes := strings.Fields(strings.ReplaceAll(seen.Subcommands, " \n", ", "))
		if seen.SetUp {
			notes = append(notes, "(set-up)")
		}
		t.linef("%s:%d %s %s", path.Base(seen.Path), seen.Line, seen.Action, strings.Join(notes, " "))
	}
	return err
}

func (t *answerText) explanation(index *detector.Index, left, right string) error {
	e, err := index.Explain(left, right)
	if err != nil {
		return err
	}
	t.linef("text %.2f: %s", e.SharedText, e.TextVerdict)
	t.linef("actions %d shared, %d distinctive: %s", len(e.Shared), e.Distinctive, e.ActionVerdict)
	t.linef("likelihood %.2f: %s", e.Likelihood, e.WordingVerdict)
	for _, reason := range e.Reasons {
		if reason.Value != 0 {
			t.linef("  %s %.2f", reason.Feature, reason.Value)
		}
	}
	return nil
}

func (t *answerText) cards(index *detector.Index) {
	cards, _ := index.Review(index.Report(), 0)
	for _, card := range cards {
		if !isReference(card.Left) || !isReference(card.Right) {
			t.linef("%.2f %s %s %q", card.Likelihood, card.Left, card.Right, card.Skills[0].Headings)
		}
	}
}

func (t *answerText) groups(index *detector.Index) {
	for _, group := range index.Cleanup(index.Report(), func(string) int64 { return 0 }) {
		t.linef("keep %s: %s", group.Keep, group.Why)
		for _, drop := range group.Drop {
			t.linef("  drop %s, %s %.2f, named by %v, with %d things of its own", drop.Path, drop.Rule, drop.Sureness, drop.NamedBy, len(drop.OnlyHere))
		}
	}
}
