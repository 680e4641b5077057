package intern_test

import (
	"fmt"
	"testing"

	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// The sizes are the shingles of a large catalog and of a registry. A third of the lists have a few copies.
func BenchmarkRepeats(b *testing.B) {
	const length = 1200
	for _, n := range []int{1600, 60_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				intern.Repeats(n, n*length, func(i int, into []uint64) []uint64 {
					if i%3 == 0 {
						i = n + int(intern.Mix(uint64(i))%uint64(n/10))
					}
					for j := range length {
						into = append(into, intern.Mix(uint64(i*length+j)))
					}
					return into
				})
			}
		})
	}
}
