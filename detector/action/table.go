package action

import (
	"encoding/binary"
	"math"
	"slices"
	"sync/atomic"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// A Table holds the signature (set of actions) of each skill in a catalog, and finds the pairs of
// skills whose signatures overlap.
//
// Skills whose signatures differ only in actions that no other skill has are stored together as one
// profile, and the search compares profiles. So 10,000 skills with the same boilerplate are stored
// once, and their pairs are counted by multiplication.
type Table struct {
	signatures  [][]uint32
	distinctive []bool     // the result of IsDistinctive, indexed by action ID
	work        [][]uint32 // each skill's actions, without set-up, boilerplate and other skills' scripts
	cores       [][]uint32 // the actions of each profile, without those that only one skill has
	rare        [][]uint32 // the distinctive actions of each profile
	members     [][]int    // the skills that have each profile
	meter       *join.Meter
}

// NewTable indexes signatures, which holds the sorted action IDs of each skill. distinctive says for
// each action ID whether few skills have it. work holds, for each skill, the actions that are not
// set-up or boilerplate; only those can count as distinctive for a pair.
func NewTable(signatures, work [][]uint32, distinctive []bool, meter *join.Meter) *Table {
	t := &Table{signatures: signatures, work: work, distinctive: distinctive, meter: meter}
	holders := join.Spread(signatures, len(distinctive), join.Alone(len(signatures)))
	profiles := map[string]int{}
	for skill, signature := range signatures {
		if len(signature) < Floor {
			continue
		}
		core := lists.Filter(signature, func(action uint32) bool { return holders[action] > 1 })
		rare := lists.Filter(join.Intersect(core, work[skill]), t.IsDistinctive)
		key, _ := binary.Append(nil, binary.LittleEndian, slices.Concat([]uint32{uint32(len(core))}, core, rare)) // Numbers always encode.
		profile, ok := profiles[string(key)]
		if !ok {
			profile = len(t.cores)
			profiles[string(key)] = profile
			t.cores = append(t.cores, core)
			t.members = append(t.members, nil)
			t.rare = append(t.rare, rare)
		}
		t.members[profile] = append(t.members[profile], skill)
	}
	return t
}

// IsDistinctive reports whether sharing the action is evidence of duplication: at most max-spread
// skills have it, or the setting "identity" lists it.
func (t *Table) IsDistinctive(action uint32) bool { return t.distinctive[action] }

// Shared returns the actions that two skills both have.
func (t *Table) Shared(a, b int) []uint32 { return join.Intersect(t.signatures[a], t.signatures[b]) }

// Distinctive returns the actions that skills a and b both use outside set-up code and boilerplate,
// and that few other skills have.
func (t *Table) Distinctive(a, b int) []uint32 {
	return lists.Filter(join.Intersect(t.work[a], t.work[b]), t.IsDistinctive)
}

// Overlap counts the actions that skills a and b have in common.
func (t *Table) Overlap(a, b int) Overlap {
	return Overlap{join.Shared(t.signatures[a], t.signatures[b], 0), len(t.Distinctive(a, b)), min(len(t.signatures[a]), len(t.signatures[b]))}
}

// A Block is a compact list of pairs: every skill in Left paired with every skill in Right. All those
// pairs share the same actions. The two lists are either equal, or have no skill in common.
type Block struct {
	Left, Right         []int
	Shared, Distinctive int
}

// Within reports whether Left and Right are the same list, so that the block holds all pairs within
// it.
func (b Block) Within() bool { return b.Left[0] == b.Right[0] }

// Pairs counts the block's pairs.
func (b Block) Pairs() int64 {
	if b.Within() {
		return pairsAmong(len(b.Left))
	}
	return int64(len(b.Left)) * int64(len(b.Right))
}

// Each calls visit for each pair of skills in the block, with a < b.
func (b Block) Each(visit func(a, b int)) {
	for i, left := range b.Left {
		rights := b.Right
		if b.Within() {
			rights = rights[i+1:]
		}
		for _, right := range rights {
			visit(min(left, right), max(left, right))
		}
	}
}

func pairsAmong(n int) int64 { return int64(n) * int64(n-1) / 2 }

// Suspects calls visit for the pairs of skills that share at least Floor distinctive actions. No
// other pair can have class Judged, or be Subsumed. Few skills have each distinctive action, so this
// takes linear time. visit is called concurrently for blocks with different Left.
func (t *Table) Suspects(visit func(Block)) {
	t.eachProfilePair(t.rare, Floor, func(p, q, distinctive int) {
		visit(Block{t.members[p], t.members[q], join.Shared(t.cores[p], t.cores[q], 0), distinctive})
	})
}

// Scored calls visit for the pairs of skills that share at least Floor actions, distinctive or not.
// Unlike Suspects, it can take quadratic time.
func (t *Table) Scored(visit func(Block)) {
	t.eachProfilePair(t.cores, Floor, func(p, q, shared int) {
		visit(Block{t.members[p], t.members[q], shared, join.Shared(t.rare[p], t.rare[q], 0)})
	})
}

// eachProfilePair calls visit for each pair of profiles p and q for which the number of actions in
// both sets[p] and sets[q] is least or more. A profile stands for all skills with the same shared
// actions, so it is also paired with itself if it has several skills.
func (t *Table) eachProfilePair(sets [][]uint32, least int, visit func(p, q, shared int)) {
	for p, set := range sets {
		if len(t.members[p]) > 1 && len(set) >= least {
			visit(p, p, len(set))
		}
	}
	join.Overlaps(sets, len(t.distinctive), least, t.meter, visit)
}

// maxCountedProfiles is the most profiles (distinct sets of shared actions) for which Count splits
// the pairs that are not judged into the classes UnderMinShared and Family. That takes quadratic
// time.
const maxCountedProfiles = 5000

// Counts holds the number of pairs of skills in each Class.
type Counts struct {
	Pairs  int64 `json:"pairs"`
	Judged int64 `json:"judged"`
	// Family and UnderMinShared are nil if there are more than 5,000 distinct sets of shared
	// actions, because counting them would be too slow.
	Family         *int64 `json:"family"`
	UnderMinShared *int64 `json:"under_min_shared"`
	NotJudged      int64  `json:"not_judged"` // Family plus UnderMinShared; set even if those are nil
	UnderFloor     int64  `json:"under_floor"`
}

// Count returns the number of pairs of skills in each Class. judged is the number in class Judged,
// which the caller has counted, and minShared is the fewest actions that such a pair must share.
func (t *Table) Count(judged int64, minShared int) Counts {
	compared := lists.Sum(t.members, func(members []int) int { return len(members) })
	counts := Counts{Pairs: pairsAmong(len(t.signatures)), Judged: judged, NotJudged: pairsAmong(compared) - judged}
	counts.UnderFloor = counts.Pairs - pairsAmong(compared)
	if len(t.cores) > maxCountedProfiles {
		return counts
	}
	var enough atomic.Int64 // the number of pairs that share at least minShared actions
	t.eachProfilePair(t.cores, minShared, func(p, q, _ int) { enough.Add(Block{Left: t.members[p], Right: t.members[q]}.Pairs()) })
	family := enough.Load() - judged
	counts.Family, counts.UnderMinShared = &family, new(counts.NotJudged-family)
	return counts
}

// Families partitions skills into families, which run the same boilerplate commands. Two skills are
// linked if they share mostly common actions (class Family), and those they share are at least a
// third of each skill's actions. Without the second condition, any two users of a popular library
// would be linked, and a whole catalog would become one family.
func (t *Table) Families(skills []int, minShared, maxFailures int) join.Partition {
	sets := lists.Map(skills, func(skill int) []uint32 { return slices.Clone(t.signatures[skill]) })
	need := func(i int) int { return max(minShared, (len(t.signatures[skills[i]])+2)/3) }
	_, tokens := join.RarestFirst(sets, join.Spread(sets, len(t.distinctive), join.Alone(len(sets))), 3)
	return join.Linker{Sets: sets, Tokens: tokens, Need: need, MaxFailures: maxFailures, Link: func(a, b int) bool {
		least := max(need(a), need(b))
		return join.Shared(sets[a], sets[b], least) >= least && Classify(t.Overlap(skills[a], skills[b]), minShared) == Family
	}}.Run(t.meter)
}

// Floor is both the fewest actions that a skill needs to be compared by its actions at all, and the
// fewest distinctive (rare) actions that a pair must share for the action rules to judge it.
const Floor = 5

// An Overlap counts what the signatures (sets of actions) of two skills have in common.
type Overlap struct {
	Shared      int // actions that both have
	Distinctive int // those of them that are rare, and not set-up or boilerplate; see Table.Distinctive
	Smaller     int // the size of the smaller signature
}

// Containment returns the fraction of the smaller signature's actions that the other signature has
// too.
func (o Overlap) Containment() float64 {
	if o.Smaller == 0 {
		return 0
	}
	return float64(o.Shared) / float64(o.Smaller)
}

// Subsumed reports whether every action of one skill is also in the other, and at least Floor of
// them are distinctive (rare in the catalog).
func (o Overlap) Subsumed() bool { return o.Shared == o.Smaller && o.Distinctive >= Floor }

// A Class says whether a pair shares enough actions for the action rules to judge it, and if not, why
// not.
type Class string

// A pair has the first of these classes that applies:
//   - UnderFloor: one skill has fewer than Floor actions.
//   - UnderMinShared: the two share fewer actions than the min-shared setting.
//   - Family: fewer than Floor, or fewer than half, of the shared actions are distinctive.
//   - Judged: the action rules judge the pair.
const (
	UnderFloor     Class = "under_floor"
	UnderMinShared Class = "under_min_shared"
	Family         Class = "family"
	Judged         Class = "judged"
)

// Classify returns the Class of a pair of skills whose actions overlap as in o. minShared is the
// setting min-shared: the fewest actions that a pair must share to be judged.
func Classify(o Overlap, minShared int) Class {
	switch {
	case o.Smaller < Floor:
		return UnderFloor
	case o.Shared < minShared:
		return UnderMinShared
	case o.Distinctive < Floor || 2*o.Distinctive < o.Shared:
		return Family
	default:
		return Judged
	}
}

// A Fraction is a score or a threshold that compares exactly: in floating
// point, 1.5 × 0.6 is less than 0.9.
type Fraction struct{ Num, Den int64 }

// Decimal converts a threshold to a Fraction, rounding it to nine decimal places.
func Decimal(value float64) Fraction { return Fraction{Num: int64(math.Round(value * 1e9)), Den: 1e9} }

// Above reports whether f is strictly greater than other.
func (f Fraction) Above(other Fraction) bool { return f.Num*other.Den > other.Num*f.Den }

// Float returns the fraction as a floating-point number, for display.
func (f Fraction) Float() float64 { return float64(f.Num) / float64(f.Den) }

// Score returns the fraction of the smaller signature's actions that are shared. It is the same
// value as Containment, but exact.
func (o Overlap) Score() Fraction { return Fraction{int64(o.Shared), int64(o.Smaller)} }
