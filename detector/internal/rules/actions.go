package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// This file has the two rules that compare actions (the commands, flags and APIs in a skill's code):
// subsumed and undeclared. The function Judge decides which of them, if any, reports a pair.

// A Verdict says whether a pair's shared actions make a finding, under which rule, and why.
type Verdict struct {
	Rule  finding.Rule // empty if the pair is not reported
	Level corpus.Level
	Why   string
	// IsLead is true if the pair shares enough actions to block, but there is a reason to doubt that
	// they do the same job. It is then only a note, for a reviewer to decide.
	IsLead bool
}

// Judge decides whether a pair's shared actions make a finding, and at which level. The level may
// be lowered later, for example if both skills are imported.
func Judge(t Tolerance, pair index.Pair) Verdict {
	doubt := doubtOf(pair)
	switch isSubsumed := pair.Subsumed() && !pair.Siblings; {
	case pair.Quoted:
		return Verdict{Why: "declared: one has the other's code only where it points there"}
	case isSubsumed && doubt != "" && !t.Strict:
		return Verdict{Rule: Subsumed, Level: corpus.Note, Why: "close enough to block, but " + doubt, IsLead: true}
	case isSubsumed:
		// It is no excuse that one skill names the other, because a copy of a skill inherits
		// mentions of the original's name.
		return Verdict{Rule: Subsumed, Level: corpus.Error, Why: "subsumed: one has every action of the other, which no hand-off excuses"}
	case pair.Class == action.UnderFloor:
		return Verdict{Why: fmt.Sprintf("not judged: a signature has fewer than %d actions", action.Floor)}
	case pair.Class == action.UnderMinShared:
		return Verdict{Why: "not judged: fewer actions are shared than min-shared"}
	case pair.Class == action.Family:
		return Verdict{Why: "not judged: most shared actions are common in this catalog (max-spread)"}
	case pair.Declared:
		return Verdict{Why: "judged, and declared: one, or a copy of it, names the other"}
	case t.Strict && pair.Authored:
		return Verdict{Rule: Undeclared, Level: corpus.Error, Why: "judged and undeclared, which --strict blocks"}
	case pair.Siblings:
		return Verdict{Rule: Undeclared, Level: corpus.Note, Why: "judged, but they use the same tool for different things"}
	case !pair.Score().Above(action.Decimal(t.MaxOverlap)):
		return Verdict{Rule: Undeclared, Level: corpus.Note, Why: "judged and undeclared, but not above max-overlap"}
	case doubt != "":
		return Verdict{Rule: Undeclared, Level: corpus.Note, Why: "close enough to block, but " + doubt, IsLead: true}
	case t.Advisory:
		return Verdict{Rule: Undeclared, Level: corpus.Warning, Why: "judged, undeclared, and above max-overlap"}
	default:
		return Verdict{Rule: Undeclared, Level: corpus.Error, Why: "judged, undeclared, and above max-overlap"}
	}
}

// doubtOf returns the reason why a pair's shared actions are not enough to block it, or "".
func doubtOf(pair index.Pair) string {
	switch {
	case pair.Doubtful:
		return "the rest of their code differs"
	case pair.Incidental:
		return "those actions are a small part of both texts"
	case pair.ToldApart:
		return "each description names the other"
	default:
		return ""
	}
}

type judgedPair struct {
	index.Pair
	Verdict
	// severity is Verdict.Level, but at most a warning if both entries are imported, and at most a
	// note if one is set aside as test data or the like.
	severity     corpus.Level
	hasCandidate bool
}

// judge returns the verdict for a pair. It looks for reasons to doubt the pair only if its actions
// would block, because that is expensive.
func (p *Pass) judge(pair index.Pair) judgedPair {
	if p.plainVerdict(pair).Level == corpus.Error {
		pair = p.withDoubt(pair)
	}
	judged := judgedPair{Pair: pair, Verdict: p.Verdict(p.Tolerance, pair)}
	judged.severity = atMost(judged.Level, p.highestLevel(&finding.Finding{Entries: []int{pair.A, pair.B}}))
	judged.hasCandidate = p.Entries[pair.A].IsCandidate || p.Entries[pair.B].IsCandidate
	return judged
}

// plainVerdict judges a pair as if neither --advisory nor --strict were given.
func (p *Pass) plainVerdict(pair index.Pair) Verdict {
	return p.Verdict(Tolerance{MaxOverlap: p.MaxOverlap}, pair)
}

