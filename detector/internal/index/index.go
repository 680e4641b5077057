// Package index combines the facts of all entries, and answers questions about the whole catalog:
// which entries are copies, which name each other, and which share actions or files. It makes no
// findings; package rules does that.
//
// Entries are referred to by their position in Index.Entries, and words and actions by number. The
// expensive results are fields of function type, each computed on first use. An Index is safe for
// concurrent use.
package index

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/prose"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// Settings holds the user's settings that decide what is read, and how it is indexed.
type Settings struct {
	corpus.Options
	// MinShared is how many actions, such as commands and flags, two skills must share before the
	// rules that compare code judge the pair.
	MinShared int
	// MaxSpread is the most skills that may have an action for it to count as distinctive (rare).
	// Copies of a skill count once. 0 means no limit.
	MaxSpread int
	Platform  []string // actions or globs to ignore, besides the built-in list
	Identity  []string // actions or globs that count as distinctive regardless of MaxSpread
	Scope     scenario.Scope
	// Language applies to feature files that have no "# language:" line. Empty means English.
	Language string
	// DistinctTags holds glob patterns for tags. Scenarios that differ in a matching tag are not
	// duplicates.
	DistinctTags []string
	// DescriptionCut is how many characters of a description an agent sees when it chooses a skill.
	DescriptionCut int
	// Agent is the ID of the agent whose installed entries are being checked. It is empty except
	// under --installed.
	Agent string
}

// PlatformPatterns matches the everyday actions, which say nothing about a skill's job.
func (s Settings) PlatformPatterns() action.Patterns { return action.Platform().With(s.Platform) }

// IdentityPatterns returns the patterns of the setting "identity". An action that matches one
// counts as distinctive (rare) no matter how many skills have it.
func (s Settings) IdentityPatterns() action.Patterns { return action.Patterns{}.With(s.Identity) }

// Config is all that an index is built with, besides its entries.
type Config struct {
	Settings
	Stages facts.Reading
	// Whole is set if the index holds only a part of a stored catalog. It supplies the catalog-wide
	// counts.
	Whole Whole
}

// Whole provides counts over a whole catalog to an index that holds only a part of it.
type Whole interface {
	Len() int
	// TermHolders returns the number of skills in the whole catalog whose text contains term.
	TermHolders(term string) int
	IsName(facts.NameKey) bool
	// UnseenHolders returns the number of skills that have action and are in the catalog but not in
	// the index. For a very common action it returns an arbitrary large number.
	UnseenHolders(action string) int
}

// An Index holds what was extracted from the entries and scenarios of a catalog. It stores each
// word, and each action such as "cmd:restic", as its number in the table Words or Actions.
type Index struct {
	Config Config
	// Number is the position of this index among those of a run, which has one for each set of
	// entries that are compared with each other. Index 0 has only skills.
	Number         int
	Entries        []Entry
	Texts          []prose.Text // Texts[i] holds the words of Entries[i]
	Words, Actions *intern.Strings
	Namesakes      [][]int // each set of two or more entries that have the same kind and name
	Trees          []shape.Trees
	Fingerprints   []scenario.Fingerprint
	// AsideFeatures has the paths of the feature files that are set aside as not part of the live
	// suite, such as test data.
	AsideFeatures map[string]bool
	Meter         *join.Meter

	Terms       func() prose.Terms
	Shingles    func() *prose.Shingles
	Grouping    func() *Grouping
	Signatures  func() *Signatures
	Families    func() *Families
	Wording     func() prose.Space            // each entry's TF-IDF vector, without boilerplate
	SharedFiles func() map[uint64]*SharedFile // files that several skills bundle, by content hash
	// Moves has the pairs of entries in which text from one's body occurs in the other's bundled
	// files. A key holds the two positions in Entries, the lower first.
	Moves          func() map[[2]int]Move
	ScenarioGroups func() []scenario.Group
	StepTypes      func() scenario.Types

	// compared is the copy of Texts that is searched for similar text. In it, a translation is empty,
	// and an entry that only points to another has no Body or HandOffs.
	compared    []prose.Text
	kindsByName map[facts.NameKey][]string // the kinds of entry that have each name, in all the run's indexes
	pageActions func() map[pageAction]bool
	termOf      func() []uint32
	naming      func() []groupNaming
	byID        func() map[string]int
}

// prepare sets up the results that are computed on first use.
func (x *Index) prepare() {
	x.Shingles = sync.OnceValue(func() *prose.Shingles { return prose.NewShingles(x.compared, x.Meter) })
	x.Terms = sync.OnceValue(x.weighTerms)
	x.Grouping = sync.OnceValue(x.group)
	x.Signatures = sync.OnceValue(x.joinActions)
	x.Families = sync.OnceValue(x.findFamilies)
	x.Wording = sync.OnceValue(x.weigh)
	x.ScenarioGroups = sync.OnceValue(func() []scenario.Group { return scenario.Groups(x.Fingerprints, x.Config.Scope) })
	x.StepTypes = sync.OnceValue(func() scenario.Types { return scenario.UsualTypes(x.Fingerprints) })
	x.SharedFiles = sync.OnceValue(x.findSharedFiles)
	x.pageActions = sync.OnceValue(x.findPageActions)
	x.Moves = sync.OnceValue(x.findMoves)
	x.byID = sync.OnceValue(func() map[string]int {
		byID := make(map[string]int, len(x.Entries))
		for s := range x.Entries {
			byID[x.Entries[s].ID] = s
		}
		return byID
	})
	x.naming = sync.OnceValue(x.indexNaming)
}

