package render

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
)

// Scored writes the output of the actions command: pairs ranked by their shared actions, and then the
// pairs with too little code to compare, which a person should read.
func (p Printer) Scored(pairs []detector.ScoredPair, queue []detector.QueuedPair) {
	if len(pairs) == 0 {
		p.Linef("No two skills share %d actions.", action.Floor)
	} else {
		rows := [][]piece{{bold.f("containment"), bold.f("shared"), bold.f("distinctive"), bold.f("class"), bold.f("hand-off"), bold.f("pair")}}
		for _, pair := range pairs {
			rows = append(rows, []piece{
				plain.f("%.2f", pair.Containment), plain.f("%d", len(pair.Shared)), plain.f("%d", pair.Distinctive), plain.f("%s", pair.Class),
				plain.f("%s", handOffText[pair.HandOff]), cyan.f("%s ~ %s", pair.Left, pair.Right),
			})
		}
		p.table("", rows)
	}
	p.line()
	if len(queue) == 0 {
		return
	}
	p.line(bold.f("To read"), plain.f(": pairs with no hand-off and too little code to compare, the least code first"))
	for i, pair := range queue {
		p.line(plain.f("  %d. ", i+1), cyan.f("%s ~ %s", pair.Left, pair.Right), dim.f(" [%s]", brief(pair.Words, ", ", 60)))
	}
	p.line()
}

var handOffText = map[string]string{"": "none", "left": "left", "right": "right", "leftright": "both"}

// Signature writes the actions of one skill, each with the file and line where it first occurs.
func (p Printer) Signature(name string, actions []action.Sighting) {
	p.line(bold.f("%s", name), plain.f(": %s", Count(len(actions), "action")))
	p.table("  ", lists.Map(actions, func(s action.Sighting) []piece { return []piece{{plain, s.Action}, cyan.f("%s:%d", s.Path, s.Line)} }))
}

// Explanation writes everything that was measured about one pair of entries: shared text, actions,
// hand-offs and wording.
func (p Printer) Explanation(e detector.Explanation) {
	var rows [][]piece
	for i, path := range []string{e.LeftPath, e.RightPath} {
		shape := e.Shapes[i]
		rows = append(rows,
			[]piece{bold.f("%s", shape.Name), cyan.f("%s", path)},
			[]piece{{}, plain.f("%s", shortened(e.Descriptions[i], 3*lineWidth))},
			[]piece{{}, dim.f("scope: %s; role: %s (%s)", cmp.Or(shape.Scope, "none"), shape.Role, shape.Reason)},
		)
	}
	p.table("", rows)
	p.line()
	rows = [][]piece{
		{bold.f("text"), plain.f("%.2f", e.SharedText), plain.f("of the shorter body's five-word runs are shared")},
		{{}, {}, plain.f("%s", e.TextVerdict)},
		{
			bold.f("actions"), plain.f("%.2f", e.Containment), plain.f("containment: %d shared of %d and %d, %d of them distinctive",
				len(e.Shared), e.LeftActions, e.RightActions, e.Distinctive),
		},
		{{}, {}, plain.f("%s", e.ActionVerdict)},
	}
	if len(e.Shared) > 0 {
		rows = append(rows, []piece{{}, {}, dim.f("%s", brief(e.Shared, ", ", 3*lineWidth))})
	}
	rows = append(rows,
		[]piece{bold.f("hand-off"), {}, plain.f("%s", whoNames(e.HandOff, e.Shapes[0].Name, e.Shapes[1].Name))},
		[]piece{bold.f("wording"), plain.f("%.2f", e.Similarity), plain.f("distinctive (raw cosine %.2f)", e.RawCosine)},
		[]piece{{}, {}, dim.f("%s", strings.Join(e.SharedTop, ", "))},
		[]piece{bold.f("likelihood"), plain.f("%.2f", e.Likelihood), plain.f("that a maintainer would merge them, or want a hand-off")},
		[]piece{{}, {}, plain.f("%s", e.WordingVerdict)},
		[]piece{{}, {}, dim.f("what raises (+) or lowers (-) it most, compared with an average similar pair:")},
	)
	const shownReasons = 5
	for _, reason := range e.Reasons[:min(len(e.Reasons), shownReasons)] {
		rows = append(rows, []piece{{}, dim.f("%+.1f", reason.Effect), dim.f("%s", reason.Doc)})
	}
	p.table("", rows)
	p.line()
	p.reported(e.Findings)
}

func (p Printer) reported(findings []detector.Finding) {
	if len(findings) == 0 {
		p.Linef("Not reported.")
	}
	for _, f := range findings {
		p.line(plain.f("Reported: "), levelStyles[f.Level].f("%s", f.Level), bold.f(" %s", f.Rule), plain.f(": %s", f.Message))
	}
}

