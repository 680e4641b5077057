package nearby

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
)

// A search adds one newcomer's neighbours to a set.
type search struct {
	*whole
	facts  *facts.Skill
	limits Limits
	near   map[ID]bool
}

func (s search) add(ids []ID) {
	for _, id := range ids {
		s.near[id] = true
	}
}

// best returns the n highest scores' skills.
func best(scores map[ID]float64, n int) []ID {
	ids := slices.SortedFunc(maps.Keys(scores), func(a, b ID) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return ids[:min(len(ids), n)]
}

// byText asks for every shingle, since the source has kept only some of each skill's.
func (s search) byText() {
	const enoughToBeCommon = 8
	shingles := shinglesOf(s.facts)
	kept := len(winnowed(shingles))
	keys := slices.Concat(shingles, lineKeys(bodyLineKind, s.facts.BundleLines), lineKeys(bundleLineKind, s.facts.BodyLines))
	slices.Sort(keys)
	hits, rarity := map[ID]float64{}, map[ID]float64{}
	for _, key := range slices.Compact(keys) {
		holders := s.Holders(key, max(s.limits.Copies, 4*enoughToBeCommon))
		for _, id := range holders {
			hits[id]++
			rarity[id] += 1 / float64(len(holders))
		}
	}
	s.add(best(rarity, s.limits.Sharers))
	maps.DeleteFunc(hits, func(_ ID, n float64) bool { return 4*n < 3*float64(kept) })
	s.add(best(hits, s.limits.Copies))
	for _, key := range nameKeys(s.facts) {
		s.add(s.Holders(key, s.limits.Copies))
	}
	for _, key := range fileKeys(s.facts) {
		s.add(s.Holders(key, min(s.limits.Copies, enoughToBeCommon)))
	}
}

// byActions adds each skill that shares enough uncommon actions to be judged, and
// the other holders of those actions, which decide whether they are distinctive.
func (s search) byActions(platform action.Patterns) {
	var lists [][]ID
	shared := map[ID]int{}
	for _, seen := range s.facts.Actions {
		if platform.Match(seen.Action) {
			continue
		}
		most := s.crowd
		if s.identity.Match(seen.Action) {
			most = math.MaxInt32
		}
		if holders := s.Holders(textKey(actionKind, seen.Action), most); len(holders) < most {
			lists = append(lists, holders)
			for _, id := range holders {
				shared[id]++
			}
		}
	}
	for _, holders := range lists {
		if slices.ContainsFunc(holders, func(id ID) bool { return shared[id] >= action.Floor }) {
			s.add(holders)
		}
	}
}

func (s search) byWording() {
	const askedOfBody, mostHolders = 2 * subjectTerms, 2000
	scores := map[ID]float64{}
	for _, term := range subjectOf(s.facts, askedOfBody) {
		rarity := math.Log(float64(s.Skills()+1) / float64(s.TermHolders(term)+1))
		for _, id := range s.Holders(textKey(termKind, term), min(mostHolders, 32*s.limits.Close)) {
			scores[id] += rarity * rarity
		}
	}
	s.add(best(scores, s.limits.Close))
}
