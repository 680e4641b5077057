package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// Covered is the name of the rule.
const Covered finding.Rule = "covered"

var coveredRule = Definition{
	Name:           Covered,
	Summary:        "All that a scenario or a row runs is also run by another",
	Fix:            "Delete the covered scenario or row. If its title promises more than the other checks, add the missing steps instead.",
	Level:          corpus.Warning,
	IsAboutContent: true,
	find:           (*Pass).findCovered,
}

func (p *Pass) findCovered() (findings []finding.Finding) {
	duplicates := map[*corpus.Scenario]scenario.Digest{}
	for _, group := range p.ScenarioGroups() {
		for _, member := range group.Members {
			if group.Kind == scenario.ExactDuplicate {
				duplicates[member.Source] = group.Key
			}
		}
	}
	// Equal scenarios that one other covers are one finding.
	type key struct {
		by      *corpus.Scenario
		content string
	}
	placeOf := map[key]int{}
	for _, c := range p.Config.Covers(p.Prints) {
		group, isDuplicate := duplicates[c.Covered.Source]
		if isDuplicate && group == duplicates[c.By.Source] && c.Covered.Source != c.By.Source {
			continue
		}
		f := p.coverFinding(c)
		if at, seen := placeOf[key{c.By.Source, f.Content}]; seen {
			findings[at].Members, findings[at].SameFiles = append(findings[at].Members, f.Members[0]), ""
			findings[at].Fix = cmp.Or(findings[at].Fix, f.Fix)
		} else {
			placeOf[key{c.By.Source, f.Content}], findings = len(findings), append(findings, f)
		}
	}
	return findings
}

func (p *Pass) coverFinding(c scenario.Cover) finding.Finding {
	f := finding.Finding{Score: 1, Members: scenarioMembers(c.Covered, c.By), Evidence: stepsOf(c.Covered), Weight: float64(len(c.Rows) * c.Covered.Length)}
	f.Content = finding.Digest(string(c.Covered.Steps[:]), string(c.Covered.Background[:]), string(c.Covered.Apart[:]))
	f.Fix, f.SameFiles = tagAdvice(f.Members), p.sameFiles(c.Covered, c.By)
	if mayBeMeant(c, f.Members[0].Tags, f.Members[1].Tags) {
		f.Weight = -1 / f.Weight
	}
	covered, relation, by := titleOf(c.Covered), "is also run by", titleOf(c.By)
	if !c.IsWhole {
		f.Members[0].Line, covered = c.Rows[0], "a row of "+covered
		rows := make([]string, len(c.Rows))
		for i, line := range c.Rows {
			rows[i] = fmt.Sprintf("line %d by line %d", line, cmp.Or(c.ByRows[i], c.By.Line))
		}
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
	return f
}

// mayBeMeant reports whether a repeat is likely on purpose, and so is listed last: a tag of its own
// can select a scenario for another run or bring a hook, and a load test repeats a row many times.
func mayBeMeant(c scenario.Cover, tags, otherTags []string) bool {
	return c.Covered.Source == c.By.Source && len(c.Rows) > 1 && len(slices.Compact(slices.Clone(c.ByRows))) == 1 ||
		slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(otherTags, tag) })
}

func titleOf(s scenario.Print) string {
	if s.Title == "" {
		return "an untitled scenario"
	}
	return "“" + s.Title + "”"
}
