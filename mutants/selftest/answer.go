package selftest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

type answerText struct {
	strings.Builder
	// withReference keeps the findings whose members are all in the built-in reference catalog, which
	// a fixture (a self-test case) can load beside its own files.
	withReference bool
	// withNearest lists the entries most similar to each new entry. The fixture must then have a "set
	// likelihood" section, so that their order does not depend on the fitted model.
	withNearest bool
}

func (t *answerText) linef(format string, arguments ...any) {
	t.WriteString(strings.TrimRight(fmt.Sprintf(format, arguments...), " ") + "\n")
}

// spaced joins the parts that are not empty.
func spaced(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func isReference(path string) bool { return strings.HasPrefix(path, backgroundFolder+"/") }

// byLikelihood is the rule whose score is a likelihood, estimated by a fitted model. The text that
// fixtures compare leaves out that score, and any order that depends on it, so that refitting the
// model does not change the expected answers.
const byLikelihood detector.Rule = "same-job"

// findings writes each finding in full, in the order given, except that same-job findings are sorted
// by message. It omits findings of the rule "similar". Unless t.withReference is set, it also omits
// those whose members are all in the built-in reference catalog.
func (t *answerText) findings(findings []detector.Finding) {
	isOwn := func(m detector.Member) bool { return !isReference(m.Path) }
	findings = lists.Filter(findings, func(f detector.Finding) bool {
		return f.Rule != detector.Similar && (t.withReference || slices.ContainsFunc(f.Members, isOwn))
	})
	for start := range findings {
		end := start
		for end < len(findings) && findings[end].Rule == byLikelihood {
			end++
		}
		slices.SortFunc(findings[start:end], func(a, b detector.Finding) int { return strings.Compare(a.Message, b.Message) })
		t.finding(findings[start])
	}
}

func (t *answerText) report(report detector.Report) {
	t.findings(report.Findings)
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
		for i := 0; i < len(newcomer.Nearest) && t.withNearest; i++ {
			t.linef("  near %s", newcomer.Nearest[i].Path)
		}
	}
	c := report.Coverage
	if c.Unfollowed+report.OldProblems > 0 || c.InOneFolder {
		t.linef("unfollowed %d, old problems %d, in one folder %t", c.Unfollowed, report.OldProblems, c.InOneFolder)
	}
	t.linef("%s: %d skills, %d judged pairs, %d scenarios, %d known, %d waived",
		report.Outcome, c.Skills, c.Judged, c.Scenarios, report.Known, report.Waived)
}

func (t *answerText) finding(f detector.Finding) {
	if f.Rule == byLikelihood {
		t.linef("%s %s: %s", f.Level, f.Rule, f.Message)
	} else {
		t.linef("%s %s %.2f: %s", f.Level, f.Rule, f.Score, f.Message)
	}
	if len(f.Members) > 2 {
		t.linef("  between %v", f.Compared())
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
		t.linef("  by %s", strings.Join(f.Texts(), "; "))
	}
	if f.Fix != detector.Define(f.Rule).Fix {
		t.linef("  fix %.40s", f.Fix)
	}
}

// identities writes the IDs by which other tools track each finding, and the text of its evidence
// that the HTML report highlights.
func (t *answerText) identities(report detector.Report) {
	for _, f := range slices.DeleteFunc(report.Findings, func(f detector.Finding) bool { return f.Rule == detector.Similar }) {
		parts := []string{string(f.Rule), f.ID, f.IDWith(path.Dir), f.SameFiles, f.Members[0].Description}
		for _, evidence := range f.Evidence {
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
		t.linef("%s %s: wording %.3f, own text %.2f, common %.2f, moved %.2f, description %.2f, template %t, declared %t",
			pairs[i][0], pairs[i][1], a.Wording, a.OwnText, a.CommonText, a.MovedText, a.Description, a.FromTemplate, a.Declared)
	}
	return nil
}

func (t *answerText) pairs(index *detector.Index) {
	for _, p := range index.Scored(0) {
		t.linef("%s %s %.2f %s, %d distinctive, ending in %s",
			p.LeftPath, p.RightPath, p.Containment, p.Class, p.Distinctive, p.Shared[len(p.Shared)-3:])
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
		notes := strings.Fields(strings.Join(seen.Calls, ", "))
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
	for _, f := range e.Findings {
		if f.Rule != detector.Similar {
			t.linef("reported: %s %s", f.Level, f.Rule)
		}
	}
	slices.SortFunc(e.Reasons, func(a, b detector.Reason) int { return strings.Compare(a.Feature, b.Feature) })
	for _, reason := range e.Reasons {
		if reason.Value != 0 {
			t.linef("  %s %.2f", reason.Feature, reason.Value)
		}
	}
	return nil
}

func (t *answerText) cards(index *detector.Index) {
	pairs, _, _ := detector.Runs{{Index: index, Report: index.Report()}}.Review(detector.Query{Suspected: detector.All})
	cards := detector.Cards(pairs)
	slices.SortFunc(cards, func(a, b detector.Card) int { return strings.Compare(a.Left+a.Right, b.Left+b.Right) })
	for _, card := range cards {
		if card.Finding != "" && !strings.HasPrefix(card.Finding, "note similar") && (!isReference(card.Left) || !isReference(card.Right)) {
			t.linef("%s %s %q", card.Left, card.Right, card.Skills[0].Headings)
		}
	}
}

func (t *answerText) groups(index *detector.Index) {
	groups := detector.Runs{{Index: index, Report: index.Report()}}.Cleanup(nil).Groups
	slices.SortFunc(groups, func(a, b detector.CleanupGroup) int { return strings.Compare(a.Keep, b.Keep) })
	for _, group := range groups {
		t.linef("keep %s: %s", group.Keep, group.Why)
		for _, drop := range group.Drop {
			t.linef("  drop %s, %s, named by %v, with %d things of its own", drop.Path, drop.Rule, drop.NamedBy, len(drop.OnlyHere))
		}
	}
}

// summary writes one "level rule name name..." line for each finding, sorted, and then the outcome,
// such as "blocked". It omits findings of the rule "similar" unless withSimilar is true.
func (t *answerText) summary(report detector.Report, withSimilar bool) {
	for _, line := range summaries(report.Findings, withSimilar) {
		t.linef("%s", line)
	}
	t.linef("%s", report.Outcome)
}

func (t *answerText) counts(c detector.Coverage) {
	t.linef("%d pairs: %d judged, %d of a family, %d under min-shared, %d under the floor",
		c.Pairs, c.Judged, *c.Family, *c.UnderMinShared, c.UnderFloor)
}

func (t *answerText) band(advice calibrate.Advice) {
	t.linef("%s", advice.Status)
	if advice.Status == calibrate.OK {
		t.linef("ceiling %.4f, recommended %v", *advice.Ceiling, *advice.Recommended)
	}
}

// queue writes those of the first five pairs of Index.Queue whose left skill is called name. The
// queue suggests pairs for a person to read, because they have too little code to compare.
func (t *answerText) queue(index *detector.Index, name string) {
	for _, pair := range index.Queue(5) {
		if pair.Left == name {
			t.linef("%s %s", pair.Left, pair.Right)
		}
	}
}
