package scenario

import (
	"cmp"
	"slices"
)

// A Repeat is a sequence of steps that occurs in several scenarios. It is maximal: no longer
// sequence that contains it occurs in all of them.
type Repeat struct {
	Key         Digest
	Length      int          // the number of steps
	Occurrences []Occurrence // the first in each scenario, sorted by the index of the scenario
}

// An Occurrence says where a repeated sequence first starts in one scenario. Fingerprint is the
// index of the scenario, and Step is the index of the step within it.
type Occurrence struct{ Fingerprint, Step int }

// A repeated sequence must have at least this many steps, and occur in at least this many
// scenarios.
const minRepeat, minRepeaters = 3, 3

// maxLoop is the number of steps beyond which a sequence is not extended, if it occurs more than
// twice per scenario on average. Otherwise one step repeated many times would take quadratic time.
const maxLoop = 64

// A repeating holds the steps of each scenario as hashes, for the search for repeated sequences.
type repeating struct {
	fingerprints []Fingerprint
	steps        [][]uint64
}

// Repeats finds the repeated sequences of steps. It starts from every sequence of three steps, and
// extends it to the right, splitting its occurrences wherever they continue differently.
func Repeats(fingerprints []Fingerprint, usual Types) (repeats []Repeat) {
	r := repeating{fingerprints: fingerprints, steps: make([][]uint64, len(fingerprints))}
	hasher, starts := runner{usual: usual}, map[[minRepeat]uint64][]Occurrence{}
	for i, p := range fingerprints {
		for step := 0; step < len(p.hashes) && p.Length >= minRepeat; step++ {
			r.steps[i] = append(r.steps[i], hasher.typed(p.hashes[step], p.Source.Steps[step].Type)^saltOf(p.Apart))
			if first := step + 1 - minRepeat; first >= 0 {
				start := [minRepeat]uint64(r.steps[i][first:])
				starts[start] = append(starts[start], Occurrence{i, first})
			}
		}
	}
	var open []Repeat
	for _, places := range starts {
		open = append(open, Repeat{Length: minRepeat, Occurrences: places})
	}
	for len(open) > 0 {
		run := open[len(open)-1]
		longer, isLongest := r.grow(run)
		open = append(open[:len(open)-1], longer...)
		if isLongest {
			repeats = append(repeats, r.finish(run))
		}
	}
	slices.SortFunc(repeats, func(a, b Repeat) int {
		return cmp.Or(a.Occurrences[0].Fingerprint-b.Occurrences[0].Fingerprint, a.Occurrences[0].Step-b.Occurrences[0].Step, a.Length-b.Length)
	})
	return repeats
}

// grow returns the sequences that extend run by one step. It also reports whether run is maximal, and
// so should be reported itself.
func (r repeating) grow(run Repeat) (longer []Repeat, isLongest bool) {
	holders := scenariosIn(run.Occurrences)
	if holders < minRepeaters {
		return nil, false
	}
	isLongest = true
	for _, places := range r.byStepAt(run.Occurrences, -1) {
		if len(places) == len(run.Occurrences) {
			// Every occurrence has the same step before it, so the sequence that starts there
			// covers this one.
			return nil, false
		}
		isLongest = isLongest && scenariosIn(places) < holders
	}
	if run.Length >= maxLoop && len(run.Occurrences) > 2*holders {
		return nil, isLongest
	}
	for _, places := range r.byStepAt(run.Occurrences, run.Length) {
		longer = append(longer, Repeat{Length: run.Length + 1, Occurrences: places})
		isLongest = isLongest && scenariosIn(places) < holders
	}
	return longer, isLongest
}

// byStepAt groups places by the hash of the step that is offset steps after each one's start; -1 is
// the step before it. It omits places whose scenario has no such step.
func (r repeating) byStepAt(places []Occurrence, offset int) map[uint64][]Occurrence {
	parts := map[uint64][]Occurrence{}
	for _, place := range places {
		if steps, at := r.steps[place.Fingerprint], place.Step+offset; at >= 0 && at < len(steps) {
			parts[steps[at]] = append(parts[steps[at]], place)
		}
	}
	return parts
}

// scenariosIn counts the different scenarios in places, which must be sorted by scenario.
func scenariosIn(places []Occurrence) (count int) {
	for i, place := range places {
		if i == 0 || place.Fingerprint != places[i-1].Fingerprint {
			count++
		}
	}
	return count
}

func (r repeating) finish(run Repeat) Repeat {
	run.Occurrences = slices.CompactFunc(run.Occurrences, func(a, b Occurrence) bool { return a.Fingerprint == b.Fingerprint })
	var e encoding
	first := r.fingerprints[run.Occurrences[0].Fingerprint]
	for _, step := range first.Source.Steps[run.Occurrences[0].Step:][:run.Length] {
		e = e.step(step, folded)
	}
	run.Key = e.digest().with(first.Apart)
	return run
}
