package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// What the two action rules have in common.

// Verdict returns the action rule that reports a pair, or "". isAbove is true past max-overlap.
func Verdict(pair index.Pair, isAbove, strict, advisory bool) (rule string, level corpus.Level) {
	switch {
	case pair.Subsumed() && !pair.Siblings:
		// A hand-off is no excuse: a copy inherits the original's name.
		return Subsumed, blockingIf(pair.Authored && (strict || !pair.Doubtful))
	case pair.Class != action.Judged || pair.Declared:
		return "", ""
	case strict && pair.Authored:
		return Undeclared, corpus.Error
	case isAbove && !pair.Siblings:
		return Undeclared, blockingIf(pair.Authored && !advisory && !pair.Doubtful)
	default:
		return Undeclared, corpus.Note
	}
}

type judgedPair struct {
	index.Pair
	rule  string
	level corpus.Level
}

// compare puts first the pair that should be shown for two groups.
func (p judgedPair) compare(other judgedPair) int {
	return cmp.Or(p.level.Compare(other.level), cmp.Compare(p.rule, other.rule),
		cmp.Compare(other.Containment(), p.Containment()), p.A-other.A, p.B-other.B)
}

// judgeActions gives each two groups one verdict, by their closest members.
func (p *Pass) judgeActions() []judgedPair {
	closest := map[index.GroupPair]judgedPair{}
	for _, block := range p.Signatures().Blocks {
		block.Left, block.Right = p.representatives(block.Left), p.representatives(block.Right)
		p.EachPair(block, func(pair index.Pair) {
			groups := p.Grouping().PairOf(pair.A, pair.B)
			if p.AreOne(pair.A, pair.B) || !p.IsAskedAbout(pair.A, pair.B) {
				return
			}
			pair.Declared = p.IsDeclared(pair.A, pair.B)
			if _, plainLevel, _ := p.Verdict(pair, true); plainLevel == corpus.Error {
				pair = p.WithDoubt(pair)
			}
			rule, level, isReported := p.Verdict(pair, false)
			judged := judgedPair{pair, rule, level}
			if best, seen := closest[groups]; isReported && (!seen || judged.compare(best) < 0) {
				closest[groups] = judged
			}
		})
	}
	return slices.SortedFunc(maps.Values(closest), judgedPair.compare)
}

// representatives keeps, of the skills that would get one verdict (same group, origin and hand-offs),
// the one with the fewest actions: within a block, no other can score higher. A candidate stands for itself.
func (p *Pass) representatives(skills []int) []int {
	if len(skills) == 1 {
		return skills
	}
	skills = slices.Clone(skills)
	kind := func(s int) int {
		switch {
		case p.Skills[s].IsCandidate:
			return -1 - s
		case p.Skills[s].Imported:
			return 2*p.Grouping().GroupOf[s] + 1
		default:
			return 2 * p.Grouping().GroupOf[s]
		}
	}
	compare := func(a, b int) int {
		return cmp.Or(kind(a)-kind(b), slices.Compare(p.Skills[a].HandOffs, p.Skills[b].HandOffs))
	}
	slices.SortStableFunc(skills, func(a, b int) int { return cmp.Or(compare(a, b), len(p.Signatures().Of[a])-len(p.Signatures().Of[b])) })
	return slices.CompactFunc(skills, func(a, b int) bool { return compare(a, b) == 0 })
}

func (p *Pass) actionFindings(pairs []judgedPair, rule string, message func(pair index.Pair, smaller, larger string) string) (findings []finding.Finding) {
	signatures := p.Signatures()
	for _, pair := range pairs {
		if pair.rule != rule {
			continue
		}
		smaller, larger := pair.Left, pair.Right
		if len(signatures.Of[pair.A]) > len(signatures.Of[pair.B]) {
			smaller, larger = larger, smaller
		}
		shared, actions := signatures.Table.Shared(pair.A, pair.B), p.SharedActions(pair.A, pair.B)
		_, plainLevel, _ := p.Verdict(pair.Pair, true)
		text := message(pair.Pair, smaller, larger)
		if pair.Doubtful {
			text += "; the rest of their code differs"
		}
		// What is spared a block must not end up louder than a block that levels has lowered.
		if pair.level == corpus.Warning && p.level != corpus.Error {
			pair.level = p.level
		}
		findings = append(findings, finding.Finding{
			Skills: []int{pair.A, pair.B}, Level: pair.level, Score: pair.Containment(), Evidence: finding.Actions(actions), Message: text,
			Members: []finding.Member{p.memberAtAction(pair.A, shared), p.memberAtAction(pair.B, shared)},
			Content: finding.Digest(slices.Sorted(slices.Values(actions))...), PlainLevel: plainLevel,
		})
	}
	return findings
}

// memberAtAction points at where a skill first has one of the sorted actions.
func (p *Pass) memberAtAction(s int, actions []uint32) finding.Member {
	skill, member := &p.Skills[s], p.member(s)
	first := slices.IndexFunc(skill.Actions, func(id uint32) bool {
		_, found := slices.BinarySearch(actions, id)
		return found
	})
	if first < 0 {
		return member
	}
	if at := skill.SeenAt[first]; at.Path == skill.Path {
		member.Line = at.Line
	} else {
		member.SeenPath, member.SeenLine = at.Path, at.Line
		member.SeenAt = fmt.Sprintf("%s:%d", at.Path, at.Line)
	}
	return member
}
