package detector

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/detector/action"
)

// ActionReport applies the subsumed and undeclared rules alone. With no copy
// rule before it, subsumed also takes a group of copies, once.
func (x *Index) ActionReport() Report {
	findings, told := x.pairFindings()
	for _, link := range x.copies {
		a, b := min(link.A, link.B), max(link.A, link.B)
		pair := x.pair(a, b, x.table.Overlap(a, b))
		if rule, level, _ := x.gate.Stages.Verdict(x.gate.Policy, pair); rule == Subsumed && !told[x.pairOf(a, b)] && !x.areMirrors(a, b) {
			findings, told[x.pairOf(a, b)] = append(findings, x.pairFinding(judgedPair{pair, rule, level})), true
		}
	}
	return x.report(findings, x.count())
}

// A ScoredPair is two skills that share five actions or more.
type ScoredPair struct {
	Left        string       `json:"left"`
	Right       string       `json:"right"`
	LeftPath    string       `json:"left_path"`
	RightPath   string       `json:"right_path"`
	Containment float64      `json:"containment"`
	Class       action.Class `json:"class"`
	Shared      []string     `json:"shared"`
	Distinctive int          `json:"distinctive"` // so many of Shared, from the first
	HandOff     string       `json:"handoff"`     // who names the other: "", "left", "right" or "leftright"
	Authored    bool         `json:"authored"`
}

// Scored returns the top pairs by containment; 0 is all of them.
func (x *Index) Scored(top int) []ScoredPair {
	var pairs []Pair
	rank := func() {
		slices.SortFunc(pairs, func(p, q Pair) int {
			return cmp.Or(cmp.Compare(q.Containment(), p.Containment()), q.Distinctive-p.Distinctive, q.Shared-p.Shared, p.A-q.A, p.B-q.B)
		})
		pairs = cut(pairs, top)
	}
	var mutex sync.Mutex
	x.table.Scored(func(block action.Block) {
		mutex.Lock()
		defer mutex.Unlock()
		x.eachPair(block, func(pair Pair) {
			if pairs = append(pairs, pair); top > 0 && len(pairs) > 2*top {
				rank()
			}
		})
	})
	rank()
	scored := make([]ScoredPair, len(pairs))
	for i, pair := range pairs {
		scored[i] = x.scored(pair)
	}
	return scored
}

func (x *Index) scored(pair Pair) ScoredPair {
	left, right := &x.skills[pair.A], &x.skills[pair.B]
	handOff := ""
	if left.namesSkill(right) {
		handOff = "left"
	}
	if right.namesSkill(left) {
		handOff += "right"
	}
	return ScoredPair{
		Left: left.name, Right: right.name, LeftPath: left.path, RightPath: right.path,
		Containment: round(pair.Containment()), Class: pair.Class, Distinctive: pair.Distinctive, HandOff: handOff, Authored: pair.Authored,
		Shared: append([]string{}, x.describeActions(x.table.Shared(pair.A, pair.B))...),
	}
}

// Signature returns a skill's actions, sorted, with where each was first seen.
func (x *Index) Signature(nameOrPath string) ([]action.Sighting, error) {
	s, err := x.find(nameOrPath)
	if err != nil {
		return nil, err
	}
	skill := &x.skills[s]
	sightings := make([]action.Sighting, len(skill.actions))
	for i, id := range skill.actions {
		sightings[i] = action.Sighting{Action: x.actions.String(id), Path: skill.seenAt[i].path, Line: skill.seenAt[i].line}
	}
	slices.SortFunc(sightings, func(a, b action.Sighting) int { return cmp.Compare(a.Action, b.Action) })
	return sightings, nil
}

// find takes a skill's path, or else a name that only one skill has.
func (c *catalog) find(nameOrPath string) (int, error) {
	var named []int
	var paths []string
	for i := range c.skills {
		s := &c.skills[i]
		if cleaned := path.Clean(nameOrPath); cleaned == s.path || cleaned == path.Dir(s.path) {
			return i, nil
		}
		if s.name == nameOrPath {
			named, paths = append(named, i), append(paths, path.Dir(s.path))
		}
	}
	switch len(named) {
	case 0:
		return 0, fmt.Errorf("no skill is named %q", nameOrPath)
	case 1:
		return named[0], nil
	default:
		return 0, fmt.Errorf("%d skills are named %q; give one's path: %s", len(named), nameOrPath, strings.Join(paths, ", "))
	}
}
