package rules

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// Covered is the name of the rule.
const Covered finding.Rule = "covered"

var coveredRule = Definition{
	Name:           Covered,
	Summary:        "Everything that a scenario or a row runs is also run by another",
	Fix:            "Delete the scenario or row that the other also runs. If its title promises more than its steps check, add the missing steps instead.",
	Level:          corpus.Warning,
	IsAboutContent: true,
	find:           (*Pass).findCovered,
}

func (p *Pass) findCovered() (findings []finding.Finding) {
	duplicates := p.groupsOf(scenario.ExactDuplicate, 0)
	// Identical scenarios that are covered by the same scenario share one finding.
	type key struct {
		by      *corpus.Scenario
		content string
		level   corpus.Level
	}
	placeOf := map[key]int{}
	for _, c := range scenario.Covers(p.Fingerprints, p.StepTypes(), p.AsideFeatures) {
		group, isDuplicate := duplicates[c.Covered.Source]
		if isDuplicate && group == duplicates[c.By.Source] && c.Covered.Source != c.By.Source {
			continue
		}
		f := p.coverFinding(c)
		if at, seen := placeOf[key{c.By.Source, f.Content, f.Level}]; seen {
			findings[at].Members = append(findings[at].Members, f.Members[0])
			findings[at].SameFiles = ""
		} else {
			placeOf[key{c.By.Source, f.Content, f.Level}] = len(findings)
			findings = append(findings, f)
		}
	}
	return findings
}

func (p *Pass) coverFinding(c scenario.Cover) finding.Finding {
	f := finding.Finding{
		Score: 1, Members: []finding.Member{scenarioMember(c.Covered), scenarioMember(c.By)},
		Evidence: stepsOf(c.Covered.Source.Steps), Weight: float64(len(c.Rows) * c.Covered.Length),
	}
	f.Content, f.SameFiles = coveredContent(c.Covered), p.sameFiles(c.Covered, c.By)
	f.FormerContents = sync.OnceValue(func() []string { return lists.Map(c.Covered.Former(), coveredContent) })
	f.Members[0].Tags, f.Members[1].Tags = c.Covered.TagsOfRow(c.Rows[0]), c.By.TagsOfRow(c.ByRows[0])
	f.Members[0].Marked, f.Members[1].Marked = rowSpans(c.Rows), rowSpans(c.ByRows)
	f.Fix = whyMeant(c)
	if f.Fix != "" {
		f.Level = corpus.Note
	}
	// A load test may repeat one row of Examples many times on purpose, so give such a finding a low
	// weight, which lists it last.
	if c.Covered.Source == c.By.Source && len(c.Rows) > 1 && len(slices.Compact(slices.Clone(c.ByRows))) == 1 {
		f.Weight = -1 / f.Weight
	}
	covered, relation, by := titleOf(c.Covered), "is also run by", titleOf(c.By)
	if !c.IsWhole {
		f.Members[0].Line, covered = c.Rows[0], "a row of "+covered
		rows := lists.Map(lists.Range(len(c.Rows)), func(i int) string {
			return fmt.Sprintf("line %d by line %d", c.Rows[i], cmp.Or(c.ByRows[i], c.By.Line))
		})
		f.Evidence = append(finding.Items(rows...), f.Evidence...)
	}
	if c.ByRows[0] != 0 && (len(c.Rows) == 1 || !c.IsWhole) {
		f.Members[1].Line, by = c.ByRows[0], "a row of "+by
	}
	if c.IsStart {
		relation = "is the start of"
	}
	f.Message = fmt.Sprintf("%s %s %s", covered, relation, by)
	if c.Covered.Source == c.By.Source {
		f.Message = covered + " is repeated"
	}
	if c.IsRetagged && !c.IsStart {
		f.Message += ", with other tags"
	}
	return f
}

// rowSpans converts the line numbers of rows of Examples to one-line ranges. It skips 0, which
// stands for a scenario that has no Examples.
func rowSpans(lines []int) [][2]int {
	return lists.Map(lists.Filter(lines, func(line int) bool { return line > 0 }), func(line int) [2]int { return [2]int{line, line} })
}

func coveredContent(s scenario.Fingerprint) string {
	return finding.Digest(string(s.Steps[:]), string(s.Background[:]), string(s.Apart[:]))
}

// whyMeant returns advice if c is a kind of repetition that is usually deliberate: one scenario is
// the start of the other, or their tags differ. Otherwise it returns "".
func whyMeant(c scenario.Cover) string {
	switch {
	case c.IsStart:
		return "The shorter is usually a focused test. If the longer fails for the same reasons, it could start from a Given instead."
	case c.IsRetagged:
		return "A tag can select a run or bring a hook, so this is usually meant. List such tags under distinct-tags."
	default:
		return ""
	}
}

func titleOf(s scenario.Fingerprint) string {
	if s.Title == "" {
		return "an untitled scenario"
	}
	return "“" + s.Title + "”"
}