// Prose writes the output of the prose command: pairs ranked by how similar their wording is.
func (p Printer) Prose(report detector.ProseReport, query detector.ProseQuery) {
	for _, pair := range report.Pairs {
		p.line(plain.f("%.4f", pair.Similarity), cyan.f("  %s ~ %s", pair.A, pair.B), dim.f(" [%s]", strings.Join(pair.SharedTop, ", ")))
	}
	p.more(report.Total - len(report.Pairs))
	among, noun := report.Coverage.Skills, "skill"
	for _, count := range report.Coverage.Others {
		if count > 0 {
			among, noun = among+count, "entry"
		}
	}
	p.Linef("%s at or above %v among %s, by %s weighting.", Count(report.Total, "pair"), query.Threshold, Count(among, noun), query.Weighting)
}

// A ProseDocument is the output of the prose command in JSON or TOON.
type ProseDocument struct {
	SkillsRoot string                 `json:"skills_root"`
	Threshold  float64                `json:"threshold"`
	Problems   []corpus.Problem       `json:"problems"`
	Candidates []detector.Resemblance `json:"candidates"`
}

// maxDiffLines is the number of lines to which the diff of a bundled file, such as a skill's script,
// is cut by default.
const maxDiffLines = 200

// DiffEntries returns a unified diff of two skills, file by file. Unless whole is true, the diff of
// each bundled file is cut to maxDiffLines lines.
func DiffEntries(left, right corpus.Entry, whole bool) string {
	parts := []string{diffFiles(left.Main, right.Main)}
	files := map[string][2]corpus.File{}
	for side, skill := range []corpus.Entry{left, right} {
		for _, file := range slices.Concat(skill.Bundle, skill.Others) {
			name := strings.TrimPrefix(file.Path, path.Dir(skill.Main.Path)+"/")
			pair := files[name]
			pair[side] = file
			files[name] = pair
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		pair := files[name]
		if pair[0].FS == nil || pair[1].FS == nil {
			parts = append(parts, "Only in one: "+pair[0].Path+pair[1].Path+"\n")
			continue
		}
		lines := slices.Collect(strings.Lines(diffFiles(pair[0], pair[1])))
		if more := len(lines) - maxDiffLines; more > 0 && !whole {
			lines = append(lines[:maxDiffLines], fmt.Sprintf("… and %s of this diff (explain --diff shows all)\n", Count(more, "more line")))
		}
		parts = append(parts, lines...)
	}
	return strings.Join(parts, "")
}

func diffFiles(left, right corpus.File) string {
	before, errLeft := left.Text()
	after, errRight := right.Text()
	if errLeft != nil || errRight != nil {
		return fmt.Sprintf("Not compared as text: %s and %s\n", left.Path, right.Path)
	}
	return udiff.Unified(left.Path, right.Path, strings.TrimRight(before, "\n")+"\n", strings.TrimRight(after, "\n")+"\n")
}

// DiffScenarios returns a diff of two scenarios and their Backgrounds, with all unchanged lines
// included.
func DiffScenarios(members [2]detector.Member, source func(path string) (string, error)) (string, error) {
	var texts [2]string
	for i, member := range members {
		text, err := source(member.Path)
		if err != nil {
			return "", err
		}
		lines := strings.Split(text, "\n")
		for _, span := range member.Spans {
			texts[i] += strings.Join(lines[min(span[0]-1, len(lines)):min(span[1], len(lines))], "\n") + "\n"
		}
	}
	return udiff.ToUnified(location(members[0]), location(members[1]), texts[0], udiff.Lines(texts[0], texts[1]), len(texts[0]))
}

// Diff writes a unified diff, under a legend.
func (p Printer) Diff(diff string) {
	p.line()
	if diff == "" {
		p.Linef("No line differs.")
		return
	}
	p.line(bold.f("What differs"), plain.f(": - is only in the first, + only in the second; unchanged lines are left out at @@"))
	styleByMark := map[byte]style{'-': red, '+': green, '@': cyan}
	for line := range strings.Lines(diff) {
		text := strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")
		p.line(piece{styleByMark[line[0]], text})
	}
}

// ScenarioExplanation writes the output of the explain command for two Gherkin scenarios: where each
// one is, the findings about the pair, and their diff.
func (p Printer) ScenarioExplanation(members [2]detector.Member, findings []detector.Finding, diff string) {
	for _, member := range members {
		p.line(cyan.f("%s", location(member)), plain.f("  %s", strings.TrimSpace(member.Name+"  "+marksOf(member))))
	}
	p.line()
	p.reported(findings)
	p.Diff(diff)
}
