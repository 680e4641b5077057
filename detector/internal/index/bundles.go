package index

import (
	"cmp"
	"maps"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
)

// carriedSpread is the number of unrelated skills that must bundle a file for it to count as shared
// boilerplate. Two is not enough, since they may be a copy and its source.
const carriedSpread = 3

// A SharedFile is a bundled file of which several skills have an identical copy.
type SharedFile struct {
	Name     string // its name in the first skill that has it
	Position int    // its position in that skill's bundle
	Holders  []int
	Spread   int // how many skills have it; copies and mirrors count once
}

// findSharedFiles returns the files that two or more independent skills bundle, keyed by a hash of
// their content. Copies and mirrors of one skill count as one.
func (x *Index) findSharedFiles() map[uint64]*SharedFile {
	files := map[uint64]*SharedFile{}
	for s := range x.Entries {
		for i, file := range x.Entries[s].Bundle {
			shared := cmp.Or(files[file.Digest], &SharedFile{Name: file.Name, Position: i})
			if n := len(shared.Holders); !file.IsTrivial && (n == 0 || shared.Holders[n-1] != s) {
				shared.Holders = append(shared.Holders, s)
				files[file.Digest] = shared
			}
		}
	}
	maps.DeleteFunc(files, func(_ uint64, file *SharedFile) bool {
		file.Spread = x.Spread(file.Holders)
		return file.Spread < 2
	})
	return files
}

// Spread returns the number of independent skills in a list. Copies of one skill count as one, and
// so do its mirrors (deliberate copies).
func (x *Index) Spread(skills []int) int {
	if len(skills) < 2 {
		return len(skills)
	}
	type owned struct {
		name  int
		owner string
	}
	groups := lists.UniqueBy(skills, func(s int) int { return x.Grouping().GroupOf[s] })
	names := lists.UniqueBy(skills, func(s int) owned { return owned{x.Entries[s].NameID, x.Entries[s].Files.Owner} })
	return min(len(groups), len(names))
}

// isOnlyInBoilerplate reports whether skill s uses an action only in bundled files that are
// boilerplate, which means that carriedSpread or more independent skills bundle them.
func (x *Index) isOnlyInBoilerplate(s int, seen action.Sighting) bool {
	isBoilerplate := func(file int) bool {
		shared := x.SharedFiles()[x.Entries[s].Bundle[file].Digest]
		return shared != nil && shared.Spread >= carriedSpread
	}
	return len(seen.OnlyIn) > 0 && (lists.All(seen.OnlyIn, isBoilerplate) || x.pageActions()[pageAction{s, seen.Action}])
}

// A pageAction identifies an entry and one of its actions. It is used for actions that occur in a
// single bundled Markdown file, and in none of the entry's other files.
type pageAction struct {
	entry  int
	action string
}

// findPageActions finds the actions that an entry has only because it bundles a boilerplate
// Markdown file, of which several skills have slightly different versions. A hash of the whole file
// would match only identical files, so this compares samples of their lines.
func (x *Index) findPageActions() map[pageAction]bool {
	// An action that more entries than this have is too common to be evidence of duplication, so it
	// is skipped.
	const mostHolders = 40
	type holder struct {
		entry int
		page  *facts.File
	}
	holders := map[string][]holder{}
	for s := range x.Entries {
		for _, seen := range x.Entries[s].SeenAt {
			if bundle := x.Entries[s].Bundle; len(seen.OnlyIn) == 1 && bundle[seen.OnlyIn[0]].Lines != nil {
				holders[seen.Action] = append(holders[seen.Action], holder{s, &bundle[seen.OnlyIn[0]]})
			}
		}
	}
	isCarried := map[pageAction]bool{}
	for action, all := range holders {
		for i := 0; i < len(all) && len(all) >= carriedSpread && len(all) <= mostHolders; i++ {
			like := lists.Filter(all, func(other holder) bool { return all[i].page.IsLike(other.page) })
			alike := lists.Map(like, func(h holder) int { return h.entry })
			if len(alike) >= carriedSpread && x.Spread(alike) >= carriedSpread {
				isCarried[pageAction{all[i].entry, action}] = true
			}
		}
	}
	return isCarried
}

// A Move records text that seems to have moved from one entry's body into another's bundled files.
// Share is the fraction of the body of entry From that occurs in the files of entry To.
type Move struct {
	From, To int
	Share    float64
}

const (
	maxLineHolders = 6 // a line that occurs in more bodies than this is boilerplate
	minMovedLines  = 4 // the fewest sampled line hashes that must match for a Move; about 8 lines of text
)

// findMoves finds the pairs in which lines of one entry's body occur in the other's bundled
// Markdown files. Each key holds the two positions in x.Entries, the lower first.
func (x *Index) findMoves() map[[2]int]Move {
	holders := x.bodiesWithBundledLines()
	moves := map[[2]int]Move{}
	for to := range x.Entries {
		isInFewBodies := func(line uint32) bool { return holders[line] != nil && len(holders[line]) <= maxLineHolders }
		lines := lists.Set(lists.Filter(x.Entries[to].BundleLines, isInFewBodies))
		for from, n := range lists.Counts(lists.FlatMap(lines, func(line uint32) []int { return holders[line] })) {
			move := Move{from, to, float64(n) / float64(len(x.Entries[from].BodyLines))}
			if pair := [2]int{min(from, to), max(from, to)}; from != to && n >= minMovedLines && move.Share > moves[pair].Share {
				moves[pair] = move
			}
		}
	}
	return moves
}

// bodiesWithBundledLines maps each sampled hash of the start or end of a line in a bundled Markdown
// file to the entries whose bodies have the same hash.
func (x *Index) bodiesWithBundledLines() map[uint32][]int {
	holders := map[uint32][]int{}
	for s := range x.Entries {
		for _, line := range x.Entries[s].BundleLines {
			holders[line] = nil
		}
	}
	for s := range x.Entries {
		for _, line := range x.Entries[s].BodyLines {
			if others, isBundled := holders[line]; isBundled {
				holders[line] = append(others, s)
			}
		}
	}
	return holders
}
