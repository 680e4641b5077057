package index

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

const (
	// CopyPercent is the percentage of the shorter body that must occur in the other for the two to
	// be copies.
	CopyPercent = 90
	// divergedPercent is the percentage of the shorter body that must occur in the other for two
	// entries with the same name to be versions of one skill. Skills written independently share
	// almost no text.
	divergedPercent = 20
	// oneVersionShare is the fraction of the longer body that must occur in the shorter for two
	// mirrors (deliberate copies with the same name) to count as one skill.
	oneVersionShare = 0.5
)

// A Grouping says which skills count as one, because they are copies or mirrors of each other.
// Skills are grouped only if they share text; having the same name is never enough.
type Grouping struct {
	Same  []prose.Link // links between skills with the same text
	Parts []prose.Link // links between a body and a much longer one that contains it
	// Copies are the groups of skills with the same text: the connected components of Same.
	Copies [][]int
	CopyOf []int // each skill's index in Copies

	// Groups is like Copies, but also joins mirrors (deliberate copies with the same name) that
	// still share at least half of the longer body.
	Groups  [][]int
	GroupOf []int
}

func (x *Index) group() *Grouping {
	g, shingles := &Grouping{}, x.Shingles()
	for _, link := range x.Config.Stages.Copies(shingles, CopyPercent) {
		if shingles.AreSame(link) {
			g.Same = append(g.Same, link)
		} else {
			g.Parts = append(g.Parts, link)
		}
	}
	g.Copies, g.CopyOf = x.groupLinked(g.Same)
	links := slices.Clone(g.Same)
	for _, link := range slices.Concat(parallel.Map(x.Namesakes, x.Versions)...) {
		isLong := x.IsCompared(link.A) && x.IsCompared(link.B)
		isOneVersion := isLong && shingles.OfLonger(link) >= oneVersionShare || slices.Equal(x.Texts[link.A].Body, x.Texts[link.B].Body)
		if isOneVersion && x.AreMirrors(link.A, link.B) {
			links = append(links, link)
		}
	}
	g.Groups, g.GroupOf = x.groupLinked(links)
	return g
}

// maxShortVersions limits the work for a body that is too short for the index of five-word runs. It
// is compared directly with at most this many short bodies of the same name, and this many long
// ones.
const maxShortVersions = 32

// Versions returns links between the entries in namesakes that share enough text to be versions of
// one skill. All of namesakes must have the same name. The links connect the same sets of entries
// whatever the order of the list.
func (x *Index) Versions(namesakes []int) (links []prose.Link) {
	var long, short []int
	firstWith := map[uint64]int{}
	for _, s := range namesakes {
		first, seen := firstWith[x.Entries[s].Version]
		switch {
		case x.Entries[s].IsTranslation:
			continue
		case seen:
			links = append(links, prose.Link{A: first, B: s, Shared: 1, Shorter: 1})
			continue
		case x.IsCompared(s):
			long = append(long, s)
		default:
			short = append(short, s)
		}
		firstWith[x.Entries[s].Version] = s
	}
	x.Shingles().Among(long, divergedPercent, maxFailures, func(link prose.Link) bool {
		links = append(links, link)
		return true
	})
	for i, s := range short {
		for _, other := range slices.Concat(short[max(0, i-maxShortVersions):i], long[:min(len(long), maxShortVersions)]) {
			const parts = 10000
			if share := prose.SharedText(&x.Texts[s], &x.Texts[other]); 100*share >= divergedPercent {
				links = append(links, prose.Link{A: other, B: s, Shared: int(share*parts + 0.5), Shorter: parts})
			}
		}
	}
	return links
}

// A GroupPair is an unordered pair of indexes into Grouping.Groups, with Low <= High.
type GroupPair struct{ Low, High int }

// PairOf returns the indexes in g.Groups of the groups that skills a and b belong to.
func (g *Grouping) PairOf(a, b int) GroupPair {
	return GroupPair{min(g.GroupOf[a], g.GroupOf[b]), max(g.GroupOf[a], g.GroupOf[b])}
}

// AreTwins reports whether two skills are copies or mirrors of each other. Only the copy and
// same-name rules apply to such a pair.
func (x *Index) AreTwins(a, b int) bool {
	copyOf := x.Grouping().CopyOf
	return copyOf[a] == copyOf[b] || x.AreMirrors(a, b)
}

