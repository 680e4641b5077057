package scenario

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A run is one execution of a scenario: a plain scenario, or an outline with one row of its
// Examples filled in.
type run struct {
	fingerprint int
	line        int // the line of the Examples row, or 0
	// chain has a hash for the Background with the first step, then one more for each further step.
	chain []uint64
	salt  uint64 // a hash of the distinguishing tags and unused columns; it is mixed into each hash of chain
	tags  uint64 // a hash of all its tags
}

// maxRunBytes is the most text that a file's outlines may expand to.
const maxRunBytes = 64 << 20

// maxFilledBytes limits the length of a step after its placeholders are filled in. It is twice the
// size limit of a feature file.
const maxFilledBytes = 2 << 20

// LimitRuns marks the outlines that would take one file's expanded Examples past the size limit, so
// that they are not expanded. It returns a warning for each.
func LimitRuns(fingerprints []Fingerprint) (problems []corpus.Problem) {
	left := maxRunBytes
	for i, p := range fingerprints {
		perRow, marks := 0, 0
		for _, step := range p.Source.Steps {
			text := textOf(step)
			perRow += 8
			if n := strings.Count(text, "<"); n > 0 {
				perRow, marks = perRow+len(text), marks+n
			}
		}
		size := 0
		for _, table := range p.Source.Examples {
			for _, row := range table[1:] {
				size += perRow + marks*len(slices.MaxFunc(append(slices.Clip(row), ""), func(a, b string) int { return len(a) - len(b) }))
			}
		}
		if size <= left {
			left -= size
			continue
		}
		fingerprints[i].isTooLong = true
		problems = append(problems, corpus.Problem{Path: p.Path, Line: p.Line, Level: corpus.Warning,
			Message: fmt.Sprintf("over the %d MiB limit for a file's expanded Examples; the covered rule skips this outline", maxRunBytes>>20)})
	}
	return problems
}

func textOf(step corpus.Step) string {
	return step.Text + step.DocString + step.MediaType + strings.Join(slices.Concat(step.Table...), "")
}

// A runner computes the hashes of runs. It compares steps as Cucumber passes them to step definitions,
// so case matters, and only spacing outside quotes is ignored.
type runner struct {
	buffer      encoding
	backgrounds [2]chained
	usual       Types
	isLearning  bool // this pass records each step text's usual type in usual
}

// chained caches the hashes of a Background, which all scenarios under it share.
type chained struct {
	first  *corpus.Step
	hashes []uint64
}

func (r *runner) hash(step corpus.Step) uint64 {
	r.buffer = r.buffer[:0].step(step, func(e encoding, s string) encoding {
		return e.verbatim(tidy(s, func(part string) string { return part }))
	})
	return xxhash.Sum64(r.buffer)
}

func link(before, step uint64) uint64 { return intern.Mix(before*0x9e3779b97f4a7c15 + step) }

// start returns the hash after each step of a scenario's Backgrounds, in two lists, and the last.
func (r *runner) start(s *corpus.Scenario) (hashes [2][]uint64, last uint64) {
	for level, steps := range s.Backgrounds {
		if len(steps) == 0 {
			continue
		}
		known := &r.backgrounds[level]
		if known.first != &steps[0] {
			*known = chained{first: &steps[0]}
			for _, step := range steps {
				last = link(last, r.typed(r.hash(step), step.Type))
				known.hashes = append(known.hashes, last)
			}
		}
		hashes[level], last = known.hashes, known.hashes[len(steps)-1]
	}
	return hashes, last
}

func (r *runner) runs(index int, p Fingerprint, background uint64) (runs []run) {
	s := p.Source
	texts := make([]string, len(s.Steps))
	for i := 0; i < len(texts) && len(s.Examples) > 0; i++ {
		texts[i] = textOf(s.Steps[i])
	}
	add := func(one run, names, values []string) {
		last := background
		one.fingerprint, one.chain = index, make([]uint64, len(s.Steps))
		for i, hash := range p.hashes {
			if strings.Contains(texts[i], "<") {
				hash = r.hash(filledIn(s.Steps[i], names, values))
			}
			last = link(last, r.typed(hash, s.Steps[i].Type))
			one.chain[i] = last ^ one.salt
		}
		runs = append(runs, one)
	}
	if len(s.Examples) == 0 {
		add(run{salt: saltOf(p.Apart), tags: hashOfSet(s.Tags)}, nil, nil)
	}
	isUsed := placeholdersIn(texts)
	for t, table := range s.Examples {
		tags := slices.Concat(s.Tags, s.ExampleTags[t])
		names := lists.Map(table[0], func(name string) string { return "<" + name + ">" })
		apart, tagged := saltOf(p.distinct.digest(tags)), hashOfSet(tags)
		for row := 1; row < len(table); row++ {
			// Columns that no step uses still count: a hook can read them, and reports show them in
			// the title.
			var unused []string
			for column, name := range names {
				if !isUsed(name) {
					unused = append(unused, name+table[row][column])
				}
			}
			add(run{line: s.ExampleLines[t][row], salt: apart + hashOfSet(unused), tags: tagged}, names, table[row])
		}
	}
	return runs
}

// placeholdersIn returns the test for whether some texts have a placeholder, given with its brackets.
func placeholdersIn(texts []string) func(name string) bool {
	all, known := strings.Join(texts, "\n"), map[string]bool{}
	return func(name string) bool {
		if _, isKnown := known[name]; !isKnown {
			known[name] = strings.Contains(all, name)
		}
		return known[name]
	}
}

// hashOfSet returns a hash of items that ignores order and duplicates. It is 0 for an empty list.
func hashOfSet(items []string) (hash uint64) {
	for _, item := range lists.Set(items) {
		hash = link(hash, xxhash.Sum64String(item))
	}
	return hash
}

