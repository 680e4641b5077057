package calibrate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// Options says how many random subsets of the catalog Run draws. Start from DefaultOptions.
type Options struct {
	Sizes  []int // the numbers of skills in the subsets; nil means 12, 20, 33, 66, 132 and so on, up to all
	Trials int   // random subsets to draw at each size
	Seed   uint64
	// Progress, if set, is called as Run tests the gate with generated duplicates of sampled
	// skills. done is the number of those skills that are finished.
	Progress func(done, total int)
}

// MaxTrials is the largest value that Options.Trials may have.
const MaxTrials = 100_000

// DefaultOptions returns the options that the calibrate command uses if no flag is given.
func DefaultOptions() Options { return Options{Trials: 40, Seed: 1} }

// A Result is everything that Run measures: the recommended max-overlap, and the evidence for it.
type Result struct {
	Advice
	Skills    int                `json:"skills"`
	Trials    int                `json:"trials"`
	Silenced  []detector.Finding `json:"silenced"` // findings that the recommended max-overlap would turn into notes
	Sizes     []Point            `json:"sizes"`
	Reach     Reach              `json:"reach"`
	Sampled   int                `json:"sampled"` // the number of skills from which duplicates were generated to measure Reach
	Unguarded []Unguarded        `json:"unguarded"`
	Sweep     []Step             `json:"sweep"`
	// Cost says how many fewer duplicates the recommended max-overlap catches. It is set only if
	// that value is higher than the default.
	Cost *Cost `json:"cost,omitempty"`
}

// Run recommends a value of max-overlap for the catalog in index, and measures how many generated
// duplicates the gate catches there.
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

// A Point shows the ceiling (the highest overlap among the pairs that are not taken for duplicates)
// in random subsets of the catalog that have Size skills. The percentiles are over the subsets in
// which some such pair shares enough actions to be compared. They are nil if fewer than a quarter
// of the subsets have one.
type Point struct {
	Size      int      `json:"size"`
	Median    *float64 `json:"median"`
	P10       *float64 `json:"p10"`
	P90       *float64 `json:"p90"`
	Undefined int      `json:"undefined"` // the number of subsets that have no such pair, and so no ceiling
}

func defaultSizes(skills int) []int {
	sizes := lists.Filter([]int{12, 20}, func(size int) bool { return size < skills })
	for size := 33; size < skills; size *= 2 {
		sizes = append(sizes, size)
	}
	return append(sizes, skills)
}

// curve returns a Point for each subset size in options. It draws random subsets of the catalog,
// whose size is skills, and takes the highest overlap among the pairs that lie within each subset.
// pairs must be sorted by descending overlap; no overlap is computed again.
func curve(pairs []detector.Pair, skills int, options Options) []Point {
	sizes := lists.Set(options.Sizes)
	if len(sizes) == 0 {
		sizes = defaultSizes(skills)
	}
	points := make([]Point, len(sizes))
	for i, size := range sizes {
		// Use a separate random stream for each size, so that the result for one size does not
		// depend on which other sizes were asked for.
		deck := newDeck(skills, rand.New(rand.NewPCG(options.Seed, uint64(size))))
		var ceilings []float64
		for range options.Trials {
			deck.deal(size)
			if at := slices.IndexFunc(pairs, func(p detector.Pair) bool { return deck.dealt[p.A] && deck.dealt[p.B] }); at >= 0 {
				ceilings = append(ceilings, pairs[at].Containment())
			}
		}
		undefined := options.Trials - len(ceilings)
		if 4*len(ceilings) < options.Trials {
			ceilings = nil
		}
		slices.Sort(ceilings)
		points[i] = Point{size, percentile(ceilings, 50), percentile(ceilings, 10), percentile(ceilings, 90), undefined}
	}
	return points
}

// percentile returns a percentile of sorted, or nil if it is empty. It uses the nearest-rank method,
// so the result is always one of the values.
func percentile(sorted []float64, percent int) *float64 {
	if len(sorted) == 0 {
		return nil
	}
	return &sorted[(len(sorted)*percent+99)/100-1]
}

// A deck draws random subsets of the integers from 0 to len(cards)-1. dealt[i] is true if i is in
// the latest subset.
type deck struct {
	random *rand.Rand
	cards  []int
	dealt  []bool
}

func newDeck(size int, random *rand.Rand) deck {
	return deck{random, random.Perm(size), make([]bool, size)}
}

func (d deck) deal(n int) []int {
	clear(d.dealt)
	for i := range n {
		j := i + d.random.IntN(len(d.cards)-i)
		d.cards[i], d.cards[j] = d.cards[j], d.cards[i]
		d.dealt[d.cards[i]] = true
	}
	return d.cards[:n]
}

// History lists the errors that the gate would have reported for past commits, under today's settings.
type History struct {
	Commits int     `json:"commits"`
	Blocked []Block `json:"blocked"` // the newest first
}

// A Block is an error finding that a past commit introduced, so the gate would have blocked that
// commit.
type Block struct {
	Commit  string        `json:"commit"`
	Subject string        `json:"subject"`
	Rule    detector.Rule `json:"rule"`
	Message string        `json:"message"`
	Members []string      `json:"members"`
	// SinceRemoved is true if one of Members has been deleted from the catalog since the commit. An
	// entry that was only moved to another folder does not count.
	SinceRemoved bool `json:"since_removed"`
}

// Add records blocking, the errors that one commit introduced. The parameter then is the set of
// paths in the catalog just after that commit, and now is the set of paths today.
func (h *History) Add(commit, subject string, blocking []detector.Finding, then, now map[string]bool) {
	h.Commits++
	if len(blocking) == 0 {
		return
	}
	nameOf := func(main string) string { return path.Base(corpus.IDOf(main)) }
	arrived := map[string]bool{}
	for main := range now {
		arrived[nameOf(main)] = arrived[nameOf(main)] || !then[main]
	}
	for _, f := range blocking {
		block := Block{Commit: commit, Subject: subject, Rule: f.Rule, Message: f.Message}
		for _, member := range f.Members {
			block.Members = append(block.Members, member.Path)
			block.SinceRemoved = block.SinceRemoved || !now[member.Path] && !arrived[nameOf(member.Path)]
		}
		h.Blocked = append(h.Blocked, block)
	}
}
