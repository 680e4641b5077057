package detector

import (
	"context"
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/internal/parallel"
	"github.com/overlap-lint/overlap/detector/prose"
)

// An Index is a catalog that has been read and joined. It is safe for concurrent use.
type Index struct {
	*catalog
	grouping
	shingles   *prose.Shingles
	signatures [][]uint32 // sorted
	table      *action.Table
	suspects   []action.Block
	judged     int64 // pairs
	speakers   func() []map[int][]int
	newcomers  func() *newcomerIndex
}

func (g Gate) index(ctx context.Context, input Input, need depth) (*Index, error) {
	c, err := g.read(ctx, input, need)
	if err != nil {
		return nil, err
	}
	return newIndex(c), ctx.Err()
}

func newIndex(c *catalog) *Index {
	x := &Index{catalog: c, shingles: prose.NewShingles(c.texts, c.meter)}
	x.join(c.gate.Stages.Copies(x.shingles, copyPercent))
	x.newcomers = sync.OnceValue(x.indexForNewcomers)
	return x
}

// join groups the skills, and then compares their actions: a group counts once in an action's spread.
func (x *Index) join(copies []prose.Link) {
	policy, stages := x.gate.Policy, x.gate.Stages
	x.grouping, x.speakers = x.group(copies), sync.OnceValue(x.indexSpeakers)
	x.signatures = make([][]uint32, len(x.skills))
	parallel.For(len(x.skills), func(i int) {
		x.signatures[i] = slices.Clone(x.skills[i].actions)
		slices.Sort(x.signatures[i])
	})
	identity := action.Patterns{}.With(policy.Identity)
	distinctive := make([]bool, x.actions.Len())
	for id, spread := range join.Spread(x.signatures, x.actions.Len(), x.groups) {
		distinctive[id] = spread > 0 && stages.Distinctive(policy, int(spread), len(policy.Identity) > 0 && identity.Match(x.actions.String(uint32(id))))
	}
	x.table = action.NewTable(x.signatures, distinctive, x.meter)
	x.findSuspects()
}

// findSuspects counts the judged pairs, and keeps those that are not within one
// group: 10,000 near-copies are 50 million pairs, and one finding.
func (x *Index) findSuspects() {
	stages, minShared := x.gate.Stages, x.gate.Policy.MinShared
	kept, judged := make([][]action.Block, len(x.skills)), make([]int64, len(x.skills))
	stages.Suspects(x.table, func(block action.Block) {
		// Every signature of a block is at the floor or above, and the class asks no more of its size.
		if stages.Classify(action.Overlap{Shared: block.Shared, Distinctive: block.Distinctive, Smaller: block.Shared}, minShared) == action.Judged {
			judged[block.Left[0]] += block.Pairs()
		}
		isOutside := func(s int) bool { return x.groupOf[s] != x.groupOf[block.Left[0]] }
		if slices.ContainsFunc(block.Left, isOutside) || slices.ContainsFunc(block.Right, isOutside) {
			kept[block.Left[0]] = append(kept[block.Left[0]], block)
		}
	})
	x.suspects = slices.Concat(kept...)
	for _, pairs := range judged {
		x.judged += pairs
	}
}

func (x *Index) count() action.Counts {
	return x.gate.Stages.Count(x.table, x.judged, x.gate.Policy.MinShared)
}

func isDistinctive(policy Policy, spread int, isIdentity bool) bool {
	return isIdentity || policy.MaxSpread == 0 || spread <= policy.MaxSpread
}

// Report applies every rule.
func (x *Index) Report() Report { return x.reportWith(maxSimilar) }

func (x *Index) reportWith(mostSimilar int) Report {
	findings, reported := x.identityFindings()
	families := x.families()
	var passages, similar, scenarios []Finding
	var counts action.Counts
	parallel.Do(
		func() { similar = x.similarFindings(families, reported, mostSimilar) },
		func() {
			passages = x.passageFindings(families, reported)
			scenarios = scenarioFindings(x.gate.Stages.Scenarios(x.prints, x.gate.Policy.Scope))
			counts = x.count()
		},
	)
	return x.report(slices.Concat(findings, x.familyFindings(families), passages, withoutPairsOf(similar, passages), scenarios), counts)
}

// identityFindings applies the rules that can block or warn about skills.
func (x *Index) identityFindings() ([]Finding, groupPairs) {
	pairs, reported := x.pairFindings()
	return slices.Concat(x.copyFindings(), pairs, x.sameNameFindings(reported)), reported
}

// report decides which findings are shown, and what they amount to.
func (c *catalog) report(findings []Finding, counts action.Counts) Report {
	report := Report{
		Coverage: Coverage{Skills: len(c.skills), Features: c.features, Scenarios: len(c.prints), Counts: counts},
		Problems: c.problems,
		Stale:    []Entry{},
		Work:     Work{c.bytesScanned, c.meter.Load()},
	}
	sortFindings(findings)
	report.Findings = append([]Finding{}, findings...)
	for _, baseline := range c.input.Baselines {
		report.Stale = append(report.Stale, c.withoutKnown(&report, findings, baseline)...)
	}
	c.withoutWaived(&report)
	if len(c.input.Candidates) > 0 {
		report.Findings = slices.DeleteFunc(report.Findings, func(f Finding) bool { return !f.involvesCandidate() })
	}
	report.Outcome = c.gate.Stages.Outcome(c.gate.Policy, report)
	return report
}

// isAskedAbout reports whether a pair involves a candidate, if there are any.
func (c *catalog) isAskedAbout(a, b int) bool {
	return len(c.input.Candidates) == 0 || c.skills[a].isCandidate || c.skills[b].isCandidate
}

func (f Finding) involvesCandidate() bool {
	return slices.ContainsFunc(f.Members, func(m Member) bool { return m.isCandidate })
}

// Skills lists the skills that could be judged, by path. Their positions here are the numbers in a Pair.
func (x *Index) Skills() []corpus.SkillFiles {
	files := make([]corpus.SkillFiles, len(x.skills))
	for i := range x.skills {
		files[i] = x.skills[i].files
	}
	return files
}

// HandOffs returns the names, in lower case, of the other skills that one names.
func (x *Index) HandOffs(skill int) []string { return slices.Clone(x.skills[skill].handOffs) }

// IsCompared reports whether a skill's body is long enough to be a copy of another.
func (x *Index) IsCompared(skill int) bool { return len(x.texts[skill].Body) >= prose.MinWords }

// Policy is that of the gate that built the index.
func (x *Index) Policy() Policy { return x.gate.Policy }

// Problems lists the files that were read with doubt, or not at all.
func (x *Index) Problems() []corpus.Problem { return slices.Clone(x.problems) }

// member returns a skill as a member, at the start of its body.
func (c *catalog) member(s int) Member {
	skill := &c.skills[s]
	return Member{
		Name: skill.name, Path: skill.path, Line: c.texts[s].Line(0), Imported: skill.imported,
		sketch: sync.OnceValue(func() string { return c.sketch(s) }), isCandidate: skill.isCandidate,
	}
}

func (c *catalog) members(skills []int) []Member {
	members := make([]Member, len(skills))
	for i, s := range skills {
		members[i] = c.member(s)
	}
	return members
}

func (c *catalog) anyAuthored(skills ...int) bool {
	return slices.ContainsFunc(skills, func(s int) bool { return !c.skills[s].imported })
}
