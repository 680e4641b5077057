package prose

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

const passageWords = 50

// A Passage is a block of text, given by its position in each body that contains it.
type Passage []Keeper

// A Keeper is one occurrence of a passage in a skill's body.
type Keeper struct {
	Body int
	Span
}

// Words is the passage's length in its first member.
func (p Passage) Words() int { return p[0].End - p[0].Start }

// Passages returns the blocks of 50 words or more that occur in bodies of different sets, starting
// with those that repeat the most text. setOf gives the set of each body; a set is bodies already
// known to be alike. These are followed by the blocks that occur twice in one body. pick may remove
// members from a passage, or return nil to skip it.
func (s *Shingles) Passages(setOf []int, pick func(Passage) Passage) (passages []Passage) {
	type candidate struct {
		Passage
		repeated int // the words that would be saved by keeping the block in one place
	}
	var candidates []candidate
	for _, seed := range s.seeds(setOf) {
		seed = pick(seed)
		if countSets(seed, setOf) >= 2 {
			s.grow(seed, 1)
			s.grow(seed, -1)
			candidates = append(candidates, candidate{seed, seed.Words() * (countSets(seed, setOf) - 1)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.repeated, a.repeated) })

	reported := coverage{}
	for _, c := range candidates {
		if slices.ContainsFunc(c.Passage, func(k Keeper) bool { return !reported.hasHalfOf(k) }) {
			passages = append(passages, c.Passage)
			for _, member := range c.Passage {
				reported.add(member, len(s.texts[member.Body].Body))
			}
		}
	}
	twice := make([][]Passage, len(s.repeating))
	parallel.For(len(twice), func(i int) { twice[i] = s.twice(s.repeating[i]) })
	for _, passage := range slices.Concat(twice...) {
		passage = pick(passage)
		if passage != nil {
			passages = append(passages, passage)
		}
	}
	return passages
}

func countSets(p Passage, setOf []int) int {
	return len(lists.Set(lists.Map(p, func(member Keeper) int { return setOf[member.Body] })))
}

// coverage marks the words of each body that are in a reported passage.
type coverage map[int][]bool

func (c coverage) add(k Keeper, words int) {
	if c[k.Body] == nil {
		c[k.Body] = make([]bool, words)
	}
	for i, marks := k.Start, c[k.Body]; i < k.End; i++ {
		marks[i] = true
	}
}

func (c coverage) hasHalfOf(k Keeper) bool {
	marks := c[k.Body]
	return marks != nil && 2*lists.Count(marks[k.Start:k.End], func(isMarked bool) bool { return isMarked }) >= k.End-k.Start
}

// A window holds the data for one 50-word sequence.
type window struct {
	members      uint64 // a hash of the set of bodies that have it
	last         int32  // one more than the last of them
	seed         int32  // one more than its place among the seeds
	isAcrossSets bool
}

// seeds returns starting points for passages: one 50-word window from each run of text that occurs
// in the same bodies throughout.
func (s *Shingles) seeds(setOf []int) (seeds []Passage) {
	repeats, ids := s.repeatedWindows()
	known := make([]window, ids)
	for body, list := range repeats {
		for _, repeat := range list {
			if w := &known[repeat.ID]; int(w.last) != body+1 {
				w.isAcrossSets = w.isAcrossSets || w.last != 0 && setOf[w.last-1] != setOf[body]
				w.members, w.last = w.members+intern.Mix(uint64(body)), int32(body+1)
			}
		}
	}
	for body, list := range repeats {
		for i, repeat := range list {
			w := &known[repeat.ID]
			if !w.isAcrossSets {
				continue
			}
			// Only the first body with a window can start a seed. That way, the seed collects all
			// bodies that have it.
			isFirst := w.last != 0
			continues := i > 0 && list[i-1].Position+1 == repeat.Position && known[list[i-1].ID].members == w.members
			w.last = 0
			if isFirst && !continues {
				seeds = append(seeds, nil)
				w.seed = int32(len(seeds))
			}
			if w.seed == 0 {
				continue
			}
			if seed := &seeds[w.seed-1]; len(*seed) == 0 || (*seed)[len(*seed)-1].Body != body {
				*seed = append(*seed, Keeper{body, Span{int(repeat.Position), int(repeat.Position) + passageWords}})
			}
		}
	}
	return seeds
}

// repeatedWindows finds the 50-word windows that occur more than once. It hashes only runs of
// shared shingles, since no passage can lie outside them.
func (s *Shingles) repeatedWindows() ([][]intern.Repeat, int) {
	long, total := make([][]Span, len(s.texts)), 0
	parallel.Workers(len(long), func() func(int) {
		var runs []Span
		return func(body int) {
			runs = s.appendRuns(runs[:0], body, func(uint32) bool { return true })
			long[body] = slices.Clone(slices.DeleteFunc(runs, func(run Span) bool { return run.End-run.Start < passageWords }))
		}
	})
	for _, runs := range long {
		for _, run := range runs {
			total += run.End - run.Start - passageWords + 1
		}
	}
	repeats, ids := intern.Repeats(len(s.texts), total, func(body int, into []uint64) []uint64 {
		for _, run := range long[body] {
			into = windows(s.texts[body].Body[run.Start:run.End], passageWords, into)
		}
		return into
	})
	for body, list := range repeats {
		runs, before := long[body], 0
		for i := range list {
			for int(list[i].Position) > before+runs[0].End-runs[0].Start-passageWords {
				before, runs = before+runs[0].End-runs[0].Start-passageWords+1, runs[1:]
			}
			list[i].Position += uint32(runs[0].Start - before)
		}
	}
	return repeats, ids
}

// A passage goes on past an edit, such as a skill's own name, if the edit is
// short and all its members agree again after it.
const (
	maxEditWords = 8
	agreedWords  = 8
)

// grow widens a passage as far as all its members agree: to the right (1) or the left (-1).
func (s *Shingles) grow(p Passage, direction int) {
	skips := make([]int, len(p))
	for {
		clear(skips)
		step := 0
		for s.agreeAt(p, direction, step) {
			step++
		}
		if step == 0 {
			step = agreedWords
			if !s.findAgreement(p, direction, skips) {
				return
			}
		}
		for i := range p {
			if direction > 0 {
				p[i].End += skips[i] + step
			} else {
				p[i].Start -= skips[i] + step
			}
		}
	}
}

// beyond returns n words that lie skip words past a member's edge, or nil if the body ends first.
func (s *Shingles) beyond(k Keeper, direction, skip, n int) []uint32 {
	body, start := s.texts[k.Body].Body, k.End+skip
	if direction < 0 {
		start = k.Start - skip - n
	}
	if start < 0 || start+n > len(body) {
		return nil
	}
	return body[start : start+n]
}

func (s *Shingles) agreeAt(p Passage, direction, skip int) bool {
	first := s.beyond(p[0], direction, skip, 1)
	return first != nil && !slices.ContainsFunc(p[1:], func(k Keeper) bool { return !slices.Equal(first, s.beyond(k, direction, skip, 1)) })
}

// findAgreement looks past an edit for words on which all members of p agree again. If it finds them,
// it sets skips to the number of words that each member must skip, and returns true.
func (s *Shingles) findAgreement(p Passage, direction int, skips []int) bool {
	// skipTo returns how many words member must skip to reach words, or -1 if they are not near.
	skipTo := func(member Keeper, words []uint32) int {
		for skip := range maxEditWords + 1 {
			if slices.Equal(words, s.beyond(member, direction, skip, agreedWords)) {
				return skip
			}
		}
		return -1
	}
	for skip := range maxEditWords + 1 {
		words := s.beyond(p[0], direction, skip, agreedWords)
		if words == nil {
			break
		}
		skips[0] = skip
		allAgree := true
		for i := 1; i < len(p) && allAgree; i++ {
			skips[i] = skipTo(p[i], words)
			allAgree = skips[i] >= 0
		}
		if allAgree {
			return true
		}
	}
	return false
}
