package rules

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// SameName is the name of the rule.
const SameName = "same-name"

var sameNameRule = Definition{
	Name:    SameName,
	Summary: "Skills in different folders have one name",
	Fix:     "Keep one and link the others to it. If they are different skills, rename one.",
	Level:   corpus.Warning,
	Find:    (*Pass).findSameNames,
}

// relatedShare is how much text two namesakes share if one drifted from the
// other. Skills that were written apart share next to no five-word runs.
const relatedShare = 0.2

func (p *Pass) findSameNames() []finding.Finding {
	// Under one parent they are no mirrors, and an earlier rule may have had them.
	untold := slices.DeleteFunc(slices.Clone(p.Grouping().Namesakes), func(skills []int) bool {
		isNew := func(s int) bool {
			return p.Grouping().GroupOf[s] != p.Grouping().GroupOf[skills[0]] && !p.isReported(s, skills[0])
		}
		return p.CountParents(skills) == 1 && !slices.ContainsFunc(skills, isNew)
	})
	findings := make([]finding.Finding, len(untold))
	parallel.For(len(untold), func(i int) { findings[i] = p.sameNameFinding(untold[i]) })
	return findings
}

func (p *Pass) sameNameFinding(skills []int) finding.Finding {
	first := skills[0]
	draft := finding.Finding{Level: corpus.Note, Score: 1, Members: p.members(skills...), Evidence: state("identical")}
	describe := func(how string) string {
		return fmt.Sprintf("%d skills are named %s, and %s", len(skills), p.Skills[first].Name, how)
	}
	closest := -1
	for _, other := range skills[1:] {
		if p.Skills[other].Digest == p.Skills[first].Digest {
			continue
		}
		if share := p.SharedText(first, other); closest < 0 || share > draft.Score {
			closest, draft.Score = other, share
		}
	}
	switch {
	case closest < 0:
		draft.Message, draft.Fix = describe("are identical: a mirror"), "Make one mirror a link to the other, so that they cannot drift."
	case draft.Score >= relatedShare:
		draft.Level, draft.Message = corpus.Warning, describe("have diverged")
		draft.Evidence = state("diverged")
		for _, line := range p.differences(first, closest) {
			draft.Evidence = append(draft.Evidence, finding.Linef("%s", line))
		}
		draft.Fix = "Where they have diverged, carry the change over, then make one a link to the other."
	default:
		draft.Level, draft.Message, draft.Evidence = corpus.Warning, describe("are unrelated"), state("unrelated")
		draft.Fix = "Where they are unrelated, rename one: an agent that loads both sees one name."
	}
	return draft
}

func state(name string) []finding.Evidence {
	return []finding.Evidence{{Text: name, IsInMessage: true}}
}
