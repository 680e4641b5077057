package join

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
