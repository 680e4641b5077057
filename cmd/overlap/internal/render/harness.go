package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

func checkRow(result selftest.Result) []piece {
	marks := map[selftest.Status]piece{
		selftest.Passed: {green, "ok"}, selftest.Failed: {red, "FAILED"}, selftest.Skipped: {yellow, "skipped"}, selftest.Errored: {red, "ERRORED"},
	}
	about := piece{dim, result.Doc}
	if detail, _, _ := strings.Cut(result.Detail, "\n"); detail != "" {
		about = plain.f("%s (%s)", result.Doc, detail)
	}
	return []piece{marks[result.Status], {plain, result.ID}, about}
}

// A SelfTest is the result of one run of overlap --self-test.
type SelfTest struct {
	Checks      []selftest.Result `json:"checks"`
	Calibration *calibrate.Advice `json:"calibration"` // nil if the catalog was not read
	Hidden      selftest.Hidden   `json:"hidden"`
	Blame       *selftest.Blame   `json:"blame,omitempty"`
}

// maxSkippedRows is the most skipped checks that are listed. It keeps the output of a passing
// self-test within 12 lines.
const maxSkippedRows = 7

// SelfTest writes a row for each check that failed and for the first few that were skipped, or for
// every check if listsAll is true. It then writes the notes and a summary.
func (p Printer) SelfTest(test SelfTest, listsAll bool) {
	var rows [][]piece
	counts := map[selftest.Status]int{}
	for _, result := range test.Checks {
		counts[result.Status]++
		isShownSkip := result.Status == selftest.Skipped && counts[selftest.Skipped] <= maxSkippedRows
		if listsAll || result.Status.IsRed() || isShownSkip {
			rows = append(rows, checkRow(result))
		}
	}
	if test.Calibration != nil {
		rows = append(rows, []piece{{cyan, "note"}, {plain, "calibration"}, {plain, adviceText(*test.Calibration)}})
	}
	if hidden := test.Hidden; hidden != (selftest.Hidden{}) {
		rows = append(rows, []piece{{cyan, "note"}, {plain, "hidden"}, plain.f("exclude hides %s, waivers %s, and labels %s",
			Count(hidden.Excluded, "file"), Count(hidden.Waived, "finding"), Count(hidden.Labelled, "finding"))})
	}
	p.table("", rows)
	p.line()
	if test.Blame != nil {
		p.blame(*test.Blame)
	}
	summary := []piece{plain.f("self-test: %d passed, %d failed, %d skipped",
		counts[selftest.Passed], counts[selftest.Failed]+counts[selftest.Errored], counts[selftest.Skipped])}
	if !listsAll {
		summary = append(summary, dim.f(" (--top 0 lists every check)"))
	}
	p.line(summary...)
}

func (p Printer) blame(blame selftest.Blame) {
	if blame.Build {
		p.line(red.f("This build of overlap is broken"), plain.f(", and your settings are not the cause. Pin an earlier version, and report the failure."))
	}
	if len(blame.Settings) > 0 {
		p.line(red.f("Your settings blind the gate: %s", strings.Join(blame.Settings, ", ")),
			plain.f(". Change that; or, if the rule is not meant to block, lower it in levels."))
	}
	if blame.Layout {
		p.line(red.f("The layout of your catalog blinds the gate"), plain.f(". Give the folder of your own skills as PATH; or, if that is meant, lower copy in levels."))
	}
}

// Trials writes the result of running the self-test under each of several mutants (deliberate bugs).
// redBefore has the IDs of the checks that fail even without a mutant.
func (p Printer) Trials(trials []mutants.Trial, redBefore []string) {
	if len(redBefore) > 0 {
		p.Linef("Not counted, since they fail even without a mutant: %s", strings.Join(redBefore, ", "))
	}
	if len(trials) == 1 {
		p.trial(trials[0])
		return
	}
	rows, killed := make([][]piece, len(trials)), 0
	for i, trial := range trials {
		status := red.f("%s: %s", trial.Status, cmp.Or(trial.Detail, "no check turned red"))
		if trial.Status == mutants.Killed {
			status, killed = green.f("killed by %s", strings.Join(trial.Killers, ", ")), killed+1
		}
		rows[i] = []piece{{plain, trial.ID}, {plain, trial.Slug}, status}
	}
	p.table("", rows)
	p.line()
	p.Linef("%d of %d mutants killed", killed, len(trials))
}

