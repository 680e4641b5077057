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
	line        int     // the line number of the Examples row, or 0 for a plain scenario
	last        *prefix // the end of the linked list of all its steps, Background steps included
	rows        int     // the number of runs of its scenario
	// salt is a hash of its significant tags (see SetApart) and of its values in the Examples columns
	// that no step uses. One run can cover another only if their salts are equal.
	salt    uint64
	tags    uint64 // a hash of all its tags
	isAside bool   // its file is not part of the live suite
}

// A prefix is the steps of a run (one execution of a scenario) from the first up to some step, as a
// linked list. Runs with the same Background share the prefixes for its steps.
type prefix struct {
	hash   uint64
	steps  int
	before *prefix
	// offeredBy is the run that most recently visited this prefix in the function keepers. It lets
	// later runs skip the Background steps that they share with that run.
	offeredBy *run
}

// then returns a new prefix: the steps of p, followed by the step with the given hash.
func (p *prefix) then(step uint64) *prefix {
	return &prefix{hash: link(p.hash, step), steps: p.steps + 1, before: p}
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
	backgrounds map[*corpus.Step]*prefix // the end of each Background, keyed by its first step
	usual       Types
	isLearning  bool // record in usual the first type (Given, When or Then) that each step text has
}

func (r *runner) hash(step corpus.Step) uint64 {
	r.buffer = r.buffer[:0].step(step, func(e encoding, s string) encoding {
		return e.verbatim(tidy(s, func(part string) string { return part }))
	})
	return xxhash.Sum64(r.buffer)
}

func link(before, step uint64) uint64 { return intern.Mix(before*0x9e3779b97f4a7c15 + step) }

// expand returns the runs of all scenarios: one for a plain scenario, and one for each row of an
// outline's Examples.
func (r *runner) expand(fingerprints []Fingerprint) (runs []run) {
	r.backgrounds = map[*corpus.Step]*prefix{}
	for i, p := range fingerprints {
		if p.isRun() {
			runs = append(runs, r.runs(i, p)...)
		}
	}
	return runs
}

// start returns the linked list of the Background steps that run before the steps of s. It is an
// empty prefix if there are none.
func (r *runner) start(s *corpus.Scenario) *prefix {
	last := &prefix{}
	for _, steps := range s.Backgrounds {
		if len(steps) == 0 {
			continue
		}
		if r.backgrounds[&steps[0]] == nil {
			for _, step := range steps {
				last = last.then(r.typed(r.hash(step), step.Type))
			}
			r.backgrounds[&steps[0]] = last
		}
		last = r.backgrounds[&steps[0]]
	}
	return last
}

