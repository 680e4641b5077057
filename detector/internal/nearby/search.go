package nearby

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A search adds one newcomer's neighbours to those of the whole.
type search struct {
	*whole
	facts  Keyed
	limits Limits
}

func (s search) add(ids []ID) {
	for _, id := range ids {
		s.near[id] = true
	}
}

// best returns the n skills with the highest scores.
func best(scores map[ID]float64, n int) []ID {
	ids := slices.SortedFunc(maps.Keys(scores), func(a, b ID) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return ids[:min(len(ids), n)]
}

// byText adds the skills that share text with the newcomer. It looks up all the newcomer's
// shingles, because the catalog indexes only some of each skill's. It adds three sets: skills with
// the newcomer's rarest text, skills with most of its text, and (through their anchors) skills that
// it contains. It also adds skills with the same name or files.
func (s search) byText() {
	const enoughToBeCommon = 8
	shingles := shinglesOf(s.facts)
	kept := len(winnowed(shingles))
	keys := lists.Set(shingles, lineKeys(bodyLineKind, s.facts.BundleLines), lineKeys(bundleLineKind, s.facts.BodyLines))
	hits, rarity, anchored := map[ID]float64{}, map[ID]float64{}, map[ID]float64{}
	for _, key := range keys {
		holders := s.Holders(key, max(s.limits.Copies, 4*enoughToBeCommon))
		for _, id := range holders {
			hits[id]++
			rarity[id] += 1 / float64(len(holders))
		}
		if len(holders) > 1 { // A single holder is among the sharers.
			for _, id := range s.Holders(keyOf(anchorKind, uint64(key)), s.limits.Copies) {
				anchored[id]++
			}
		}
	}
	s.add(best(rarity, s.limits.Sharers))
	maps.DeleteFunc(hits, func(_ ID, n float64) bool { return 4*n < 3*float64(kept) })
	s.add(best(hits, s.limits.Copies))
	maps.DeleteFunc(anchored, func(_ ID, n float64) bool { return 2*n < anchors })
	s.add(best(anchored, s.limits.Copies))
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
	var holderLists [][]ID
	shared := map[ID]int{}
	for _, seen := range s.facts.SeenAt {
		if platform.Match(seen.Action) {
			continue
		}
		most := s.crowd
		if s.identity.Match(seen.Action) {
			most = math.MaxInt32
		}
		if holders := s.Holders(textKey(actionKind, seen.Action), most); len(holders) < most {
			holderLists = append(holderLists, holders)
			for _, id := range holders {
				shared[id]++
			}
		}
	}
	for _, holders := range holderLists {
		if slices.ContainsFunc(holders, func(id ID) bool { return shared[id] >= action.Floor }) {
			s.add(holders)
		}
	}
}

// byWording adds the skills with the most similar wording, weighting each term by its TF-IDF in the
// newcomer. On a large registry, that missed a quarter fewer warnings than weighting by rarity
// alone.
func (s search) byWording() {
	const askedOfBody, mostHolders = 2 * subjectTerms, 2000
	text, terms := &s.facts.Text, subjectOf(s.facts, askedOfBody)
	header, body := s.weigh(terms, slices.Concat(text.Name, text.Description)), s.weigh(terms, text.Body)
	scores := map[ID]float64{}
	for i, term := range terms {
		for _, id := range s.Holders(textKey(termKind, term), min(mostHolders, 32*s.limits.Close)) {
			scores[id] += header[i] + math.Sqrt2*body[i]
		}
	}
	s.add(best(scores, s.limits.Close))
}

// weigh returns the TF-IDF weight in words of each of terms, which must be sorted. The result has
// length 1 as a vector.
func (s search) weigh(terms []string, words []uint32) []float64 {
	weights, length := make([]float64, len(terms)), math.SmallestNonzeroFloat64
	for _, word := range words {
		if i, isAsked := slices.BinarySearch(terms, s.facts.termOf(word)); isAsked {
			weights[i]++
		}
	}
	for i, term := range terms {
		weights[i] *= float64(prose.Rarity(s.TermHolders(term), s.Len()))
		length = math.Hypot(length, weights[i])
	}
	for i := range weights {
		weights[i] /= length
	}
	return weights
}