// JudgedPairs returns every pair that shares enough actions to have class action.Judged, with its
// label. It leaves out pairs that are copies or mirrors of each other, or have an entry that is set
// aside. A "distinct" label from a model is ignored, so that it cannot raise the threshold that
// calibrate recommends.
func (p *Pass) JudgedPairs() (pairs []index.Pair) {
	labels := map[index.GroupPair]string{}
	for _, d := range lists.Filter(p.Decisions, func(d Decision) bool { return !d.ByJudge || d.Label != Distinct }) {
		labels[p.Grouping().PairOf(d.A, d.B)] = d.Label
	}
	for _, block := range p.Signatures().Blocks {
		p.EachPair(block, func(pair index.Pair) {
			if pair.Class == action.Judged && p.Owns(pair.A, pair.B) && !p.AreOne(pair.A, pair.B) && !p.IsAside(pair.A, pair.B) {
				groups := p.Grouping().PairOf(pair.A, pair.B)
				pair.Groups = [2]int{groups.Low, groups.High}
				pair.Label = labels[groups]
				pair.Declared = p.IsDeclared(pair.A, pair.B)
				pairs = append(pairs, p.withDoubt(pair))
			}
		})
	}
	return pairs
}

// Why returns a phrase that says why the rules subsumed and undeclared do or do not report entries a
// and b, such as "not judged: fewer actions are shared than min-shared".
func (p *Pass) Why(a, b int) string {
	if p.AreOne(a, b) {
		return "not judged: copies and mirrors count as one skill"
	}
	return p.judge(p.Pair(a, b)).Why
}

// compare orders pairs by which is better to report, when several differ only in which copy of a
// skill they have. The most severe comes first, and then one with an entry that --candidate named.
func (p judgedPair) compare(other judgedPair) int {
	return cmp.Or(p.severity.Compare(other.severity), lists.TrueFirst(p.hasCandidate, other.hasCandidate), cmp.Compare(p.Rule, other.Rule),
		cmp.Compare(other.Containment(), p.Containment()), p.A-other.A, p.B-other.B)
}

// judgeActions returns the verdicts to report. A skill with its copies and mirrors forms a group,
// and two groups get at most one verdict: that of the pair of members that judgedPair.compare puts
// first. Each set of copies also gets at most one verdict about its own members.
func (p *Pass) judgeActions() []judgedPair {
	closest := map[pairKey]judgedPair{}
	try := func(key pairKey, pair index.Pair) {
		pair.Declared = p.IsDeclared(pair.A, pair.B)
		judged := p.judge(pair)
		if best, seen := closest[key]; judged.Rule != "" && (!seen || judged.compare(best) < 0) {
			closest[key] = judged
		}
	}
	for _, block := range p.Signatures().Blocks {
		block.Left, block.Right = p.representatives(block.Left), p.representatives(block.Right)
		p.EachPair(block, func(pair index.Pair) {
			if !p.AreOne(pair.A, pair.B) {
				try(p.keyOf(pair.A, pair.B), pair)
			}
		})
	}
	for set, pairs := range p.copyPairs() {
		for _, pair := range pairs {
			try(pairKey{depth: wholeSet, low: set}, p.Pair(pair.a, pair.b))
		}
	}
	return slices.SortedFunc(maps.Values(closest), judgedPair.compare)
}

// representatives returns the subset of skills that needs to be judged. Copies and mirrors get the
// same verdict if they name the same skills and agree in being imported or not. Of those, it keeps
// the one with the fewest actions, since the shared actions are the largest fraction of its own.
// Candidates and skills that are set aside are always kept.
func (p *Pass) representatives(skills []int) []int {
	type kind struct {
		group      int
		isImported bool
		handOffs   string
	}
	bySize := slices.SortedStableFunc(slices.Values(skills), func(a, b int) int { return len(p.Signatures().Of[a]) - len(p.Signatures().Of[b]) })
	return lists.Set(lists.UniqueBy(bySize, func(s int) kind {
		if p.Entries[s].IsCandidate || p.IsAside(s) {
			return kind{group: -1 - s}
		}
		return kind{p.Grouping().GroupOf[s], p.Entries[s].IsImported, strings.Join(p.Entries[s].HandOffs, "/")}
	}))
}