func (r *runner) runs(index int, p Fingerprint) (runs []run) {
	s, background := p.Source, r.start(p.Source)
	rows := max(1, lists.Sum(s.Examples, func(table corpus.Table) int { return len(table) - 1 }))
	texts := make([]string, len(s.Steps))
	for i := 0; i < len(texts) && len(s.Examples) > 0; i++ {
		texts[i] = textOf(s.Steps[i])
	}
	add := func(one run, names, values []string) {
		one.fingerprint, one.rows, one.last = index, rows, background
		for i, hash := range p.hashes {
			if strings.Contains(texts[i], "<") {
				hash = r.hash(filledIn(s.Steps[i], names, values))
			}
			one.last = one.last.then(r.typed(hash, s.Steps[i].Type))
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

// placeholdersIn returns a function that reports whether any of texts contains the placeholder name,
// which must include its angle brackets, as in "<count>".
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

// isRun reports whether the scenario has steps to execute, and is within the size limit for filling
// in its Examples.
func (p Fingerprint) isRun() bool { return p.Length > 0 && !p.isTooLong }

func saltOf(apart Digest) uint64 { return binary.LittleEndian.Uint64(apart[:]) }

// filledIn puts a row's values into a step, one column after another, as Cucumber does.
func filledIn(step corpus.Step, names, values []string) corpus.Step {
	fill := func(text string) string {
		for i := 0; i < len(names) && strings.Contains(text, "<"); i++ {
			// Skip a replacement that would exceed the limit. A value may itself contain the
			// placeholders of later columns, so the text could otherwise double with each column.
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
	// Rows holds the line numbers of the covered Examples rows, and ByRows[i] is the line of the row
	// of By that covers Rows[i]. The line is 0 for a scenario with no Examples.
	Rows, ByRows []int
	IsWhole      bool // every row of Covered is covered
	IsStart      bool // By has more steps after those of Covered
	IsRetagged   bool // their tags differ
}

func (r run) whole() uint64 { return r.last.hash ^ r.salt }

// Covers finds the runs whose steps another run executes too. A run is a plain scenario, or one row
// of an outline's Examples. It is covered by an equal run with the same tags, or else by the longest
// run that starts with its steps. Among equal runs, the one in the outline with the most rows, or
// else the first, covers the others. aside has the paths of the files that are not part of the live
// suite, such as archives. Among equal runs, those come last.
func Covers(fingerprints []Fingerprint, usual Types, aside map[string]bool) (covers []Cover) {
	r := runner{usual: usual}
	runs := r.expand(fingerprints)
	for i, one := range runs {
		runs[i].isAside = aside[fingerprints[one.fingerprint].Path]
	}
	equal, longest := keepers(runs)
	type key struct {
		covered, by int
		isRetagged  bool
	}
	placeOf := map[key]int{}
	for i, one := range runs {
		best := equal[[2]uint64{one.whole(), one.tags}]
		if best == i {
			best = longest[one.whole()]
		}
		if best == i {
			continue
		}
		by := runs[best]
		k := key{one.fingerprint, by.fingerprint, one.tags != by.tags}
		if _, seen := placeOf[k]; !seen {
			placeOf[k] = len(covers)
			covers = append(covers, Cover{
				Covered: fingerprints[k.covered], By: fingerprints[k.by], IsStart: by.last.steps > one.last.steps, IsRetagged: k.isRetagged,
			})
		}
		cover := &covers[placeOf[k]]
		cover.Rows = append(cover.Rows, one.line)
		cover.ByRows = append(cover.ByRows, by.line)
		cover.IsWhole = len(cover.Rows) == one.rows
	}
	return covers
}

// keepers chooses the runs that cover others, and returns their indexes in runs. equal maps the hash
// of a run's steps and that of its tags to the best run with the same steps and tags. longest maps
// the hash of a run's steps to the best run that starts with those steps. The best run is the one
// with the most steps, then one of the live suite, and then the one whose scenario has the most rows
// of Examples.
func keepers(runs []run) (equal map[[2]uint64]int, longest map[uint64]int) {
	const unclaimed = -1
	equal, longest = map[[2]uint64]int{}, map[uint64]int{}
	bestFirst := lists.Range(len(runs))
	slices.SortStableFunc(bestFirst, func(a, b int) int {
		return cmp.Or(runs[b].last.steps-runs[a].last.steps, lists.TrueFirst(!runs[a].isAside, !runs[b].isAside), runs[b].rows-runs[a].rows)
	})
	// Go through bestFirst backwards, so that among equal runs the best overwrites the others.
	for _, i := range slices.Backward(bestFirst) {
		equal[[2]uint64{runs[i].whole(), runs[i].tags}] = i
		longest[runs[i].whole()] = unclaimed
	}
	for _, i := range bestFirst {
		one := &runs[i]
		for p := one.last; p != nil; p = p.before {
			if p.offeredBy != nil && p.offeredBy.salt == one.salt {
				// A run earlier in bestFirst has the same Background and salt, and has already
				// claimed what it could of this prefix and the shorter ones.
				break
			}
			p.offeredBy = one
			if longest[p.hash^one.salt] == unclaimed {
				longest[p.hash^one.salt] = i
			}
		}
	}
	return equal, longest
}