// Catalog returns the entries' texts in the form that package prose needs to build word vectors.
func (x *Index) Catalog() prose.Catalog { return prose.NewCatalog(x.Texts, x.Words, x.Meter) }

func (x *Index) weigh() prose.Space {
	texts, groups := x.Catalog(), x.Grouping().Groups
	texts.Texts, texts.Groups, texts.Boilerplate = x.compared, groups, x.Shingles().Boilerplate(groups)
	texts.Terms = x.Terms()
	return prose.Distinctive(texts)
}

// IsPresent reports whether the entry at position candidate, which --candidate named, is already in
// the catalog: an existing entry has identical files, and the two are mirrors of each other.
func (x *Index) IsPresent(candidate int) bool {
	g := x.Grouping()
	return slices.ContainsFunc(g.Groups[g.GroupOf[candidate]], func(s int) bool {
		return !x.Entries[s].IsCandidate && !x.IsAside(s) && x.Entries[s].Digest == x.Entries[candidate].Digest && x.AreMirrors(s, candidate)
	})
}

// AnyAuthored reports whether at least one of skills is written in this catalog, and not imported from
// elsewhere.
func (x *Index) AnyAuthored(skills ...int) bool {
	return slices.ContainsFunc(skills, func(s int) bool { return !x.Entries[s].IsImported })
}

// At returns the position of the entry whose main file is at path, and whether there is one.
func (x *Index) At(path string) (int, bool) {
	return slices.BinarySearchFunc(x.Entries, path, func(s Entry, path string) int { return strings.Compare(s.Path, path) })
}

// AllAt returns the position of each entry whose main file is one of paths, in the order of paths.
func (x *Index) AllAt(paths []string) (entries []int) {
	for _, main := range paths {
		if s, exists := x.At(main); exists {
			entries = append(entries, s)
		}
	}
	return entries
}

// WithID returns the position of the entry with the given ID, which is a skill's folder or another
// entry's file.
func (x *Index) WithID(id string) (int, bool) {
	s, exists := x.byID()[path.Clean(id)]
	return s, exists
}

// HasOneNode reports whether the index has at least two scenarios, and all its scenarios are in the
// same folder.
func (x *Index) HasOneNode() bool {
	return len(x.Fingerprints) > 1 && lists.All(x.Fingerprints, func(p scenario.Fingerprint) bool { return p.Node() == x.Fingerprints[0].Node() })
}

// weighTerms computes how rare each term is. If the index is part of a stored catalog, it uses the
// counts of the whole catalog.
func (x *Index) weighTerms() prose.Terms {
	return prose.NewTerms(x.Texts, x.termOf(), func(term uint32, holders int) float32 {
		whole := x.Config.Whole
		if whole == nil {
			return prose.Rarity(holders, len(x.Texts))
		}
		return prose.Rarity(min(whole.Len(), whole.TermHolders(prose.Term(x.Words.String(term)))), whole.Len())
	})
}

// maxPhrasePairs limits the length of a Chinese or Japanese phrase shown in a report, counted in
// overlapping pairs of characters. Seven pairs are about two or three words.
const maxPhrasePairs = 7

// Readable prepares shared words for display. Chinese and Japanese text is indexed as pairs of
// characters, so each such pair is replaced by the longer phrase around it that entries a and b
// share.
func (x *Index) Readable(words []string, a, b int) []string {
	if !slices.ContainsFunc(words, prose.IsCharacterPair) {
		return words
	}
	all := func(s int) []uint32 { return slices.Concat(x.Texts[s].Description, x.Texts[s].Name, x.Texts[s].Body) }
	left, right := all(a), all(b)
	var phrases []string
	for _, word := range words {
		if id, _ := x.Words.Find(word); prose.IsCharacterPair(word) {
			word = x.phraseAround(id, left, right)
		}
		if !slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(phrase, word) }) {
			phrases = append(phrases, word)
		}
	}
	return phrases
}

func (x *Index) phraseAround(pair uint32, left, right []uint32) string {
	follows := map[[2]uint32]bool{}
	for at, word := range right {
		for i := max(1, at-maxPhrasePairs); word == pair && i < min(len(right), at+maxPhrasePairs); i++ {
			follows[[2]uint32{right[i-1], right[i]}] = true
		}
	}
	runsOn := func(i int) bool {
		return i > 0 && i < len(left) && follows[[2]uint32{left[i-1], left[i]}] && !strings.Contains(prose.Spell(x.Words.Strings(left[i-1:i+1])), " ")
	}
	longest := []uint32{pair}
	for at, word := range left {
		if word != pair {
			continue
		}
		start, end := at, at+1
		for end-start < maxPhrasePairs/2+1 && runsOn(start) {
			start--
		}
		for end-start < maxPhrasePairs && runsOn(end) {
			end++
		}
		if end-start > len(longest) {
			longest = left[start:end]
		}
	}
	return prose.Spell(x.Words.Strings(longest))
}
