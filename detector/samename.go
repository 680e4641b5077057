package detector

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/parallel"
	"github.com/overlap-lint/overlap/detector/prose"
)

// relatedShare is how much text two namesakes share if one drifted from the
// other. Skills that were written apart share next to no five-word runs.
const relatedShare = 0.2

func (x *Index) sameNameFindings(reported groupPairs) []Finding {
	// Under one parent they are no mirrors, and an earlier rule may have had them.
	untold := slices.DeleteFunc(slices.Clone(x.namesakes), func(skills []int) bool {
		isNew := func(s int) bool { return x.groupOf[s] != x.groupOf[skills[0]] && !reported[x.pairOf(s, skills[0])] }
		return x.countParents(skills) == 1 && !slices.ContainsFunc(skills, isNew)
	})
	findings := make([]Finding, len(untold))
	parallel.For(len(untold), func(i int) { findings[i] = x.sameNameFinding(untold[i]) })
	return findings
}

func (x *Index) sameNameFinding(skills []int) Finding {
	first := skills[0]
	finding := Finding{Rule: SameName, Level: corpus.Note, Score: 1, Members: x.members(skills), Evidence: []string{"identical"}}
	describe := func(state string) string {
		return fmt.Sprintf("%d skills are named %s, and %s", len(skills), x.skills[first].name, state)
	}
	closest := -1
	for _, other := range skills[1:] {
		if x.skills[other].checksum == x.skills[first].checksum {
			continue
		}
		if share := prose.SharedText(&x.texts[first], &x.texts[other]); closest < 0 || share > finding.Score {
			closest, finding.Score = other, share
		}
	}
	switch {
	case closest < 0:
		finding.Message, finding.Fix = describe("are identical: a mirror"), "Make one mirror a link to the other, so that they cannot drift."
	case finding.Score >= relatedShare:
		finding.Level, finding.Message = corpus.Warning, describe("have diverged")
		finding.Evidence = append([]string{"diverged"}, x.differences(first, closest)...)
		finding.Fix = "Where they have diverged, carry the change over, then make one a link to the other."
	default:
		finding.Level, finding.Message, finding.Evidence = corpus.Warning, describe("are unrelated"), []string{"unrelated"}
		finding.Fix = "Where they are unrelated, rename one: an agent that loads both sees one name."
	}
	return newFinding(finding)
}

const (
	maxDifferences = 4
	maxQuotedRunes = 100
)

// differences lists the lines and files that only one of two skills has. It
// reads them again: only drifted mirrors need their text after indexing.
func (x *Index) differences(a, b int) []string {
	sources := [2]corpus.Skill{}
	for i, s := range []int{a, b} {
		sources[i], _ = x.gate.Stages.ReadSkill(x.skills[s].files)
	}
	left, right := onlyIn(sources[0], sources[1]), onlyIn(sources[1], sources[0])
	if len(left)+len(right) == 0 {
		return []string{"the same lines, in another order or spacing"}
	}
	fromLeft := min(len(left), max(maxDifferences/2, maxDifferences-len(right)))
	shown := slices.Concat(left[:fromLeft], right[:min(len(right), maxDifferences-fromLeft)])
	if more := len(left) + len(right) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("%d more lines differ", more))
	}
	return shown
}

func onlyIn(source, other corpus.Skill) (differences []string) {
	theirs := map[string]skillFile{}
	for _, file := range filesOf(other) {
		theirs[file.name] = file
	}
	for _, file := range filesOf(source) {
		shown := path.Join(path.Dir(source.Body.Path), file.name)
		twin, exists := theirs[file.name]
		if !exists {
			differences = append(differences, "only in "+shown)
			continue
		}
		unmatched := map[string]int{}
		for line := range strings.Lines(twin.frontMatter + twin.text) {
			unmatched[strings.TrimSpace(line)]++
		}
		for i, line := range strings.Split(file.frontMatter+file.text, "\n") {
			line = strings.TrimSpace(line)
			if unmatched[line]--; unmatched[line] < 0 && line != "" {
				differences = append(differences, fmt.Sprintf("only in %s:%d: %.*s", shown, i+1, maxQuotedRunes, line))
			}
		}
	}
	return differences
}
