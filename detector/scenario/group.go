package scenario

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A Kind is a way in which two scenarios are the same.
type Kind string

// The kinds; only the first blocks.
const (
	ExactDuplicate Kind = "exact-duplicate"
	SameSteps      Kind = "same-steps"
	TitleOverlap   Kind = "title-overlap"
)

// A Scope says which scenarios are compared.
type Scope string

// The scopes. A node is the folder that holds a .feature file.
const (
	CrossNode Scope = "cross-node"
	All       Scope = "all"
)

// Node returns the scenario's folder, with a final slash.
func (p Fingerprint) Node() string { return path.Dir(p.Path) + "/" }

// A Group is a set of scenarios that are the same in one way. Every member has a partner in the
// group, which it can be reported with.
type Group struct {
	Kind    Kind
	Key     Digest // the digest that the members share
	Members []Fingerprint
	scope   Scope
}

// Groups finds every group, by hashing: no two scenarios are compared.
func Groups(fingerprints []Fingerprint, scope Scope) (groups []Group) {
	for _, kind := range []Kind{ExactDuplicate, SameSteps, TitleOverlap} {
		keys := lists.Map(fingerprints, kind.key)
		for _, equal := range lists.GroupBy(lists.Range(len(keys)), func(i int) Digest { return keys[i] }) {
			if len(equal) == 1 || keys[equal[0]] == (Digest{}) {
				continue
			}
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

// key is what the members of a group have in common.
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

// A side holds the properties in which two members must differ to be partners: their location and,
// except for exact duplicates, the part that is not the same.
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

// keepPartnered drops the members that have no counterpart in scope. It counts members instead of
// comparing pairs.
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

// maxPairedPlaces is the largest number of folders for which every pair is listed.
const maxPairedPlaces = 50

// Pairs returns one pair of partners for each two nodes (under All, each two
// scenarios). Past 50 of them, each is paired with the first only.
func (g Group) Pairs() (pairs [][2]Fingerprint) {
	// Keep at most two different members for each place. That is enough to find a partner for any
	// other member.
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