// isRun reports whether a scenario can be expanded into runs.
func (p Fingerprint) isRun() bool { return p.Length > 0 && !p.isTooLong }

func saltOf(apart Digest) uint64 { return binary.LittleEndian.Uint64(apart[:]) }

// filledIn puts a row's values into a step, one column after another, as Cucumber does.
func filledIn(step corpus.Step, names, values []string) corpus.Step {
	fill := func(text string) string {
		for i := 0; i < len(names) && strings.Contains(text, "<"); i++ {
			// A value that holds later placeholders could double the text with each column.
			if len(text)+strings.Count(text, names[i])*len(values[i]) <= maxFilledBytes {
				text = strings.ReplaceAll(text, names[i], values[i])
			}
		}
		return text
	}
	step.Text = fill(step.Text)
	step.DocString = fill(step.DocString)
	step.MediaType = fill(step.MediaType)
	step.Table = respeltTable(step.Table, fill)
	return step
}

// A Cover records that everything a scenario runs, or some rows of its Examples, is also run by
// another scenario or row.
type Cover struct {
	Covered, By Fingerprint
	// Rows and ByRows are the lines of corresponding Examples rows; 0 stands for a scenario with no
	// Examples.
	Rows, ByRows []int
	IsWhole      bool // every row of Covered is covered
	IsStart      bool // By has more steps after those of Covered
	IsRetagged   bool // their tags differ
}

// A covering holds every run (a scenario, or an outline with one row filled in) of a suite. Its other
// fields are indexed by scenario.
type covering struct {
	runs            []run
	backgrounds     [][2][]uint64
	lengths, counts []int
}

func (r run) whole() uint64 { return r.chain[len(r.chain)-1] }

// Covers finds the runs that another run covers. A run is covered by an equal one with the same
// tags, or else by the longest run that starts with it. Among equal runs, the one in the largest
// outline is kept, or else the first.
func Covers(fingerprints []Fingerprint, usual Types) (covers []Cover) {
	c := expand(fingerprints, usual)
	equal, longest := c.equalKeepers(), c.longestKeepers()
	type key struct {
		covered, by int
		isRetagged  bool
	}
	placeOf := map[key]int{}
	for i, one := range c.runs {
		best := equal[[2]uint64{one.whole(), one.tags}]
		if best == i {
			best = longest[one.whole()]
		}
		if best == i {
			continue
		}
		by := c.runs[best]
		k := key{one.fingerprint, by.fingerprint, one.tags != by.tags}
		if _, seen := placeOf[k]; !seen {
			placeOf[k] = len(covers)
			covers = append(covers, Cover{
				Covered: fingerprints[k.covered], By: fingerprints[k.by], IsStart: c.lengths[k.by] > c.lengths[k.covered], IsRetagged: k.isRetagged,
			})
		}
		cover := &covers[placeOf[k]]
		cover.Rows = append(cover.Rows, one.line)
		cover.ByRows = append(cover.ByRows, by.line)
		cover.IsWhole = len(cover.Rows) == c.counts[one.fingerprint]
	}
	return covers
}

func expand(fingerprints []Fingerprint, usual Types) *covering {
	r := runner{usual: usual}
	c := &covering{backgrounds: make([][2][]uint64, len(fingerprints)), lengths: make([]int, len(fingerprints)), counts: make([]int, len(fingerprints))}
	for i, p := range fingerprints {
		if p.isRun() {
			hashes, last := r.start(p.Source)
			own := r.runs(i, p, last)
			c.runs = append(c.runs, own...)
			c.backgrounds[i] = hashes
			c.lengths[i] = len(hashes[0]) + len(hashes[1]) + p.Length
			c.counts[i] = len(own)
		}
	}
	return c
}

func (c *covering) isBetter(a, b run) bool {
	return cmp.Or(c.lengths[a.fingerprint]-c.lengths[b.fingerprint], c.counts[a.fingerprint]-c.counts[b.fingerprint]) > 0
}

// equalKeepers maps the hash and tags of a run to the run that is kept among those equal to it.
func (c *covering) equalKeepers() map[[2]uint64]int {
	keeper := make(map[[2]uint64]int, len(c.runs))
	for i, one := range c.runs {
		key := [2]uint64{one.whole(), one.tags}
		if best, seen := keeper[key]; !seen || c.isBetter(one, c.runs[best]) {
			keeper[key] = i
		}
	}
	return keeper
}

// longestKeepers maps the hash of each run to the longest run that starts with it.
func (c *covering) longestKeepers() map[uint64]int {
	keeper := make(map[uint64]int, len(c.runs))
	for i, one := range slices.Backward(c.runs) {
		keeper[one.whole()] = i
	}
	offer := func(hash uint64, i int) {
		if best, isRun := keeper[hash]; isRun && c.isBetter(c.runs[i], c.runs[best]) {
			keeper[hash] = i
		}
	}
	// A run may equal the start of another's Background. Runs under one Background share those
	// hashes, so offer them only for a run that is better than the previous ones.
	type under struct {
		first *uint64
		salt  uint64
	}
	longest := map[under]run{}
	for i, one := range c.runs {
		for _, hash := range one.chain {
			offer(hash, i)
		}
		for _, hashes := range c.backgrounds[one.fingerprint] {
			if len(hashes) == 0 {
				continue
			}
			at := under{&hashes[0], one.salt}
			if best, seen := longest[at]; !seen || c.isBetter(one, best) {
				longest[at] = one
				for _, hash := range hashes {
					offer(hash^one.salt, i)
				}
			}
		}
	}
	return keeper
}
