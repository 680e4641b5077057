package rules

import (
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Settings is what the rules need of the gate.
type Settings struct {
	// Verdict judges a pair by its actions; with plain, as if neither --advisory nor --strict were given.
	Verdict                          func(pair index.Pair, plain bool) Verdict
	IsFork, IsSameTrigger, IsSameJob func(likelihood.Pair) bool
	// Triggers returns the phrases that a description quotes, and Clauses parts it by what it is and is not for.
	Triggers func(description string) []string
	Clauses  func(description string) (serves, declines string)
	// LevelOf gives the level of a rule's most severe findings.
	LevelOf func(finding.Rule) corpus.Level
	// IsSet reports whether levels names a rule.
	IsSet       func(finding.Rule) bool
	Decisions   []Decision
	MostSimilar int // for each skill
}

// A Pass is one run of the rules over an index.
type Pass struct {
	*index.Index
	Settings
	Space *likelihood.Space

	distinct       map[pairKey]bool // true if a person said so
	sketches       []sketch         // by skill: one may be in thousands of findings
	comparer       func() *likelihood.Comparer
	verdicts       func() []judgedPair
	copyPairs      func() [][][2]int
	featureDigests func() map[string]uint64
}

// NewPass returns a pass, for one Run.
func NewPass(x *index.Index, space *likelihood.Space, settings Settings) *Pass {
	p := &Pass{Index: x, Space: space, Settings: settings, distinct: map[pairKey]bool{}}
	p.sketches = make([]sketch, len(x.Entries))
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

// member returns a skill as a member, at the start of its body.
func (p *Pass) member(s int) finding.Member {
	skill, x := &p.Entries[s], p.Index
	member := finding.Member{Kind: skill.Kind, Name: skill.Name, Path: skill.Path, Line: x.Texts[s].Line(0), Imported: skill.Imported}
	cached := &p.sketches[s]
	return finding.WithSketch(member, func() string {
		cached.once.Do(func() { cached.text = finding.Sketch(x.Words.Strings(x.Texts[s].Body)) })
		return cached.text
	})
}

type sketch struct {
	once sync.Once
	text string
}

func (p *Pass) members(skills ...int) []finding.Member {
	members := make([]finding.Member, len(skills))
	for i, s := range skills {
		members[i] = p.member(s)
	}
	return members
}

const quotedWords = 12

// quote gives a few words of a body, as they were compared.
func (p *Pass) quote(s, start int) string {
	body := p.Texts[s].Body[start:]
	return `"` + prose.Spell(p.Words.Strings(body[:min(len(body), quotedWords)])) + ` …"`
}

// blockingIf returns the level of a finding that blocks unless it is repaired upstream.
func blockingIf(authored bool) corpus.Level {
	if authored {
		return corpus.Error
	}
	return corpus.Warning
}
