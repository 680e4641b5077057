package rules

import (
	"cmp"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Tolerance is the part of a policy that decides how severe a finding is.
type Tolerance struct {
	MaxOverlap float64 // the containment above which an undeclared pair blocks
	// MinLikelihood is the lowest likelihood at which the same-job rule reports a pair.
	MinLikelihood float64
	// Levels overrides the default level of a rule. Off turns the rule off.
	Levels   map[finding.Rule]corpus.Level
	Advisory bool // undeclared pairs do not block
	Strict   bool // every authored undeclared pair blocks
}

// LevelOf returns the level of a rule's most severe findings.
func (t Tolerance) LevelOf(rule finding.Rule) corpus.Level {
	return cmp.Or(t.Levels[rule], Named(rule).Level)
}

// Settings holds the inputs of a pass besides the index.
type Settings struct {
	Tolerance
	// Verdict judges a pair by its actions. It is Judge, unless a mutant has wrapped it.
	Verdict     func(Tolerance, index.Pair) Verdict
	Decisions   []Decision
	MostSimilar int // the most similar notes to report for each skill
}

// A Pass is one run of the rules over an index.
type Pass struct {
	*index.Index
	Settings
	Space *likelihood.Space

	distinct       map[pairKey]bool // pairs labelled distinct; true if a person wrote the label
	sketches       []func() string  // by entry; each is cached, since one entry may be in thousands of findings
	comparer       func() *likelihood.Comparer
	verdicts       func() []judgedPair
	copyPairs      func() [][]entryPair
	featureDigests func() map[string]uint64
}

// NewPass returns a pass over x. Call Run on it once.
func NewPass(x *index.Index, space *likelihood.Space, settings Settings) *Pass {
	p := &Pass{Index: x, Space: space, Settings: settings, distinct: map[pairKey]bool{}}
	p.sketches = lists.Map(lists.Range(len(x.Entries)), func(s int) func() string {
		return sync.OnceValue(func() string { return finding.Sketch(x.Words.Strings(x.Texts[s].Body)) })
	})
	p.comparer = sync.OnceValue(space.Comparer)
	p.verdicts = sync.OnceValue(p.judgeActions)
	p.copyPairs = sync.OnceValue(p.pairCopies)
	p.featureDigests = sync.OnceValue(p.digestFeatures)
	for _, d := range settings.Decisions {
		if key := p.decidedAs(d.A, d.B); d.Label == Distinct {
			p.distinct[key] = p.distinct[key] || !d.ByJudge
		}
	}
	return p
}

// member returns entry s as a member of a finding, located at the start of its body.
func (p *Pass) member(s int) finding.Member {
	skill, x := &p.Entries[s], p.Index
	member := finding.Member{
		Kind: skill.Kind, Name: skill.FolderName, Path: skill.Path, Line: x.Texts[s].Line(0), Imported: skill.IsImported, SetAside: x.IsAside(s),
		Sketch: p.sketches[s],
	}
	if installed := skill.Files.Installed; installed != nil {
		member.Called = installed.Called
	}
	return member
}

func (p *Pass) members(skills ...int) []finding.Member { return lists.Map(skills, p.member) }

const quotedWords = 12

// quote returns a few words of the body of entry s from position start, in the normalised form in
// which they were compared.
func (p *Pass) quote(s, start int) string {
	body := p.Texts[s].Body[start:]
	return `"` + prose.Spell(p.Words.Strings(body[:min(len(body), quotedWords)])) + ` …"`
}

// both names two entries for a message.
func (p *Pass) both(a, b int) string {
	left, right := p.DisplayNames(a, b)
	return left + " and " + right
}
