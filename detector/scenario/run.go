package scenario

import (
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
	salt  uint64 // mixed into each hash; covers the distinguishing tags and unused columns
	tags  uint64 // a hash of all its tags
}

// maxRunBytes is the most text that a file's outlines may expand to.
const maxRunBytes = 64 << 20

// maxFilledBytes is twice the most that a whole feature file may have.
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

// A runner hashes runs. Steps are compared as Cucumber passes them on: only spacing outside quotes is ignored.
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
