package prose

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

const passageWords = 50

// A Passage is a block of text, given by its position in each body that contains it.
type Passage []Keeper

// A Keeper is one occurrence of a passage. Body is the position in the catalog of the skill that
// contains it, and Span is the range of words in that skill's body.
type Keeper struct {
	Body int
	Span
}

// Words returns the number of words in the passage's first occurrence.
func (p Passage) Words() int { return p[0].End - p[0].Start }

// Passages returns the blocks of 50 words or more that several bodies share, starting with those
// that repeat the most text, and then the blocks that occur twice in one body. setOf gives each body
// a set number. Bodies in one set are already known to be alike, so a shared block must occur in at
// least two sets. pick is called for each passage, and may remove occurrences from it, or return nil
// to skip it.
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
	for _, passage := range slices.Concat(parallel.Map(s.repeating, s.twice)...) {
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

// A window records which bodies contain one sequence of 50 words.
type window struct {
	members      uint64 // a hash of the set of bodies that have it
	last         int32  // the index of the last body that has it, plus 1; 0 for none
	seed         int32  // the index of its passage in the result of seeds, plus 1; 0 for none
	isAcrossSets bool
}

// seeds returns the 50-word passages that are later extended to their full length. Where consecutive
// 50-word windows occur in exactly the same bodies, only the first becomes a seed. A window is
// skipped if all its bodies have the same number in setOf.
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
			// A seed (the start of a passage) is created only at the first body that has the window,
			// so that every later body that has it is added to the same seed.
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

// repeatedWindows finds the 50-word sequences that occur more than once, and numbers them. It
// returns their occurrences in each body, and how many numbers it assigned. It hashes only the spans
// in which every five-word sequence is also in another body, since no shared passage can lie outside
// them.
func (s *Shingles) repeatedWindows() ([][]intern.Repeat, int) {
	long := parallel.Map(lists.Range(len(s.texts)), func(body int) []Span {
		return lists.Filter(s.runs(body, func(uint32) bool { return true }), func(run Span) bool { return run.End-run.Start >= passageWords })
	})
	total := lists.Sum(slices.Concat(long...), func(run Span) int { return run.End - run.Start - passageWords + 1 })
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

// A passage continues past a small difference, such as each skill's own name. The difference may
// have at most maxEditWords words, and must be followed by agreedWords words that are the same in
// every occurrence of the passage.
const (
	maxEditWords = 8
	agreedWords  = 8
)

// grow extends each occurrence in p for as long as all of them have the same words, apart from small
// edits. direction is 1 to extend their ends, or -1 to extend their starts.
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

// beyond returns the n words that follow the occurrence k, or precede it if direction is negative,
// after a gap of skip words. It returns nil if the body has too few words.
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

// findAgreement looks past a small edit at the edge of passage p for words that are the same in all
// its occurrences. If it finds them, it sets skips[i] to the number of words that p[i] must skip to
// reach them, and returns true.
func (s *Shingles) findAgreement(p Passage, direction int, skips []int) bool {
	// skipTo returns how many words lie between member and the sequence words, or -1 if that sequence
	// is not within maxEditWords words of member.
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

// twice returns the blocks that occur twice in one body.
func (s *Shingles) twice(body int) (passages []Passage) {
	words := s.texts[body].Body
	hashes := windows(words, passageWords, nil)
	first := make(map[uint64]int, len(hashes))
	for at := 0; at < len(hashes); at++ {
		earlier, seen := first[hashes[at]]
		if !seen {
			first[hashes[at]] = at
		}
		if !seen || at-earlier < passageWords {
			continue
		}
		length := agreeing(words[earlier:at], words[at:])
		if isVaried(words[at : at+length]) {
			passages = append(passages, Passage{{body, Span{earlier, earlier + length}}, {body, Span{at, at + length}}})
		}
		at += max(length, passageWords) - 1
	}
	return slices.Clip(passages)
}

// firstPositions maps each of hashes to the position at which it first occurs.
func firstPositions(hashes []uint64) map[uint64]int {
	first := make(map[uint64]int, len(hashes))
	for at, hash := range slices.Backward(hashes) {
		first[hash] = at
	}
	return first
}

// agreeing returns the length of the common prefix of a and b.
func agreeing(a, b []uint32) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// isVaried reports whether at least half of a block's five-word sequences are distinct. It rules
// out tables whose rows repeat each other.
func isVaried(block []uint32) bool { return 2*len(windowSet(block, shingleWords)) >= len(block) }

// A Repeat is a block of a skill's body that occurs in one of its own bundled files too.
type Repeat struct {
	Span        // the range of words in the body
	Path string // the bundled file that has the same text
	Line int    // the line in that file
}

// RepeatsIn returns the blocks of 50 words or more that occur both in skill's body and in one of its
// bundled Markdown files. text must hold the words of skill, as returned by r.Split.
func (r *Reader) RepeatsIn(text *Text, skill corpus.Source) (repeats []Repeat) {
	ends := sync.OnceValue(func() lineEnds { return endsOf(skill.Body.Text) })
	positions := sync.OnceValue(func() map[uint64]int { return firstPositions(windows(text.Body, passageWords, nil)) })
	for _, file := range skill.Bundle {
		if file.Language != corpus.Markdown || !ends().mayShareBlock(file.Text) {
			continue
		}
		inBody := positions()
		r.split(file.Text)
		page, hashes := Text{Body: r.words, FirstLine: 1, LineEnds: r.lineEnds}, windows(r.words, passageWords, nil)
		for at := 0; at < len(hashes); at++ {
			if start, isShared := inBody[hashes[at]]; isShared {
				length := agreeing(text.Body[start:], r.words[at:])
				if isVaried(r.words[at : at+length]) {
					repeats = append(repeats, Repeat{Span{start, start + length}, file.Path, page.Line(at)})
				}
				at += max(length, passageWords) - 1
			}
		}
	}
	return repeats
}

// lineEnds is a set that holds the first 16 and the last 16 bytes of each line of a skill's body. It
// is a quick filter: most bundled files have no lines that match, and need not be split into words.
// As a result, a repeated block in which every line was rewrapped is missed.
type lineEnds map[string]bool

const (
	lineEndBytes = 16
	// leastBlockBytes is how many bytes of consecutive matching lines suggest a repeated block. A
	// block of 50 words has some 300 bytes, but its first and last lines may match only in part.
	leastBlockBytes = 150
)

func endsOf(text string) lineEnds {
	ends := make(lineEnds, 2*strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		first, last := endsOfLine(line)
		ends[first], ends[last] = true, true
	}
	return ends
}

func endsOfLine(line string) (first, last string) {
	line = strings.TrimSpace(line)
	return line[:min(len(line), lineEndBytes)], line[max(0, len(line)-lineEndBytes):]
}

// mayShareBlock reports whether text may repeat a block of the body from which ends was built:
// whether it has leastBlockBytes of consecutive lines that each start or end as a line of that body
// does.
func (ends lineEnds) mayShareBlock(text string) bool {
	run := 0
	for line := range strings.Lines(text) {
		run += len(line)
		if first, last := endsOfLine(line); first != "" && !ends[first] && !ends[last] {
			run = 0
		} else if run >= leastBlockBytes {
			return true
		}
	}
	return false
}
