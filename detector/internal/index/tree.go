package index

import (
	"path"
	"slices"
)

// minTree is the number of namesakes that makes two folders mirror trees.
const minTree = 5

// maxPaired bounds the pairs of one name: each namesake is paired with so many before it.
const maxPaired = 32

// A TreePair is two folders that mirror each other. Its Pairs are the namesakes of the two: the
// number of a set of namesakes, and two places in that set.
type TreePair struct {
	Folders [2]string
	Pairs   [][3]int
}

// TreesOf takes sets of namesakes by their IDs. Two trees are what is left of two paths without their common end,
// so a tree may have folders of its own.
func TreesOf(namesakes [][]string) (trees []TreePair) {
	placeOf := map[[2]string]int{}
	for set, ids := range namesakes {
		for b := range ids {
			for a := max(0, b-maxPaired); a < b; a++ {
				left, right := path.Dir(ids[a]), path.Dir(ids[b])
				if left == right {
					continue
				}
				for path.Base(left) == path.Base(right) && left != "." && right != "." {
					left, right = path.Dir(left), path.Dir(right)
				}
				folders := [2]string{min(left, right), max(left, right)}
				if _, seen := placeOf[folders]; !seen {
					placeOf[folders], trees = len(trees), append(trees, TreePair{Folders: folders})
				}
				tree := &trees[placeOf[folders]]
				tree.Pairs = append(tree.Pairs, [3]int{set, a, b})
			}
		}
	}
	return slices.DeleteFunc(trees, func(tree TreePair) bool { return len(tree.Pairs) < minTree })
}

// NamesakeIDs is Namesakes, by ID.
func (x *Index) NamesakeIDs() [][]string {
	ids := make([][]string, len(x.Namesakes))
	for set, entries := range x.Namesakes {
		for _, s := range entries {
			ids[set] = append(ids[set], x.Entries[s].ID)
		}
	}
	return ids
}
