package shape

import (
	"maps"
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// MinTree is the number of namesakes that makes two folders mirror trees.
const MinTree = 5

// maxPaired bounds the work for one name: each entry is paired with at most that many earlier
// entries of the same name.
const maxPaired = 32

// Trees is a set of folders that mirror each other, directly or through a third.
type Trees struct {
	// Namesakes has, for each name in the trees, the entries with that name.
	Namesakes [][]int
}

// A mirroredPair is two namesakes, the first of which comes first by path.
type mirroredPair struct{ first, second int }

// findTrees pairs the folders that hold five namesakes or more.
func (r *reading) findTrees() {
	byFolders := r.pairsByFolders()
	folders, linked := intern.NewStrings(), join.NewPartition(2*len(byFolders))
	order := slices.SortedFunc(maps.Keys(byFolders), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	for _, both := range order {
		linked.Join(int(folders.ID(both[0])), int(folders.ID(both[1])))
	}
	r.partners = map[int][]int{}
	members := map[int]map[int][]int{} // keyed by set of linked folders, then by name
	for _, both := range order {
		root := linked.Find(int(folders.ID(both[0])))
		if members[root] == nil {
			members[root] = map[int][]int{}
		}
		for _, pair := range byFolders[both] {
			name := r.Shapes[pair.first].NameID
			members[root][name] = append(members[root][name], pair.first, pair.second)
		}
		r.markPartners(byFolders[both])
	}
	for _, root := range slices.Sorted(maps.Keys(members)) {
		var trees Trees
		for _, name := range slices.Sorted(maps.Keys(members[root])) {
			trees.Namesakes = append(trees.Namesakes, lists.Set(members[root][name]))
		}
		r.Trees = append(r.Trees, trees)
	}
}

// EachTreePair visits the pairs of entries with the same name that could belong to mirror trees.
// mains holds their main files, sorted. visit gets a pair's positions in mains, and the roots of
// its two trees: the entries' folders with their common trailing elements removed, so that trees
// may have subfolders.
func EachTreePair(mains []string, visit func(first, second int, trees [2]string)) {
	for second := range mains {
		for first := max(0, second-maxPaired); first < second; first++ {
			left, right := parentOf(mains[first]), parentOf(mains[second])
			if left == right {
				continue
			}
			for path.Base(left) == path.Base(right) && left != "." && right != "." {
				left, right = path.Dir(left), path.Dir(right)
			}
			visit(first, second, [2]string{min(left, right), max(left, right)})
		}
	}
}

// pairsByFolders returns the namesakes of each two mirror trees.
func (r *reading) pairsByFolders() map[[2]string][]mirroredPair {
	byFolders := map[[2]string][]mirroredPair{}
	for _, namesakes := range r.Namesakes {
		mains := lists.Map(namesakes, func(entry int) string { return r.entries[entry].Files.Main.Path })
		EachTreePair(mains, func(first, second int, trees [2]string) {
			if pair := (mirroredPair{namesakes[first], namesakes[second]}); r.entries[pair.first].Files.Owner == r.entries[pair.second].Files.Owner {
				byFolders[trees] = append(byFolders[trees], pair)
			}
		})
	}
	maps.DeleteFunc(byFolders, func(_ [2]string, pairs []mirroredPair) bool { return len(pairs) < MinTree })
	return byFolders
}

// markPartners records the pairs of two trees. If most are identical, the trees are copies, and a pair that differs has drifted.
// Otherwise one tree is a port or a translation, and differences are expected.
func (r *reading) markPartners(pairs []mirroredPair) {
	differs := func(pair mirroredPair) bool { return r.Shapes[pair.first].Version != r.Shapes[pair.second].Version }
	areCopies := 2*lists.Count(pairs, differs) < len(pairs)
	for _, pair := range pairs {
		r.partners[pair.first] = append(r.partners[pair.first], pair.second)
		r.partners[pair.second] = append(r.partners[pair.second], pair.first)
		if areCopies && differs(pair) {
			continue
		}
		// The finding about the trees covers this pair, so mark the less likely source as covered.
		behind := pair.second
		if r.Shapes[pair.first].IsTranslation || !r.Shapes[pair.second].IsTranslation && r.likeliestSourceFirst(pair.first, pair.second) > 0 {
			behind = pair.first
		}
		r.Shapes[behind].IsAsInTree = true
	}
}
