// Package index answers questions about the facts of a whole catalog: which
// skills count as one, who names whom, and which pairs are close. It decides
// no finding. Each answer is worked out once, when it is first asked for, and
// an Index is safe for concurrent use.
package index

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// Config is the gate's stages, bound to its settings.
type Config struct {
	MinShared, MaxSpread int
	Platform, Identity   action.Patterns
	// Names are those of skills that exist, and are not in this index.
	Names []string
	// Whole is the catalog that this index is a part of, if it is a part.
	Whole Whole
	// MaxFailures is how many comparisons may fail before a skill is left out of a family.
	MaxFailures int

	PlainName   func(string) string
	Reread      func(corpus.Entry) (corpus.Source, []corpus.Problem)
	Distinctive func(spread int, isIdentity bool) bool
	Blocks      func(*action.Table, func(action.Block))
	Classify    func(action.Overlap, int) action.Class
	Count       func(*action.Table, int64, int) action.Counts
	Copies      func(*prose.Shingles, int) []prose.Link
	Groups      func(int, []prose.Link) [][]int
	Families    func(groups, linked [][]int) [][]int
	Passages    func(*prose.Shingles, []int, func(prose.Passage) prose.Passage) []prose.Passage
	Weigh       func(prose.Catalog) prose.Space
	Nearest     func(prose.Space, float64, func(a, b int) bool) []prose.Match
	Scenarios   func([]scenario.Print) []scenario.Group
	Covers      func([]scenario.Print) []scenario.Cover
	Outlines    func([]scenario.Print) []scenario.Outline
}

// Whole counts over all of a catalog.
type Whole interface {
	Skills() int
	// TermHolders is the number of skills that have a term.
	TermHolders(term string) int
	IsName(facts.NameKey) bool
	// IsCrowded reports whether so many skills have an action that it cannot be distinctive.
	IsCrowded(action string) bool
}

// An Index is a catalog's facts, with words and actions as numbers.
type Index struct {
	Config         Config
	Entries        []Entry
	Texts          []prose.Text // by skill
	Words, Actions *intern.Strings
	Namesakes      [][]int // sets of skills with one name
	Prints         []scenario.Print
	Meter          *join.Meter

	Shingles       func() *prose.Shingles
	Grouping       func() *Grouping
	Signatures     func() *Signatures
	Families       func() *Families
	Space          func() prose.Space // by distinctive wording
	SharedFiles    func() *SharedFiles
	Moves          func() map[[2]int]Move // by the pair, the lower first
	ScenarioGroups func() []scenario.Group

	nameOf   []uint32     // by skill: equal for namesakes
	compared []prose.Text // Texts, with translations left empty
	naming   func() []groupNaming
	byFolder func() map[string]int
}

func (x *Index) prepare() {
	x.Shingles = sync.OnceValue(func() *prose.Shingles { return prose.NewShingles(x.compared, x.Meter) })
	x.Grouping = sync.OnceValue(x.group)
	x.Signatures = sync.OnceValue(x.joinActions)
	x.Families = sync.OnceValue(x.findFamilies)
	x.Space = sync.OnceValue(x.weigh)
	x.ScenarioGroups = sync.OnceValue(func() []scenario.Group { return x.Config.Scenarios(x.Prints) })
	x.SharedFiles = sync.OnceValue(x.findSharedFiles)
	x.Moves = sync.OnceValue(x.findMoves)
	x.byFolder = sync.OnceValue(func() map[string]int {
		byFolder := make(map[string]int, len(x.Entries))
		for s := range x.Entries {
			byFolder[path.Dir(x.Entries[s].Path)] = s
		}
		return byFolder
	})
	x.naming = sync.OnceValue(x.indexNaming)
}

// Catalog returns the texts, ready to be weighed.
func (x *Index) Catalog() prose.Catalog { return prose.NewCatalog(x.Texts, x.Words, x.Meter) }

