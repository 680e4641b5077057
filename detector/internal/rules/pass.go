package rules

import (
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// Settings is what the rules need of the gate.
type Settings struct {
	// Verdict judges a pair by its actions; with plain, as if neither --advisory nor --strict were given.
	Verdict func(pair index.Pair, plain bool) (rule string, level corpus.Level, reported bool)
	// JudgeCopies has subsumed take a group of copies too, once. It is for a run without the copy rule.
	JudgeCopies bool
	MostSimilar int
}

// A Pass is one run of the rules over an index.
type Pass struct {
	*index.Index
	Settings

	reported map[index.GroupPair]bool // pairs that an earlier rule has
	alone    map[[2]int]bool          // skills that are the only members of an earlier note
	verdicts func() []judgedPair
}

// NewPass returns a pass, for one Run.
func NewPass(x *index.Index, settings Settings) *Pass {
	p := &Pass{Index: x, Settings: settings, reported: map[index.GroupPair]bool{}, alone: map[[2]int]bool{}}
	p.verdicts = sync.OnceValue(p.judgeActions)
	return p
}

func (p *Pass) report(a, b int) { p.reported[p.Grouping().PairOf(a, b)] = true }

func (p *Pass) isReported(a, b int) bool { return p.reported[p.Grouping().PairOf(a, b)] }

// member returns a skill as a member, at the start of its body.
func (p *Pass) member(s int) finding.Member {
	skill, x := &p.Skills[s], p.Index
	member := finding.Member{Name: skill.Name, Path: skill.Path, Line: x.Texts[s].Line(0), Imported: skill.Imported, New: skill.IsCandidate}
	return finding.WithSketch(member, sync.OnceValue(func() string { return finding.Sketch(x.Words.Strings(x.Texts[s].Body)) }))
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
	return `"` + strings.Join(p.Words.Strings(body[:min(len(body), quotedWords)]), " ") + ` …"`
}

// BlockingIf returns the level of a finding that blocks unless it is repaired upstream.
func BlockingIf(authored bool) corpus.Level {
	if authored {
		return corpus.Error
	}
	return corpus.Warning
}
