package scenario

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A Kind is a way in which two scenarios are the same.
type Kind string

// The kinds of group. An ExactDuplicate has the same steps and Background, SameSteps has the same
// steps under different Backgrounds, and a TitleOverlap has the same title but different steps. By
// default, only ExactDuplicate fails the gate.
const (
	ExactDuplicate Kind = "exact-duplicate"
	SameSteps      Kind = "same-steps"
	TitleOverlap   Kind = "title-overlap"
)

// A Scope says which scenarios are compared.
type Scope string

// CrossNode compares only scenarios in different folders (a "node" is the folder that holds a
// .feature file). All compares every scenario with every other.
const (
	CrossNode Scope = "cross-node"
	All       Scope = "all"
)

// Node returns the scenario's folder, with a final slash.
func (p Fingerprint) Node() string { return path.Dir(p.Path) + "/" }

// A Group is a set of scenarios that are the same in the way that Kind says. Every member has at
// least one partner: another member with which it can be reported as a pair. In scope CrossNode, for
// example, a partner must be in another folder.
type Group struct {
	Kind    Kind
	Key     Digest // the digest that the members share
	Members []Fingerprint
	scope   Scope
}

// Groups returns the groups of equal scenarios of every Kind. It collects scenarios by their
// digests, so it does not need to compare pairs.
func Groups(fingerprints []Fingerprint, scope Scope) (groups []Group) {
	for _, kind := range []Kind{ExactDuplicate, SameSteps, TitleOverlap} {
		keys := lists.Map(fingerprints, kind.key)
		counts := lists.Counts(keys)
		// Most scenarios are unique, so leave those out before making a list for each key.
		repeated := lists.Where(len(keys), func(i int) bool { return counts[keys[i]] > 1 && keys[i] != Digest{} })
		for _, equal := range lists.GroupBy(repeated, func(i int) Digest { return keys[i] }) {
			sets := [][]Fingerprint{lists.Map(equal, func(i int) Fingerprint { return fingerprints[i] })}
			if kind != TitleOverlap {
				sets = byTypes(sets[0], kind == ExactDuplicate)
			}
			for _, members := range sets {
				group := Group{kind, keys[equal[0]], members, scope}
				group.keepPartnered()
				if len(group.Members) > 0 {
					groups = append(groups, group)
				}
			}
		}
	}
	return groups
}

// key returns the digest that all members of a group of kind k have in common. It is zero if the
// scenario cannot be in such a group.
func (k Kind) key(p Fingerprint) Digest {
	switch {
	case k == TitleOverlap && strings.TrimSpace(p.Title) != "" && p.Length > 0:
		return make(encoding, 0, 128).words(strings.ToLower(intern.Normal(p.Title))).digest().with(p.Apart)
	case k == TitleOverlap || p.Length == 0:
		return Digest{}
	case k == ExactDuplicate:
		return p.Steps.with(p.Background).with(p.Apart)
	default:
		return p.Steps.with(p.Apart)
	}
}

// A side holds the properties in which two scenarios of a group must differ to be reported as a
// pair. location is the folder or, in scope All, the file and line. variant is the digest of the
// Background for SameSteps, that of the steps for TitleOverlap, and unused for ExactDuplicate.
type side struct {
	location location
	variant  Digest
}

type location struct {
	path string
	line int
}

func (g Group) side(p Fingerprint) side {
	s := side{location: location{path: p.Node()}}
	if g.scope == All {
		s.location = location{p.Path, p.Line}
	}
	switch g.Kind {
	case SameSteps:
		s.variant = p.Background
	case TitleOverlap:
		s.variant = p.Steps
	case ExactDuplicate:
	}
	return s
}

func (g Group) arePartners(a, b side) bool {
	return a.location != b.location && (g.Kind == ExactDuplicate || a.variant != b.variant)
}

