package scenario

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// typesOf returns the types of a scenario's steps, with one byte for each. behave and Reqnroll bind
// a step by its type as well as its text. Digests leave the type out, since "*" matches any.
func typesOf(p Fingerprint, withBackground bool) string {
	steps := p.Source.Steps
	if withBackground {
		steps = slices.Concat(steps, p.Source.Backgrounds[0], p.Source.Backgrounds[1])
	}
	return string(lists.Map(steps, func(step corpus.Step) byte { return byte(step.Type) }))
}

// maxTriedTypings limits how many sequences of step types are tried for one text. Real suites have
// only one or two.
const maxTriedTypings = 64

// byTypes splits scenarios with the same text into sets whose steps have the same types. A scenario
// with "*" steps joins the first set that it fits.
func byTypes(fingerprints []Fingerprint, withBackground bool) (sets [][]Fingerprint) {
	own := lists.Map(fingerprints, func(p Fingerprint) string { return typesOf(p, withBackground) })
	typings := lists.Unique(own)
	anys := func(types string) int { return strings.Count(types, string(rune(corpus.Any))) }
	slices.SortStableFunc(typings, func(a, b string) int { return anys(a) - anys(b) })
	setOf, merged := map[string]int{}, []string{}
	for _, types := range typings {
		at := slices.IndexFunc(merged[:min(len(merged), maxTriedTypings)], func(other string) bool { return unified(types, other) != "" })
		if at < 0 {
			at, merged = len(merged), append(merged, types)
		}
		setOf[types], merged[at] = at, unified(types, merged[at])
	}
	sets = make([][]Fingerprint, len(merged))
	for i, p := range fingerprints {
		sets[setOf[own[i]]] = append(sets[setOf[own[i]]], p)
	}
	return sets
}

// unified merges two lists of step types, with one byte for each step. Where one list has "*", the
// result has the other's type. It returns "" if the lists conflict.
func unified(a, b string) string {
	both := []byte(a)
	for i := range both {
		if len(a) != len(b) || a[i] != b[i] && corpus.StepType(min(a[i], b[i])) != corpus.Any {
			return ""
		}
		both[i] = max(a[i], b[i])
	}
	return string(both)
}

// Types maps the hash of a step's text to the type that it first has in the suite. Rules that
// compare only hashes use it for "*" steps.
type Types map[uint64]corpus.StepType

// UsualTypes returns the Types of a suite, or nil if it has no "*" step.
func UsualTypes(fingerprints []Fingerprint) Types {
	isAny := func(step corpus.Step) bool { return step.Type == corpus.Any }
	hasAny := func(p Fingerprint) bool {
		steps := [][]corpus.Step{p.Source.Steps, p.Source.Backgrounds[0], p.Source.Backgrounds[1]}
		return p.isRun() && slices.ContainsFunc(steps, func(steps []corpus.Step) bool { return slices.ContainsFunc(steps, isAny) })
	}
	if !slices.ContainsFunc(fingerprints, hasAny) {
		return nil
	}
	r := runner{usual: Types{}, isLearning: true}
	for i, p := range fingerprints {
		if p.isRun() {
			r.start(p.Source)
			r.runs(i, p, 0)
		}
	}
	return r.usual
}

// typed adds a step's type to the hash of its text.
func (r *runner) typed(hash uint64, own corpus.StepType) uint64 {
	if own == corpus.Any {
		own = r.usual[hash]
	} else if r.isLearning && r.usual[hash] == corpus.Any {
		r.usual[hash] = own
	}
	return hash + uint64(own)
}
