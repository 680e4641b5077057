package detector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
)

// A Pair is two skills, and all that the action rules ask about them.
type Pair struct {
	A, B        int // positions in Index.Skills; A < B
	Left, Right string
	action.Overlap
	Class    action.Class
	Authored bool // not both are imported
	// Declared is true if one names the other. Copies of either count for it.
	Declared bool
}

// Score is the pair's containment, exactly.
func (p Pair) Score() Fraction { return Fraction{int64(p.Shared), int64(p.Smaller)} }

func verdict(policy Policy, pair Pair) (Rule, corpus.Level, bool) {
	switch {
	case pair.Subsumed():
		// A hand-off is no excuse: a copy inherits the original's name.
		return Subsumed, blockingIf(pair.Authored), true
	case pair.Class != action.Judged || pair.Declared:
		return "", "", false
	case policy.Strict && pair.Authored:
		return Undeclared, corpus.Error, true
	case pair.Score().Above(Decimal(policy.MaxOverlap)):
		return Undeclared, blockingIf(pair.Authored && !policy.Advisory), true
	default:
		return Undeclared, corpus.Note, true
	}
}

func (x *Index) pair(a, b int, overlap action.Overlap) Pair {
	return Pair{
		A: a, B: b, Left: x.skills[a].name, Right: x.skills[b].name, Overlap: overlap,
		Class:    x.gate.Stages.Classify(overlap, x.gate.Policy.MinShared),
		Authored: x.anyAuthored(a, b),
	}
}

// eachPair visits the pairs of a block. Declared is left for the caller to find.
func (x *Index) eachPair(block action.Block, visit func(Pair)) {
	block.Each(func(a, b int) {
		visit(x.pair(a, b, action.Overlap{Shared: block.Shared, Distinctive: block.Distinctive, Smaller: min(len(x.signatures[a]), len(x.signatures[b]))}))
	})
}

// standIns keeps, of the skills that would get one verdict (same group, origin and hand-offs),
// the one with the fewest actions: within a block, no other can score higher. A candidate stands for itself.
func (x *Index) standIns(skills []int) []int {
	if len(skills) == 1 {
		return skills
	}
	skills = slices.Clone(skills)
	kind := func(s int) int {
		switch {
		case x.skills[s].isCandidate:
			return -1 - s
		case x.skills[s].imported:
			return 2*x.groupOf[s] + 1
		default:
			return 2 * x.groupOf[s]
		}
	}
	compare := func(a, b int) int {
		return cmp.Or(kind(a)-kind(b), slices.Compare(x.skills[a].handOffs, x.skills[b].handOffs))
	}
	slices.SortStableFunc(skills, func(a, b int) int { return cmp.Or(compare(a, b), len(x.signatures[a])-len(x.signatures[b])) })
	return slices.CompactFunc(skills, func(a, b int) bool { return compare(a, b) == 0 })
}

type judgedPair struct {
	Pair
	rule  Rule
	level corpus.Level
}

// compare puts first the pair that should speak for two groups.
func (p judgedPair) compare(other judgedPair) int {
	return cmp.Or(p.level.Compare(other.level), p.rule.order()-other.rule.order(),
		cmp.Compare(other.Containment(), p.Containment()), p.A-other.A, p.B-other.B)
}

// pairFindings reports each two groups once, by their closest members.
func (x *Index) pairFindings() ([]Finding, groupPairs) {
	closest := map[groupPair]judgedPair{}
	for _, block := range x.suspects {
		block.Left, block.Right = x.standIns(block.Left), x.standIns(block.Right)
		x.eachPair(block, func(pair Pair) {
			groups := x.pairOf(pair.A, pair.B)
			if groups.low == groups.high || !x.isAskedAbout(pair.A, pair.B) {
				return
			}
			pair.Declared = x.isDeclared(pair.A, pair.B)
			rule, level, isReported := x.gate.Stages.Verdict(x.gate.Policy, pair)
			judged := judgedPair{pair, rule, level}
			if best, seen := closest[groups]; isReported && (!seen || judged.compare(best) < 0) {
				closest[groups] = judged
			}
		})
	}
	var findings []Finding
	reported := groupPairs{}
	for _, judged := range slices.SortedFunc(maps.Values(closest), judgedPair.compare) {
		findings, reported[x.pairOf(judged.A, judged.B)] = append(findings, x.pairFinding(judged)), true
	}
	return findings, reported
}

func (x *Index) pairFinding(p judgedPair) Finding {
	shared := x.table.Shared(p.A, p.B)
	evidence := x.describeActions(shared)
	smaller, larger := p.Left, p.Right
	if len(x.signatures[p.A]) > len(x.signatures[p.B]) {
		smaller, larger = larger, smaller
	}
	message := fmt.Sprintf("%s shares %d of its %d actions with %s, and neither names the other", smaller, p.Shared, p.Smaller, larger)
	if p.rule == Subsumed {
		message = fmt.Sprintf("all %d actions of %s are also in %s", p.Shared, smaller, larger)
	}
	plain := x.gate.Policy
	plain.Advisory, plain.Strict = false, false
	_, standing, _ := x.gate.Stages.Verdict(plain, p.Pair)
	return newFinding(Finding{
		Rule: p.rule, Level: p.level, Score: p.Containment(), Evidence: evidence, Message: message,
		Members: []Member{x.memberAtAction(p.A, shared), x.memberAtAction(p.B, shared)},
		content: digestOf(slices.Sorted(slices.Values(evidence))...), standing: standing,
	})
}

// describeActions names actions, the distinctive ones first.
func (x *Index) describeActions(actions []uint32) []string {
	var distinctive, common []string
	for _, id := range actions {
		if x.table.IsDistinctive(id) {
			distinctive = append(distinctive, x.actions.String(id))
		} else {
			common = append(common, x.actions.String(id))
		}
	}
	slices.Sort(distinctive)
	slices.Sort(common)
	return append(distinctive, common...)
}

// memberAtAction points at where a skill first has one of the sorted actions.
func (x *Index) memberAtAction(s int, actions []uint32) Member {
	skill, member := &x.skills[s], x.member(s)
	first := slices.IndexFunc(skill.actions, func(id uint32) bool {
		_, found := slices.BinarySearch(actions, id)
		return found
	})
	if first < 0 {
		return member
	}
	if at := skill.seenAt[first]; at.path == skill.path {
		member.Line = at.line
	} else {
		member.SeenAt = fmt.Sprintf("%s:%d", at.path, at.line)
	}
	return member
}

// Judged returns every judged pair, declared or not, but for those of copies and mirrors.
func (x *Index) Judged() (pairs []Pair) {
	for _, block := range x.suspects {
		x.eachPair(block, func(pair Pair) {
			if pair.Class == action.Judged && x.groupOf[pair.A] != x.groupOf[pair.B] {
				pair.Declared = x.isDeclared(pair.A, pair.B)
				pairs = append(pairs, pair)
			}
		})
	}
	return pairs
}
