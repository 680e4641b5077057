package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// RepeatedSteps is the rule that reports a sequence of steps that occurs in several scenarios.
const RepeatedSteps finding.Rule = "repeated-steps"

var repeatedStepsRule = Definition{
	Name:           RepeatedSteps,
	Summary:        "The same sequence of steps is in many scenarios",
	Fix:            "Write the run once: in a Background if it opens every scenario of a file, and else as one step that says what it achieves.",
	Level:          corpus.Note,
	IsAboutContent: true,
	find:           (*Pass).findRepeatedSteps,
}

func (p *Pass) findRepeatedSteps() (findings []finding.Finding) {
	inFile := lists.Counts(lists.Map(p.Fingerprints, func(s scenario.Fingerprint) string { return s.Path }))
	for _, repeat := range scenario.Repeats(p.Fingerprints, p.StepTypes()) {
		// Skip a sequence of steps if every scenario that has it has no other steps. Those
		// scenarios are equal, which other rules report.
		if slices.ContainsFunc(repeat.Occurrences, func(at scenario.Occurrence) bool { return p.Fingerprints[at.Fingerprint].Length > repeat.Length }) {
			findings = append(findings, p.repeatFinding(repeat, inFile))
		}
	}
	return findings
}

func (p *Pass) repeatFinding(repeat scenario.Repeat, inFile map[string]int) finding.Finding {
	saved := repeat.Length * (len(repeat.Occurrences) - 1)
	f := finding.Finding{Score: 1, Content: contentOf(repeat.Key), SavedSteps: saved, Weight: float64(saved)}
	f.Members = make([]finding.Member, len(repeat.Occurrences))
	opened, underBackground := map[string]int{}, 0
	for i, at := range repeat.Occurrences {
		s := &p.Fingerprints[at.Fingerprint]
		steps := s.Source.Steps[at.Step:][:repeat.Length]
		f.Members[i] = scenarioMember(*s)
		f.Members[i].Line, f.Members[i].EndLine = steps[0].Line, steps[len(steps)-1].EndLine
		f.Members[i].Marked = [][2]int{{f.Members[i].Line, f.Members[i].EndLine}}
		if i == 0 {
			f.Evidence = stepsOf(steps)
		}
		if at.Step == 0 && !hasPlaceholder(s.Source, steps) {
			opened[s.Path]++
		}
	}
	for path, scenarios := range opened {
		if scenarios == inFile[path] && scenarios > 1 {
			underBackground += scenarios
		}
	}
	holder := "one higher-level step would hold them"
	if underBackground == len(repeat.Occurrences) {
		holder = "they open every scenario of their file, so a Background would hold them"
	} else if underBackground > 0 {
		holder = fmt.Sprintf("a Background would hold them for %d, and one higher-level step for all", underBackground)
	}
	f.Message = fmt.Sprintf("%d steps are repeated in %d scenarios; %s", repeat.Length, len(repeat.Occurrences), holder)
	return f
}

// hasPlaceholder reports whether any of steps seems to use a <placeholder> from the Examples of s.
// Such a step cannot move to a Background.
func hasPlaceholder(s *corpus.Scenario, steps []corpus.Step) bool {
	return len(s.Examples) > 0 && slices.ContainsFunc(steps, func(step corpus.Step) bool {
		return strings.Contains(step.Text+step.DocString+fmt.Sprint(step.Table), "<")
	})
}