func (x *Index) weigh() prose.Space {
	texts, groups := x.Catalog(), x.Grouping().Groups
	texts.Texts, texts.Groups, texts.Boilerplate = x.compared, groups, x.Shingles().Boilerplate(groups)
	if whole := x.Config.Whole; whole != nil {
		texts.Share = func(word string) (holders, skills int) {
			if term := facts.Term(word); term != "" {
				return whole.TermHolders(term), whole.Skills()
			}
			return whole.Skills() / 2, whole.Skills()
		}
	}
	return x.Config.Weigh(texts)
}

// IsPresent reports whether a candidate is, file for file, a mirror of an entry that the catalog has.
func (x *Index) IsPresent(candidate int) bool {
	g := x.Grouping()
	return slices.ContainsFunc(g.Groups[g.GroupOf[candidate]], func(s int) bool {
		return !x.Entries[s].IsCandidate && x.Entries[s].Digest == x.Entries[candidate].Digest && x.AreMirrors(s, candidate)
	})
}

// Candidates lists the skills that are asked about. It is never nil.
func (x *Index) Candidates() []int {
	candidates := []int{}
	for s := range x.Entries {
		if x.Entries[s].IsCandidate {
			candidates = append(candidates, s)
		}
	}
	return candidates
}

// AnyAuthored reports whether not all of the skills are imported.
func (x *Index) AnyAuthored(skills ...int) bool {
	return slices.ContainsFunc(skills, func(s int) bool { return !x.Entries[s].Imported })
}

// At returns the skill whose SKILL.md has a path.
func (x *Index) At(path string) (int, bool) {
	return slices.BinarySearchFunc(x.Entries, path, func(s Entry, path string) int { return strings.Compare(s.Path, path) })
}

// InFolder returns the skill in a folder.
func (x *Index) InFolder(folder string) (int, bool) {
	s, exists := x.byFolder()[path.Clean(folder)]
	return s, exists
}

// FindPair takes two different skills, each as Find does.
func (x *Index) FindPair(left, right string) (a, b int, err error) {
	a, errLeft := x.Find(left)
	b, errRight := x.Find(right)
	if errLeft == nil && errRight == nil && a == b {
		return a, b, fmt.Errorf("%s and %s are one skill", left, right)
	}
	return a, b, errors.Join(errLeft, errRight)
}

// Find takes a skill's path, or else a name that only one skill has.
func (x *Index) Find(nameOrPath string) (int, error) {
	var named []int
	var paths []string
	cleaned := path.Clean(nameOrPath)
	for i := range x.Entries {
		s := &x.Entries[i]
		if cleaned == s.Path || cleaned == path.Dir(s.Path) {
			return i, nil
		}
		if s.Name == nameOrPath {
			named, paths = append(named, i), append(paths, path.Dir(s.Path))
		}
	}
	switch len(named) {
	case 0:
		return 0, fmt.Errorf("no skill is named %q", nameOrPath)
	case 1:
		return named[0], nil
	default:
		return 0, fmt.Errorf("%d skills are named %q; give one's path: %s", len(named), nameOrPath, strings.Join(paths, ", "))
	}
}

// Existence returns the test for whether the catalog has a skill or a feature at a path.
func (x *Index) Existence() func(path string) bool {
	present := map[string]bool{}
	for i := range x.Entries {
		present[x.Entries[i].Path] = true
	}
	for _, s := range x.Prints {
		present[s.Path] = true
	}
	return func(path string) bool { return present[path] }
}

// Files lists where each skill is.
func (x *Index) Files() []corpus.Entry {
	files := make([]corpus.Entry, len(x.Entries))
	for i := range files {
		files[i] = x.Entries[i].Files
	}
	return files
}

// HasOneNode reports whether there are several scenarios, all in one folder.
func (x *Index) HasOneNode() bool {
	return len(x.Prints) > 1 && !slices.ContainsFunc(x.Prints, func(p scenario.Print) bool { return p.Node() != x.Prints[0].Node() })
}
