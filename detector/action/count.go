package action

// maxCountedProfiles bounds the one quadratic step: telling UnderMinShared from Family.
const maxCountedProfiles = 5000

// Counts is the number of pairs in each class.
type Counts struct {
	Pairs  int64 `json:"pairs"`
	Judged int64 `json:"judged"`
	// Family and UnderMinShared are nil above 5,000 different signatures.
	Family         *int64 `json:"family"`
	UnderMinShared *int64 `json:"under_min_shared"`
	NotJudged      int64  `json:"not_judged"` // their sum, always exact
	UnderFloor     int64  `json:"under_floor"`
}

// Count sorts every pair of skills into its class, given the number that are judged.
func (t *Table) Count(judged int64, minShared int) Counts {
	compared := 0
	for _, members := range t.members {
		compared += len(members)
	}
	counts := Counts{Pairs: pairsAmong(len(t.signatures)), Judged: judged, NotJudged: pairsAmong(compared) - judged}
	counts.UnderFloor = counts.Pairs - pairsAmong(compared)
	if len(t.cores) > maxCountedProfiles {
		return counts
	}
	enough := make([]int64, len(t.cores))
	t.eachProfilePair(t.cores, minShared, func(p, q, _ int) {
		enough[p] += Block{Left: t.members[p], Right: t.members[q]}.Pairs()
	})
	family := -judged
	for _, pairs := range enough {
		family += pairs
	}
	counts.Family, counts.UnderMinShared = &family, new(counts.NotJudged-family)
	return counts
}
