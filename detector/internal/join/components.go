package join

// A Linker finds the connected components of sets, where Link decides whether two sets are
// connected.
//
// If a set of m tokens shares at least need of them with another set, it shares one of any
// m-need+1. So only that many tokens, the rarest, are looked up. A set is never compared with one
// that is already in its component, and runs of such sets in a posting list are skipped. As a
// result, n sets from one template cost only n comparisons.
type Linker struct {
	Sets   [][]uint32 // each sorted, with rare tokens numbered first
	Tokens int
	// Need returns the fewest tokens that set a must share with another set for the two to be
	// linked.
	Need func(a int) int
	// Link compares two sets of different groups, and reports whether they are linked.
	Link func(a, b int) bool
	// MaxFailures is how many failed comparisons a set may have. Zero means no
	// limit, and an exact result.
	MaxFailures int
}

// Run returns the groups.
func (l Linker) Run(meter *Meter) Partition {
	prefixes, wanted := make([][]uint32, len(l.Sets)), make([]bool, l.Tokens)
	for a, set := range l.Sets {
		prefixes[a] = set[:max(0, len(set)-max(1, l.Need(a))+1)]
		for _, token := range prefixes[a] {
			wanted[token] = true
		}
	}
	index := invert(l.Sets, l.Tokens, wanted)
	search := linkSearch{
		Linker: l, index: index, groups: NewPartition(len(l.Sets)),
		run: make([]uint32, len(index.holders)), triedBy: make([]int, len(l.Sets)),
	}
	for a, prefix := range prefixes {
		search.probe(a, prefix)
	}
	meter.Add(search.visited)
	return search.groups
}

type linkSearch struct {
	Linker
	index   Postings
	groups  Partition
	run     []uint32 // how many postings after this one are known to be in its group
	triedBy []int    // one more than the last set compared with this one
	visited int64
}

func (s *linkSearch) probe(a int, prefix []uint32) {
	failures := 0
	for _, token := range prefix {
		for i, end := s.index.start[token], s.index.start[token+1]; ; i++ {
			i = s.skipGroup(a, i, end)
			if i == end {
				break
			}
			s.visited++
			b := int(s.index.holders[i])
			if s.triedBy[b] == a+1 {
				continue
			}
			s.triedBy[b] = a + 1
			if s.Link(a, b) {
				s.groups.Join(a, b)
				continue
			}
			failures++
			if failures == s.MaxFailures {
				return
			}
		}
	}
}

// skipGroup returns the first posting from start on that is not in a's group.
func (s *linkSearch) skipGroup(a int, start, end uint32) uint32 {
	group, i := s.groups.Find(a), start
	for i < end && s.groups.Find(int(s.index.holders[i])) == group {
		i += s.run[i] + 1
		s.visited++
	}
	if i > start {
		s.run[start] = i - start - 1
	}
	return i
}

// A Partition splits the numbers below its length into groups (union-find).
type Partition []int32

// NewPartition starts with each number alone.
func NewPartition(n int) Partition {
	p := make(Partition, n)
	for i := range p {
		p[i] = int32(i)
	}
	return p
}

// Find returns the lowest number of i's group.
func (p Partition) Find(i int) int {
	for int(p[i]) != i {
		p[i] = p[p[i]]
		i = int(p[i])
	}
	return i
}

// Join merges the groups of a and b.
func (p Partition) Join(a, b int) {
	a, b = p.Find(a), p.Find(b)
	p[max(a, b)] = int32(min(a, b))
}

// Groups lists the groups in order of their lowest number, and says which one each number is in.
func (p Partition) Groups() (groups [][]int, groupOf []int) {
	groupOf = make([]int, len(p))
	for i := range p {
		if first := p.Find(i); first == i {
			groupOf[i], groups = len(groups), append(groups, nil)
		} else {
			groupOf[i] = groupOf[first]
		}
		groups[groupOf[i]] = append(groups[groupOf[i]], i)
	}
	return groups, groupOf
}
