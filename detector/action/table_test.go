package action_test

import (
	"slices"
	"testing"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

func TestClassify(t *testing.T) {
	for overlap, want := range map[action.Overlap]action.Class{
		{Shared: 4, Distinctive: 4, Smaller: 4}:   action.UnderFloor,
		{Shared: 5, Distinctive: 5, Smaller: 5}:   action.UnderMinShared,
		{Shared: 8, Distinctive: 4, Smaller: 9}:   action.Family,
		{Shared: 11, Distinctive: 5, Smaller: 12}: action.Family,
		{Shared: 10, Distinctive: 5, Smaller: 12}: action.Judged,
		{Shared: 8, Distinctive: 5, Smaller: 8}:   action.Judged,
	} {
		if got := action.Classify(overlap, 8); got != want {
			t.Errorf("%+v is %s, want %s", overlap, got, want)
		}
	}
	if got := (action.Overlap{}).Containment(); got != 0 {
		t.Errorf("two empty signatures have containment %v", got)
	}
}

func TestCountsAreSplitUpTo5000Signatures(t *testing.T) {
	for n, isSplit := range map[uint32]bool{5000: true, 5001: false} {
		signatures := make([][]uint32, n)
		for i := range n {
			signatures[i] = []uint32{i, i + 1, i + 2, i + 3, i + 4}
		}
		counts := action.NewTable(signatures, signatures, make([]bool, n+4), &join.Meter{}).Count(0, 8)
		if (counts.Family != nil) != isSplit || counts.NotJudged != int64(n)*int64(n-1)/2 {
			t.Errorf("%d signatures: %+v", n, counts)
		}
	}
}

func TestNoBlockIsEmpty(t *testing.T) {
	five := []uint32{0, 1, 2, 3, 4}
	var pairs []int64
	signatures := [][]uint32{five, five, {0, 1, 2, 3, 4, 5}, {5, 6, 7, 8, 9}}
	action.NewTable(signatures, signatures, make([]bool, 10), &join.Meter{}).Scored(func(block action.Block) {
		pairs = append(pairs, block.Pairs())
	})
	if !slices.Equal(pairs, []int64{1, 2}) {
		t.Errorf("the blocks hold %v pairs", pairs)
	}
}
