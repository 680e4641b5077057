package calibrate

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// Reach is the share of planted duplicates of each kind that the gate catches; nil for an empty catalog.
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

// tryPlants generates each kind of duplicate of one skill, and judges each separately against the
// index.
func tryPlants(ctx context.Context, index *detector.Index, files corpus.Entry) (Unguarded, error) {
	skill := Unguarded{Name: files.Name, Path: files.Main.Path}
	source, _ := corpus.ReadEntry(files)
	for _, kind := range kinds {
		findings, err := index.Judge(ctx, kind.make(source, plantName).Root())
		// A planted skill that exceeds a size limit has no findings, and counts as missed.
		if err != nil && !errors.Is(err, detector.ErrRefused) {
			return skill, err
		}
		if !slices.ContainsFunc(findings, func(f detector.Finding) bool { return f.Level != corpus.Note && index.Involves(f, files.Main.Path) }) {
			skill.Missed = append(skill.Missed, kind.name)
		}
	}
	return skill, nil
}