// trial writes the result of running the self-test with one mutant (a deliberate bug). It lists the
// checks that are expected to catch the bug, and then how many checks failed in all, or why the bug
// does not count as caught.
func (p Printer) trial(trial mutants.Trial) {
	p.line(bold.f("%s %s", trial.ID, trial.Slug), plain.f(": %s", trial.Doc))
	p.line()
	named := lists.Filter(trial.Results, func(r selftest.Result) bool { return slices.Contains(trial.Killers, r.ID) })
	p.table("", lists.Map(named, checkRow))
	p.line()
	if trial.Status == mutants.Killed {
		p.line(green.f("killed"), plain.f(" by %s; %d of %d checks turned red",
			strings.Join(trial.Killers, ", "), len(trial.KilledBy), len(trial.Results)))
	} else {
		p.line(red.f("%s", trial.Status), plain.f(": %s", cmp.Or(trial.Detail, "no check turned red")))
	}
}

// A cell is the result of one check under one mutant (a deliberate bug). isNamed is true if the
// check is expected to catch the mutant, and isRed is true if the check failed.
type cell struct{ isNamed, isRed bool }

var cellMarks = map[cell]string{{true, true}: "█", {false, true}: "▒", {true, false}: "!", {false, false}: "·"}

// Matrix draws a grid with a row for each mutant and a column for each check. It then lists each check
// with the mutants that it is expected to catch.
func (p Printer) Matrix(m mutants.Matrix) {
	var tens, units strings.Builder
	for n := 1; n <= len(m.Checks); n++ {
		digits := fmt.Sprintf("%2d", n%100)
		tens.WriteByte(digits[0])
		units.WriteByte(digits[1])
	}
	rows := [][]piece{{{}, {}, {dim, tens.String()}}, {{bold, "mutant"}, {}, {dim, units.String()}}}
	for _, trial := range m.Mutants {
		var cells strings.Builder
		for _, check := range m.Checks {
			if check.OfCommand && trial.BreakCommand == nil {
				cells.WriteString(" ")
				continue
			}
			cells.WriteString(cellMarks[cell{isNamed: slices.Contains(trial.Killers, check.ID), isRed: slices.Contains(trial.KilledBy, check.ID)}])
		}
		status := red
		if trial.Status == mutants.Killed {
			status = green
		}
		rows = append(rows, []piece{{plain, trial.ID}, {plain, trial.Slug}, {plain, cells.String()}, status.f("%s", trial.Status)})
	}
	p.table("", rows)
	p.line(dim.f("█ a check that the mutant names, red   ▒ another check, red   ! a named check, still green   · green   (blank) not tried"))
	p.line()

	rows = [][]piece{{{}, {bold, "check"}, {bold, "named by"}, {bold, "red under"}}}
	for i, check := range m.Checks {
		naming := lists.Filter(m.Mutants, func(t mutants.Trial) bool { return slices.Contains(t.Killers, check.ID) })
		named := lists.Map(naming, func(t mutants.Trial) string { return t.ID })
		reddened := lists.Count(m.Mutants, func(t mutants.Trial) bool { return slices.Contains(t.KilledBy, check.ID) })
		rows = append(rows, []piece{
			dim.f("%2d", i+1), {plain, check.ID}, {plain, strings.Join(named, " ")}, plain.f("%2d", reddened), {dim, check.Doc},
		})
	}
	p.table("", rows)
	p.line()
	for _, fault := range m.Faults {
		p.line(red.f("fault: "), plain.f("%s", fault))
	}
	if len(m.Faults) == 0 {
		p.line(green.f("The matrix holds"), plain.f(": all %d mutants are killed, and all %d checks can fail.", len(m.Mutants), len(m.Checks)))
	}
}
