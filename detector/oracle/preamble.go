package oracle

import (
	"fmt"
	"sync"

	"github.com/overlap-lint/overlap/detector/prose"
)

// ownWords returns a function that counts a body's own words: those in long runs that few different
// bodies have.
func (c *Catalog) ownWords() func(body int) int {
	type shingle [5]uint32
	holders := sync.OnceValue(func() map[shingle]int {
		holders, isSeen := map[shingle]int{}, map[string]bool{}
		for _, text := range c.texts {
			key, own := fmt.Sprint(text.Body), map[shingle]bool{}
			for start := 0; !isSeen[key] && len(text.Body) >= prose.MinWords && start+len(shingle{}) <= len(text.Body); start++ {
				own[shingle(text.Body[start:])] = true
			}
			for s := range own {
				holders[s]++
			}
			isSeen[key] = true
		}
		return holders
	})
	return func(body int) (own int) {
		words := c.texts[body].Body
		stretch, coveredUpTo := 0, 0
		for at := 0; at <= len(words); at++ {
			if at+len(shingle{}) <= len(words) && holders()[shingle(words[at:])] >= prose.HouseSpread {
				coveredUpTo = at + len(shingle{})
			}
			if at < len(words) && at >= coveredUpTo {
				stretch++
				continue
			}
			if stretch >= prose.OwnStretch {
				own += stretch
			}
			stretch = 0
		}
		return own
	}
}
