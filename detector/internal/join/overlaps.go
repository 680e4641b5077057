package join

import (
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// Overlaps calls visit for each pair of sets a < b that share at least least tokens. Its cost is
// the sum of the squared lengths of the posting lists, which is close to linear if tokens are rare.
// visit is called concurrently for different values of a.
func Overlaps(sets [][]uint32, tokens, least int, meter *Meter, visit func(a, b, shared int)) {
	index := Invert(sets, tokens)
	parallel.Workers(len(sets), func() func(int) {
		hits := make([]int32, len(sets))
		var touched []uint32
		return func(a int) {
			if len(sets[a]) < least {
				return
			}
			visited := 0
			for _, token := range sets[a] {
				holders := index.Of(token)
				for i := len(holders) - 1; holders[i] != uint32(a); i-- {
					b := holders[i]
					if hits[b] == 0 {
						touched = append(touched, b)
					}
					hits[b]++
					visited++
				}
			}
			for _, b := range touched {
				if int(hits[b]) >= least {
					visit(a, int(b), int(hits[b]))
				}
				hits[b] = 0
			}
			touched = touched[:0]
			meter.Add(int64(visited))
		}
	})
}