func (p *Pass) actionFindings(rule finding.Rule, message func(pair index.Pair, smaller, larger string) string) (findings []finding.Finding) {
	signatures := p.Signatures()
	for _, pair := range p.verdicts() {
		if pair.Rule != rule {
			continue
		}
		smaller, larger := p.DisplayNames(pair.A, pair.B)
		if len(signatures.Of[pair.A]) > len(signatures.Of[pair.B]) {
			smaller, larger = larger, smaller
		}
		shared, actions := signatures.Table.Shared(pair.A, pair.B), p.SharedActions(pair.A, pair.B)
		text := message(pair.Pair, smaller, larger)
		if doubt := doubtOf(pair.Pair); doubt != "" {
			text += "; " + doubt
		}
		f := finding.Finding{
			Entries: []int{pair.A, pair.B}, Level: pair.Level, Score: pair.Containment(), Evidence: finding.Actions(actions), Message: text, IsLead: pair.IsLead,
			Members: []finding.Member{p.memberAtAction(pair.A, shared), p.memberAtAction(pair.B, shared)},
			Content: finding.Digest(slices.Sorted(slices.Values(actions))...), PlainLevel: p.plainVerdict(pair.Pair).Level,
		}
		if p.AreOne(pair.A, pair.B) {
			f = p.ofCopies(f)
		}
		findings = append(findings, f)
	}
	return findings
}

// memberAtAction returns entry s as a member, located where it first uses one of actions, which
// must be sorted.
func (p *Pass) memberAtAction(s int, actions []uint32) finding.Member {
	skill, member := &p.Entries[s], p.member(s)
	first := slices.IndexFunc(skill.Actions, func(id uint32) bool { return lists.Has(actions, id) })
	if first < 0 {
		return member
	}
	if at := skill.SeenAt[first]; at.Path == skill.Path {
		member.Line = at.Line
	} else {
		member.SetSeenAt(at.Path, at.Line)
	}
	return member
}

// These thresholds decide when a pair that shares enough actions to be an error is reported only as
// a note. They were chosen on labelled errors from the same catalogs that the likelihood is fitted
// on; see docs/accuracy.md.
const (
	// Skills that use one library for different things share its calls, and little else. So a pair
	// is in doubt if its code differs by at least otherCodeWords words, and its likelihood of doing
	// the same job is below doubtedLikelihood.
	otherCodeWords    = 25
	doubtedLikelihood = 0.7
	// A few shared actions in a long text are seldom its main subject. So a pair is in doubt if
	// both bodies have over wordsPerAction words for each distinctive shared action, and its
	// likelihood is below incidentalLikelihood.
	wordsPerAction       = 40
	incidentalLikelihood = 0.4
)

// withDoubt sets the fields of pair that give reasons to doubt it. A pair can share enough actions
// to block, and still be for different jobs.
func (p *Pass) withDoubt(pair index.Pair) index.Pair {
	a, b := pair.A, pair.B
	likelihood, otherCode := p.comparer().WithoutHandOffs(a, b), p.OtherCode(a, b)
	pair.Doubtful = otherCode >= otherCodeWords && likelihood < doubtedLikelihood
	// If the two have the same actions and no other code that differs, the pair is never Incidental,
	// however long their texts are.
	isSameCode := pair.Shared == max(len(p.Entries[a].Actions), len(p.Entries[b].Actions)) && otherCode == 0
	isLong := min(len(p.Texts[a].Body), len(p.Texts[b].Body)) > wordsPerAction*pair.Distinctive
	pair.Incidental = isLong && likelihood < incidentalLikelihood && !isSameCode
	pair.ToldApart = p.NamesInDescription(a, b) && p.NamesInDescription(b, a) && !p.AreOne(a, b)
	pair.Quoted = p.OnlyQuotes(a, b) || p.OnlyQuotes(b, a)
	return pair
}

// Subsumed is the rule that reports a skill whose actions are all in one other skill.
const Subsumed finding.Rule = "subsumed"

var subsumedRule = Definition{
	Name:        Subsumed,
	Summary:     "A skill does nothing that another does not",
	Fix:         "If they do one job, merge the smaller into the larger, or take its work out of the larger. If not, label them distinct.",
	Level:       corpus.Error,
	IsAboutPair: true,
	find:        (*Pass).findSubsumed,
}

func (p *Pass) findSubsumed() []finding.Finding {
	return p.actionFindings(Subsumed, func(pair index.Pair, smaller, larger string) string {
		return fmt.Sprintf("all %d actions of %s are also in %s", pair.Shared, smaller, larger)
	})
}

// Undeclared is the rule that reports two skills that share actions, if neither names the other.
const Undeclared finding.Rule = "undeclared"

var undeclaredRule = Definition{
	Name:        Undeclared,
	Summary:     "Two skills use the same actions, and neither names the other",
	Fix:         "If they do one job, merge them. If not, say in one of them when to use the other, by name.",
	Level:       corpus.Error,
	IsAboutPair: true,
	find:        (*Pass).findUndeclared,
}

func (p *Pass) findUndeclared() []finding.Finding {
	return p.actionFindings(Undeclared, func(pair index.Pair, smaller, larger string) string {
		return fmt.Sprintf("%s shares %d of its %d actions with %s, and neither names the other", smaller, pair.Shared, pair.Smaller, larger)
	})
}
