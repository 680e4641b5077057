package intern

import (
	"fmt"
	"testing"
)

func TestEachShortWordIsCachedOnceAndTheTableStaysHalfEmpty(t *testing.T) {
	words := NewWords(NewStrings())
	for range 2 {
		for i := range 1024 {
			words.ID(fmt.Sprintf("%012d", i), 12)
			words.ID(fmt.Sprintf("%013d", i), 13)
		}
	}
	if words.used != 1024 || len(words.slots) != 4096 {
		t.Errorf("%d words in %d slots", words.used, len(words.slots))
	}
}