// AreOne reports whether skills a and b are in the same group or are mirrors of each other. The
// rules that compare actions treat such a pair as one skill.
func (x *Index) AreOne(a, b int) bool {
	groupOf := x.Grouping().GroupOf
	return groupOf[a] == groupOf[b] || x.AreMirrors(a, b)
}

// Twins returns path, the main file of an entry, followed by those of its copies and mirrors. For a
// translation, those are the original and its copies and mirrors.
func (x *Index) Twins(path string) []string {
	s, found := x.At(path)
	if !found {
		return []string{path}
	}
	g := x.Grouping()
	return lists.Unique(append([]string{path}, x.Paths(g.Groups[g.GroupOf[x.MeasuredAs(s)]]...)...))
}

// MirrorPaths lists the mirrors of each entry, which are the deliberate copies of it kept for other
// agents. It maps an entry's path to the paths of its mirrors and itself. Entries with no mirrors
// are absent.
func (x *Index) MirrorPaths() map[string][]string {
	type version struct{ group, original int }
	byPath := map[string][]string{}
	for _, namesakes := range x.Namesakes {
		for _, mirrors := range lists.GroupBy(namesakes, func(s int) version { return version{x.Grouping().GroupOf[s], x.Entries[s].Original} }) {
			paths := x.Paths(mirrors...)
			for _, path := range paths {
				byPath[path] = paths
			}
		}
	}
	return byPath
}

// Paths returns the path of the main file of each of entries.
func (x *Index) Paths(entries ...int) []string {
	return lists.Map(entries, func(s int) string { return x.Entries[s].Path })
}

// groupLinked returns the connected components of links, and the position of each entry's
// component. The first entry of a component represents it, so an entry that is not set aside (as
// test data, for example) is put first if there is one.
func (x *Index) groupLinked(links []prose.Link) (sets [][]int, setOf []int) {
	partition := join.NewPartition(len(x.Entries))
	for _, link := range links {
		partition.Join(link.A, link.B)
	}
	sets, setOf = partition.Groups()
	for _, entries := range sets {
		if live := slices.IndexFunc(entries, func(s int) bool { return !x.IsAside(s) }); live > 0 {
			entries[0], entries[live] = entries[live], entries[0]
		}
	}
	return sets, setOf
}

// MinFamily is the fewest skills that make a family, a set of skills that come from one template or
// boilerplate. Copies and mirrors count as one skill.
const MinFamily = 3

// maxFailures is how many unsuccessful comparisons an entry gets before the search for its family,
// or for other versions of it, gives up. It keeps the search linear.
const maxFailures = 32

// Families says which skills form a family: a set whose text comes from one template, or whose code
// has the same boilerplate actions.
type Families struct {
	All        [][]int
	SetOf      []int     // for each skill, an ID shared by its family or, if it has none, by its copies
	TemplateOf []int     // for each skill, the ID of its template, or 0 if it has none
	Share      []float64 // for each of Grouping.Groups, the fraction of its body that is template text
}

// familiesOf returns the skills of each element of linked that has at least MinFamily groups. An
// element of linked lists positions in groups, and an element of groups lists skills.
func familiesOf(groups, linked [][]int) (families [][]int) {
	for _, members := range linked {
		if len(members) >= MinFamily {
			families = append(families, lists.Set(lists.Map(members, func(group int) []int { return groups[group] })...))
		}
	}
	return families
}

func (x *Index) findFamilies() *Families {
	config, g := &x.Config, x.Grouping()
	firsts := lists.Map(g.Groups, func(skills []int) int { return skills[0] })
	byText, share := x.Shingles().Templates(g.Groups, maxFailures)
	byActions := x.Signatures().Table.Families(firsts, config.MinShared, maxFailures)

	f := &Families{SetOf: slices.Clone(g.GroupOf), TemplateOf: make([]int, len(x.Entries)), Share: share}
	either := join.NewPartition(len(g.Groups))
	for group := range g.Groups {
		either.Join(group, byText.Find(group))
		either.Join(group, byActions.Find(group))
	}
	templates, _ := byText.Groups()
	for t, skills := range familiesOf(g.Groups, templates) {
		for _, s := range skills {
			f.TemplateOf[s] = t + 1
		}
	}
	linked, _ := either.Groups()
	// A family needs MinFamily independent skills. Spread counts copies and versions of one skill
	// once.
	f.All = lists.Filter(familiesOf(g.Groups, linked), func(skills []int) bool { return x.Spread(skills) >= MinFamily })
	for _, skills := range f.All {
		for _, s := range skills {
			f.SetOf[s] = g.GroupOf[skills[0]]
		}
	}
	return f
}
