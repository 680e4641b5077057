package nearby

import (
	"cmp"
	"slices"
	"sort"

	"github.com/overlap-lint/overlap/detector/internal/shape"
)

// A folder is the range of skills below one path. Their IDs run from first up to, but not
// including, end.
//
// Two folders that have several skill names in common are mirror trees, and that changes the
// findings for each pair of namesakes in them. So a look-up loads the other namesakes in both
// folders too, to reach the same result as a full run.
type folder struct {
	first, end ID
	// namesakes has the holders of each of those skills' names. It is filled when it is first needed.
	namesakes [][]ID
}

// addTrees adds the pairs of every two trees that hold namesakes of a newcomer.
func (w *whole) addTrees(searches []search) {
	folders, isDone := map[string]*folder{}, map[[2]string]bool{}
	folderAt := func(path string) *folder {
		if folders[path] == nil {
			folders[path] = w.folderAt(path)
		}
		return folders[path]
	}
	for _, s := range searches {
		mains := []string{s.facts.Source.Body.Path}
		for _, id := range w.named(cmp.Or(s.facts.DeclaredName, s.facts.FolderName), s.limits) {
			main, _ := w.catalog.Identify(id)
			mains = append(mains, main)
		}
		slices.Sort(mains)
		shape.EachTreePair(mains, func(_, _ int, trees [2]string) {
			if isDone[trees] {
				return
			}
			isDone[trees] = true
			// Each newcomer could add one more pair to the trees.
			if pairs := w.pairsBetween(folderAt(trees[0]), folderAt(trees[1]), s.limits); len(pairs)+len(searches) >= shape.MinTree {
				s.add(slices.Concat(pairs...))
			}
		})
	}
}

func (w *whole) named(name string, limits Limits) []ID {
	return w.Holders(textKey(nameKind, shape.PlainName(name)), limits.Copies)
}

func (w *whole) folderAt(path string) *folder {
	if path == "." {
		return &folder{end: ID(w.catalog.Len())}
	}
	firstFrom := func(bound string) ID {
		return ID(sort.Search(w.catalog.Len(), func(id int) bool {
			main, _ := w.catalog.Identify(ID(id))
			return main >= bound
		}))
	}
	// "0" is the character after "/".
	return &folder{first: firstFrom(path + "/"), end: firstFrom(path + "0")}
}

// pairsBetween returns each two namesakes of which one is in either folder. It goes through the smaller folder.
func (w *whole) pairsBetween(small, large *folder, limits Limits) (pairs [][]ID) {
	if small.end-small.first > large.end-large.first {
		small, large = large, small
	}
	for id := small.first + ID(len(small.namesakes)); id < small.end; id++ {
		_, name := w.catalog.Identify(id)
		small.namesakes = append(small.namesakes, w.named(name, limits))
	}
	for i, namesakes := range small.namesakes {
		for _, other := range namesakes {
			if id := small.first + ID(i); other != id && !w.gone[id] && large.first <= other && other < large.end {
				pairs = append(pairs, []ID{id, other})
			}
		}
	}
	return pairs
}
