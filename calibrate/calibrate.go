package calibrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// Options says how much to sample. Start from DefaultOptions.
type Options struct {
	Sizes  []int // of the subsets; nil is 12, 20, 33, then doubling, then the whole
	Trials int   // random subsets to draw at each size
	Seed   uint64
	// Progress, if set, is called with the number of skills whose planted duplicates have been
	// judged.
	Progress func(done, total int)
}

// MaxTrials is the most subsets drawn at one size.
const MaxTrials = 100_000

// DefaultOptions are those of the command line.
func DefaultOptions() Options { return Options{Trials: 40, Seed: 1} }

// A Result is a whole calibration.
type Result struct {
	Advice
	Skills    int                `json:"skills"`
	Trials    int                `json:"trials"`
	Silenced  []detector.Finding `json:"silenced"` // above the current threshold, and not above the recommended one
	Sizes     []Point            `json:"sizes"`
	Reach     Reach              `json:"reach"`
	Sampled   int                `json:"sampled"` // skills that Reach was measured on
	Unguarded []Unguarded        `json:"unguarded"`
	Sweep     []Step             `json:"sweep"`
	// Cost is set if the recommended value is looser than the default.
	Cost *Cost `json:"cost,omitempty"`
}

// Run calibrates the catalog of an index.
func Run(ctx context.Context, index *detector.Index, options Options) (Result, error) {
	skills := len(index.Skills())
	if err := options.validate(skills); err != nil {
		return Result{}, err
	}
	pairs := index.Judged()
	result := Result{Advice: adviseOn(index, pairs), Skills: skills, Trials: options.Trials}
	result.Sizes = curve(pairsOf(pairs).accepted, skills, options)
	result.Silenced = silenced(index, result.Advice)
	var err error
	if result.Sweep, err = sweep(ctx, index, options.Seed); err != nil {
		return result, err
	}
	result.Cost = costOf(result.Sweep, result.Recommended)
	return result, result.measureReach(ctx, index, options)
}

func (o Options) validate(skills int) error {
	if o.Trials < 1 || o.Trials > MaxTrials {
		return fmt.Errorf("trials must be from 1 to %d, not %d", MaxTrials, o.Trials)
	}
	for _, size := range o.Sizes {
		if size < 2 || size > skills {
			return fmt.Errorf("a size must be from 2 to the catalog's %d skills, not %d", skills, size)
		}
	}
	return nil
}

func silenced(index *detector.Index, advice Advice) []detector.Finding {
	if advice.Recommended == nil {
		return []detector.Finding{}
	}
	return slices.DeleteFunc(index.ActionReport().Findings, func(f detector.Finding) bool {
		isStrict := index.Policy().Strict && f.Level == corpus.Error
		return f.Rule != detector.Undeclared || f.Level == corpus.Note || isStrict || f.Score > *advice.Recommended
	})
}
