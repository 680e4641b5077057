package scenario

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A run is what Cucumber makes of a scenario, or of one row of its Examples.
type run struct {
	print int
	line  int // of the row, or 0
	// chain has a hash for the Background with the first step, then one more for each further step.
	chain []uint64
	salt  uint64 // in each hash, for the tags that set it apart
}

// maxRunBytes is the most text that a file's outlines may expand to.
const maxRunBytes = 64 << 20

// maxFilledBytes is twice the most that a whole feature file may have.
const maxFilledBytes = 2 << 20

// LimitRuns sets aside the outlines with which one file's would expand past the limit, and warns of them.
func LimitRuns(prints []Print) (problems []corpus.Problem) {
	left := maxRunBytes
	for i, p := range prints {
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
		prints[i].isTooLong = true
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
}

// chained remembers a Background's hashes, which would else be computed for each scenario under it.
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
				last = link(last, r.hash(step))
				known.hashes = append(known.hashes, last)
			}
		}
		hashes[level], last = known.hashes, known.hashes[len(steps)-1]
	}
	return hashes, last
}

// runs returns those of one scenario, after a Background. Only steps with a placeholder are hashed for each row.
func (r *runner) runs(index int, p Print, background uint64) (runs []run) {
	s := p.Source
	plain, hasPlaceholder := make([]uint64, len(s.Steps)), make([]bool, len(s.Steps))
	for i, step := range s.Steps {
		plain[i], hasPlaceholder[i] = r.hash(step), len(s.Examples) > 0 && strings.Contains(textOf(step), "<")
	}
	add := func(line int, apart Digest, names, values []string) {
		chain, last := make([]uint64, len(s.Steps)), background
		for i, hash := range plain {
			if hasPlaceholder[i] {
				hash = r.hash(filledIn(s.Steps[i], names, values))
			}
			last = link(last, hash)
			chain[i] = last ^ saltOf(apart)
		}
		runs = append(runs, run{index, line, chain, saltOf(apart)})
	}
	if len(s.Examples) == 0 {
		add(0, p.Apart, nil, nil)
	}
	for t, table := range s.Examples {
		apart, names := p.distinct.digest(slices.Concat(s.Tags, s.ExampleTags[t])), slices.Clone(table[0])
		for i := range names {
			names[i] = "<" + names[i] + ">"
		}
		for row := 1; row < len(table); row++ {
			add(s.ExampleLines[t][row], apart, names, table[row])
		}
	}
	return runs
}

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
	step.Text, step.DocString, step.MediaType, step.Table = fill(step.Text), fill(step.DocString), fill(step.MediaType), slices.Clone(step.Table)
	for r, row := range step.Table {
		step.Table[r] = make([]string, len(row))
		for c, cell := range row {
			step.Table[r][c] = fill(cell)
		}
	}
	return step
}