// keepPartnered drops each member that cannot be reported with any other, for example because all
// are in one folder in scope CrossNode. It counts members instead of comparing pairs.
func (g *Group) keepPartnered() {
	samePlace, sameVariant, sameBoth := map[location]int{}, map[Digest]int{}, map[side]int{}
	for _, member := range g.Members {
		s := g.side(member)
		samePlace[s.location]++
		if g.Kind != ExactDuplicate {
			sameVariant[s.variant]++
			sameBoth[s]++
		}
	}
	total := len(g.Members)
	g.Members = slices.DeleteFunc(g.Members, func(member Fingerprint) bool {
		s := g.side(member)
		return samePlace[s.location]+sameVariant[s.variant]-sameBoth[s] == total
	})
}

// maxPairedPlaces is the largest number of folders (in scope All, of scenarios) for which Pairs
// lists every pair.
const maxPairedPlaces = 50

// Pairs returns the pairs of members to report: at most one for every two folders or, in scope All,
// for every two scenarios. If there are more than 50 folders or scenarios, each is paired only with
// the first.
func (g Group) Pairs() (pairs [][2]Fingerprint) {
	// Keep at most two members for each location, with different variants (Backgrounds or steps). A
	// member elsewhere then differs from one of the two if it differs from any.
	places := lists.GroupBy(g.Members, func(member Fingerprint) location { return g.side(member).location })
	for i := range places {
		places[i], _ = lists.First(lists.UniqueBy(places[i], g.side), 2)
	}
	for i, left := range places {
		if i > 0 && len(places) > maxPairedPlaces {
			break
		}
		for _, right := range places[i+1:] {
			if pair, ok := g.partners(left, right); ok {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

func (g Group) partners(left, right []Fingerprint) ([2]Fingerprint, bool) {
	for _, a := range left {
		for _, b := range right {
			if g.arePartners(g.side(a), g.side(b)) {
				return [2]Fingerprint{a, b}, true
			}
		}
	}
	return [2]Fingerprint{}, false
}

// Types returns the types (Given, When or Then) of a scenario's steps, with one byte for each. The
// runners behave and Reqnroll choose a step definition by type as well as by text. Digests leave the
// type out, since a step with the keyword "*" matches any type.
func (p Fingerprint) Types(withBackground bool) string {
	steps := p.Source.Steps
	if withBackground {
		steps = slices.Concat(steps, p.Source.Backgrounds[0], p.Source.Backgrounds[1])
	}
	return string(lists.Map(steps, func(step corpus.Step) byte { return byte(step.Type) }))
}

// maxTriedTypings limits how many different sequences of step types (Given, When, Then) a scenario
// is compared with, among scenarios that have the same text. Real suites have only one or two.
const maxTriedTypings = 64

// byTypes splits scenarios with the same text into sets whose steps also have the same types (Given,
// When or Then). The keyword "*" matches any type, so a scenario that uses it joins the first set
// that it fits.
func byTypes(fingerprints []Fingerprint, withBackground bool) (sets [][]Fingerprint) {
	own := lists.Map(fingerprints, func(p Fingerprint) string { return p.Types(withBackground) })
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

// unified merges two lists of step types (Given, When or Then), with one byte for each step. Where
// one list has the keyword "*", the result has the other's type. It returns "" if the lists
// conflict.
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

// Types maps the hash of a step's text to the first type (Given, When or Then) that the text has in
// the suite. Covers and Repeats give that type to a step with the keyword "*", because they compare
// hashes, which cannot express "any type".
type Types map[uint64]corpus.StepType

// UsualTypes returns the first type (Given, When or Then) that each step text has in a suite. It
// returns nil if no step has the keyword "*", since only such steps need the result.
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
	r.expand(fingerprints)
	return r.usual
}

// typed combines hash, the hash of a step's text, with own, the step's type. A step with the keyword
// "*" takes the type that r.usual has for its text. If r.isLearning, typed also fills in r.usual.
func (r *runner) typed(hash uint64, own corpus.StepType) uint64 {
	if own == corpus.Any {
		own = r.usual[hash]
	} else if r.isLearning && r.usual[hash] == corpus.Any {
		r.usual[hash] = own
	}
	return hash + uint64(own)
}
