package decide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/shape"
)

// A Listed is one entry in the output of "review --list", which a person or a model scans for pairs
// that do the same job.
type Listed struct {
	Path        string `json:"path"` // a skill's folder, or the file of any other entry
	Name        string `json:"name"`
	Kind        string `json:"kind"`
	Description string `json:"description"` // the start of the description
}

// A Page is a part of the list that is short enough for a person or a model to read at once.
type Page []Listed

const (
	pageSize    = 300
	listedRunes = 260
	// nearestListed is how many other entries are listed with a new entry, the most similar first.
	nearestListed = 30
)

// isListed reports whether entry s appears in the output of "review --list". Test data and archives
// are left out. So are copies for other agents, translations, and entries that only call another,
// since their original is listed. As an exception, two skills with the same name that are in plugins
// are both listed, unless their text makes them copies.
func (r Run) isListed(s int) bool {
	e := &r.Entries[s]
	if e.Role == shape.SetAside || e.IsPointer || e.IsTranslation || e.IsAsInTree {
		return false
	}
	areInPlugins := e.Files.Plugin != "" && r.Entries[e.Original].Files.Plugin != ""
	return e.Original == s || areInPlugins && r.Grouping().GroupOf[s] != r.Grouping().GroupOf[e.Original]
}

func (r Run) listed() []int { return lists.Where(len(r.Entries), r.isListed) }

func (r Run) page(entries []int) Page {
	return lists.Map(entries, func(s int) Listed {
		e := &r.Entries[s]
		return Listed{e.ID, e.Name, e.Kind, rules.Cut(strings.Join(strings.Fields(e.Description), " "), listedRunes)}
	})
}

// Pages splits the entries that "review --list" shows into pages. Similar entries are joined into
// chains, so that they appear next to each other. Each entry is on the same page as the entry most
// like it, unless their chain would be longer than a page.
func (r Run) Pages() []Page {
	entries := r.listed()
	chainOf := map[int]*[]int{}
	for _, s := range entries {
		chainOf[s] = &[]int{s}
	}
	for _, pair := range r.pairsToJoin(entries) {
		left, right := chainOf[pair.A], chainOf[pair.B]
		if left == right || len(*left)+len(*right) > pageSize {
			continue
		}
		// The right chain will be appended to the left one. Reverse either if that brings pair.A and
		// pair.B closer together.
		if 2*slices.Index(*left, pair.A) < len(*left)-1 {
			slices.Reverse(*left)
		}
		if 2*slices.Index(*right, pair.B) > len(*right)-1 {
			slices.Reverse(*right)
		}
		for _, s := range *right {
			chainOf[s] = left
		}
		*left = append(*left, *right...)
	}
	var chains [][]int
	for _, s := range entries {
		if chain := *chainOf[s]; chain[0] == s {
			chains = append(chains, chain)
		}
	}
	return lists.Map(pack(chains), r.page)
}

// pairsToJoin returns the pairs of entries that should be adjacent in the list, the most important
// first: pairs of copies, then each entry with its likeliest duplicate, then the other similar pairs
// by descending similarity of wording.
func (r Run) pairsToJoin(entries []int) []likelihood.Pair {
	var nearest, others []likelihood.Pair
	hasNearest := map[int]bool{}
	add := func(pairs []likelihood.Pair) {
		for _, pair := range pairs {
			switch {
			case !r.isListed(pair.A) || !r.isListed(pair.B):
			case hasNearest[pair.A] && hasNearest[pair.B]:
				others = append(others, pair)
			default:
				nearest = append(nearest, pair)
				hasNearest[pair.A], hasNearest[pair.B] = true, true
			}
		}
	}
	// Pair each copy with the first of its set of copies, before any other pairs. Space.Close, which
	// finds similar pairs, leaves out pairs of copies.
	for _, copies := range r.Grouping().Copies {
		for _, s := range copies[1:] {
			if r.isListed(copies[0]) && r.isListed(s) {
				nearest = append(nearest, likelihood.Pair{A: copies[0], B: s})
			}
		}
	}
	add(r.Space.Close())
	alone := lists.Filter(entries, func(s int) bool { return !hasNearest[s] })
	add(slices.Concat(r.Space.Nearest(alone, 1)...))
	slices.SortStableFunc(others, func(a, b likelihood.Pair) int { return cmp.Compare(b.Wording, a.Wording) })
	return append(nearest, others...)
}

// pack distributes chains (lists of similar entries) over pages. It takes the longest first, and puts
// each on the first page that has room for it.
func pack(chains [][]int) (pages [][]int) {
	slices.SortStableFunc(chains, func(a, b []int) int { return len(b) - len(a) })
	for _, chain := range chains {
		at := slices.IndexFunc(pages, func(page []int) bool { return len(page)+len(chain) <= pageSize })
		if at < 0 {
			at, pages = len(pages), append(pages, nil)
		}
		pages[at] = append(pages[at], chain...)
	}
	return pages
}

// PagesAround returns one page for each of newcomers, which are entries being added. A page has the
// newcomer, and then the entries most like it. If fewer than nearestListed entries share a word with
// it, other entries fill the page, since a reader can spot the same job in different words.
func (r Run) PagesAround(newcomers []int) (pages []Page) {
	others, _ := lists.First(r.listed(), nearestListed+1)
	// Ask for twice as many neighbours as needed, since some are mirrors (deliberate copies), which
	// are not listed.
	for i, pairs := range r.Space.Nearest(newcomers, 2*nearestListed) {
		nearest := lists.Filter(lists.Map(pairs, func(pair likelihood.Pair) int { return pair.Other(newcomers[i]) }), r.isListed)
		entries, _ := lists.First(lists.Unique(slices.Concat(newcomers[i:i+1], nearest, others)), nearestListed+1)
		pages = append(pages, r.page(entries))
	}
	return pages
}
