package detector

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// Each package below sees only the stages that it calls, bound to the policy.

func (g Gate) reader(input Input, need load.Depth) load.Reader {
	stages := g.Stages
	return load.Reader{
		Config: g.indexConfig(), Options: g.Policy.Options, DistinctTags: g.Policy.DistinctTags,
		Need: need, Memo: input.Memo, Progress: input.Progress,
		Entry:   facts.Stages{Read: stages.readEntry, Parse: stages.Parse, Clearing: stages.Clearing, Actions: stages.Actions},
		Extract: stages.Extract, Find: stages.Find, Mentions: stages.Mentions, Feature: stages.ReadFeature,
		Catalog: stages.Catalog, Neighbours: stages.Neighbours,
	}
}

func (g Gate) indexConfig() index.Config {
	policy, stages := g.Policy, g.Stages
	return index.Config{
		MinShared: policy.MinShared, MaxSpread: policy.MaxSpread, Kinds: policy.KindsRead(), Cut: policy.DescriptionCut,
		Seen:     stages.Seen,
		Platform: stages.Platform(policy), Identity: action.Patterns{}.With(policy.Identity),
		Reread: stages.readEntry, Blocks: stages.Suspects, Classify: stages.Classify, Count: stages.Count,
		Trees: stages.Trees, Copies: stages.Copies, Groups: stages.Groups, Families: stages.Families,
		Passages: stages.Passages, Nearest: stages.Nearest,
		Distinctive: func(spread int, isIdentity bool) bool { return stages.Distinctive(policy, spread, isIdentity) },
		Weigh:       func(texts prose.Catalog) prose.Space { return stages.Weigh(DistinctiveWeights, texts) },
		PlainName:   stages.PlainName, Covers: stages.Covers, Outlines: stages.Outlines, Repeats: stages.Repeats,
		Scenarios: func(prints []scenario.Print) []scenario.Group { return stages.Scenarios(prints, policy.Scope) },
	}
}

func (x *Index) pass() *rules.Pass {
	policy, stages := x.gate.Policy, x.gate.Stages
	return rules.NewPass(x.index, x.space, rules.Settings{
		MostSimilar: rules.Nearest, Decisions: x.resolution.Decisions, IsFork: stages.IsFork, IsSameTrigger: stages.IsSameTrigger,
		Triggers: stages.Triggers, Clauses: stages.Clauses,
		IsSameJob: func(pair ClosePair) bool { return stages.IsSameJob(policy, pair) },
		IsSet:     func(rule Rule) bool { return policy.Levels[rule] != "" },
		LevelOf:   func(rule Rule) corpus.Level { return stages.LevelOf(policy, rule) },
		Verdict: func(pair Pair, plain bool) Verdict {
			asked := policy
			if plain {
				asked.Advisory, asked.Strict = false, false
			}
			return stages.Verdict(asked, pair)
		},
	})
}

func everyRule(*rules.Definition) bool { return true }

func (s Stages) readEntry(entry corpus.Entry) (corpus.Source, []corpus.Problem) {
	return s.ReadEntry(entry, s.Decode)
}
