package calibrate

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"sync/atomic"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
)

// Reach holds, for each kind of generated duplicate, the fraction that got an error or a warning.
// The functions of the same names in package plant generate them from a sample of the catalog's
// skills. The fields are nil for an empty catalog.
type Reach struct {
	Copy       *float64 `json:"copy"`
	Paraphrase *float64 `json:"paraphrase"`
	Slice      *float64 `json:"slice"`
	Drift      *float64 `json:"drift"`
}

// An Unguarded skill is one that can be duplicated with no error or warning.
type Unguarded struct {
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	Missed []string `json:"missed"` // the kinds of planted duplicate that were missed
}

const (
	maxSampled = 100
	plantName  = "overlap-planted-newcomer"
)

var kinds = []struct {
	name string
	make func(source corpus.Source, name string) plant.Files
}{{"copy", plant.Copy}, {"paraphrase", plant.Paraphrase}, {"slice", plant.Slice}, {"drift", plant.Drift}}

func (r *Result) measureReach(ctx context.Context, index *detector.Index, options Options) error {
	skills := index.Skills()
	sample := newDeck(len(skills), rand.New(rand.NewPCG(options.Seed, 0))).deal(min(len(skills), maxSampled))
	slices.Sort(sample)

	tried := make([]Unguarded, len(sample))
	var done atomic.Int64
	err := parallel.Try(ctx, len(sample), func(i int) (err error) {
		tried[i], err = tryPlants(ctx, index, skills[sample[i]])
		if options.Progress != nil {
			options.Progress(int(done.Add(1)), len(sample))
		}
		return err
	})
	if err != nil {
		return err
	}

	caught := func(kind string) *float64 {
		return share(lists.Count(tried, func(skill Unguarded) bool { return !slices.Contains(skill.Missed, kind) }), len(tried))
	}
	r.Reach = Reach{caught("copy"), caught("paraphrase"), caught("slice"), caught("drift")}
	r.Sampled = len(tried)
	r.Unguarded = slices.DeleteFunc(tried, func(skill Unguarded) bool { return len(skill.Missed) == 0 })
	slices.SortStableFunc(r.Unguarded, func(a, b Unguarded) int { return len(b.Missed) - len(a.Missed) })
	return nil
}

// tryPlants generates each kind of duplicate of the skill in files, and checks each separately
// against the catalog in index. The result lists the kinds that got no error or warning about that
// skill.
func tryPlants(ctx context.Context, index *detector.Index, files corpus.Entry) (Unguarded, error) {
	skill := Unguarded{Name: files.Name, Path: files.Main.Path}
	twins := index.Twins(files.Main.Path)
	catchesPlant := func(f detector.Finding) bool { return f.Level != corpus.Note && slices.ContainsFunc(twins, f.Has) }
	source, _ := corpus.ReadEntry(files)
	for _, kind := range kinds {
		findings, err := index.Judge(ctx, kind.make(source, plantName).Root())
		// A planted skill that exceeds a size limit has no findings, and counts as missed.
		if err != nil && !errors.Is(err, detector.ErrRefused) {
			return skill, err
		}
		if !slices.ContainsFunc(findings, catchesPlant) {
			skill.Missed = append(skill.Missed, kind.name)
		}
	}
	return skill, nil
}

// A Step is one row of a table that shows what each value of max-overlap would catch. Values that
// cannot be computed are nil.
type Step struct {
	Threshold float64 `json:"threshold"`
	Blocked   int     `json:"blocked"` // pairs in the catalog that would be errors at this threshold
	// Reach is the share of generated duplicates that would be blocked. Each of them has new prose,
	// and keeps between half and nearly all of a real skill's actions.
	Reach *float64 `json:"reach"`
	// Precision is the fraction of the labelled pairs above Threshold that are labelled as
	// overlapping. Recall is the fraction of all pairs with that label that would be blocked.
	Precision *float64 `json:"precision"`
	Recall    *float64 `json:"recall"`
}

const firstStep = 6 // the lowest threshold that sweep tries is 6 × 0.05 = 0.30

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

// blockable returns the pairs that would block if max-overlap were low enough. A skill and its
// copies count as one: if A2 is a copy of A, then of the pairs (A, B) and (A2, B) only the one with
// the higher overlap is returned.
func blockable(index *detector.Index) []detector.Pair {
	pairs := lists.Filter(index.Judged(), func(p detector.Pair) bool { return p.Authored && !p.IsSpared() })
	sortPairs(pairs)
	return lists.UniqueBy(pairs, func(p detector.Pair) [2]int { return p.Groups })
}

// plantScores generates partial duplicates of sampled skills. For each, it returns the highest
// overlap of actions with a skill in the catalog, or 0 if no threshold could block it. Only skills
// with more actions than the min-shared setting are sampled, because a partial duplicate of a
// smaller skill shares too few actions to be compared.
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

// A Cost shows what is lost by raising the threshold above its default: the share of generated
// duplicates that is caught at each of the two values.
type Cost struct {
	AtDefault     float64 `json:"at_default"`
	AtRecommended float64 `json:"at_recommended"`
}

// costOf looks up in sweep the share of generated duplicates that is caught at the default
// max-overlap and at recommended. It returns nil if recommended is nil or no higher than the
// default, or if no duplicates could be generated.
func costOf(sweep []Step, recommended *float64) *Cost {
	byDefault := detector.DefaultPolicy().MaxOverlap
	if recommended == nil || *recommended <= byDefault || sweep[0].Reach == nil {
		return nil
	}
	reachAt := func(threshold float64) float64 { return *sweep[int(math.Round(threshold*steps))-firstStep].Reach }
	return &Cost{reachAt(byDefault), reachAt(*recommended)}
}
