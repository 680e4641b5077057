package calibrate

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
)

// A Step is the result that one threshold would give. Values that cannot be computed are nil.
type Step struct {
	Threshold float64 `json:"threshold"`
	Blocked   int     `json:"blocked"` // pairs in the catalog that shared actions would block
	// Reach is the share of planted skills that would be blocked. Each has new prose, and keeps
	// between half and nearly all of a real skill's actions.
	Reach     *float64 `json:"reach"`
	Precision *float64 `json:"precision"` // on the labelled pairs
	Recall    *float64 `json:"recall"`
}

const firstStep = 6 // the sweep starts at 6 steps of 0.05, which is 0.30

func sweep(ctx context.Context, index *detector.Index, seed uint64) (rows []Step, err error) {
	plants, err := plantScores(ctx, index, seed)
	pairs, overlaps := blockable(index), lists.Count(index.Labels(), detector.Label.IsOverlap)
	for step := int64(firstStep); step < steps; step++ {
		threshold := action.Fraction{Num: step, Den: steps}
		caught := lists.Count(plants, func(score float64) bool { return action.Decimal(score).Above(threshold) })
		above := lists.Filter(pairs, func(p detector.Pair) bool { return p.Score().Above(threshold) })
		labelled := lists.Count(above, func(p detector.Pair) bool { return p.Label != "" })
		wrong := lists.Count(above, func(p detector.Pair) bool { return p.Label == distinct })
		rows = append(rows, Step{
			Threshold: threshold.Float(), Blocked: len(above) - wrong, Reach: share(caught, len(plants)),
			Precision: share(labelled-wrong, labelled), Recall: share(labelled-wrong, overlaps),
		})
	}
	return rows, err
}

func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// blockable returns, for each two groups, the closest pair that some threshold would block.
func blockable(index *detector.Index) []detector.Pair {
	pairs := lists.Filter(index.Judged(), func(p detector.Pair) bool { return p.Authored && !p.IsSpared() })
	sortPairs(pairs)
	return lists.UniqueBy(pairs, func(p detector.Pair) [2]int { return p.Groups })
}

// plantScores plants variants of sampled skills, and returns the containment that the gate computes
// for each, or 0 if it is not judged. Skills with fewer actions than min-shared are not sampled,
// since no threshold protects them.
func plantScores(ctx context.Context, index *detector.Index, seed uint64) ([]float64, error) {
	const least, most = 0.5, 0.98
	skills, random := index.Skills(), rand.New(rand.NewPCG(seed, 1))
	var plants []plant.Files
	for _, s := range random.Perm(len(skills)) {
		signature, err := index.Signature(skills[s].Main.Path)
		if err != nil || len(signature) <= index.Policy().MinShared {
			continue
		}
		random.Shuffle(len(signature), func(i, j int) { signature[i], signature[j] = signature[j], signature[i] })
		keptShare := least + (most-least)*random.Float64()
		kept := lists.Map(signature[:int(float64(len(signature))*keptShare)], func(seen action.Sighting) string { return seen.Action })
		plants = append(plants, plant.Acting(plantName, path.Dir(skills[s].Main.Path), kept, len(signature)-len(kept)))
		if len(plants) == maxSampled {
			break
		}
	}
	scores := make([]float64, len(plants))
	return scores, parallel.Try(ctx, len(plants), func(i int) error {
		pairs, err := index.Pairs(ctx, plants[i].Root())
		for _, pair := range pairs {
			if !pair.Declared && !pair.IsSpared() {
				scores[i] = max(scores[i], pair.Containment())
			}
		}
		if errors.Is(err, detector.ErrRefused) {
			return nil
		}
		return err
	})
}

// A Cost is the share of planted duplicates that the sweep catches at the default threshold, and at a looser one.
type Cost struct {
	AtDefault     float64 `json:"at_default"`
	AtRecommended float64 `json:"at_recommended"`
}

// costOf returns nil if recommended is nil or no looser than the default, or if nothing could be planted.
func costOf(sweep []Step, recommended *float64) *Cost {
	byDefault := detector.DefaultPolicy().MaxOverlap
	if recommended == nil || *recommended <= byDefault || sweep[0].Reach == nil {
		return nil
	}
	reachAt := func(threshold float64) float64 { return *sweep[int(math.Round(threshold*steps))-firstStep].Reach }
	return &Cost{reachAt(byDefault), reachAt(*recommended)}
}
