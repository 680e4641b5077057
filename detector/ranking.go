package detector

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
)

// This file prepares the sorted lists that commands print besides findings. Nothing here affects the exit
// status.

// A ScoredPair describes the actions, such as commands, that two skills share. Index.Scored lists
// only pairs that share at least five.
type ScoredPair struct {
	Left        string       `json:"left"`
	Right       string       `json:"right"`
	LeftPath    string       `json:"left_path"`
	RightPath   string       `json:"right_path"`
	Containment float64      `json:"containment"`
	Class       action.Class `json:"class"`
	Shared      []string     `json:"shared"`
	// Distinctive is how many of Shared are distinctive: few skills have them, or the setting
	// "identity" lists them. They come first in Shared.
	Distinctive int    `json:"distinctive"`
	HandOff     string `json:"handoff"` // which skill mentions the other: "", "left", "right" or "leftright" (both)
	Authored    bool   `json:"authored"`
}

// Scored returns the pairs of skills with the highest containment, which is the share of the smaller
// skill's actions that the other also has. It returns at most top pairs, or all if top is 0.
func (x *Index) Scored(top int) []ScoredPair {
	byContainment := func(a, b ScoredPair) int { return cmp.Compare(b.Containment, a.Containment) }
	return gather(x, func(pool rules.Pool) []ScoredPair { return scoredIn(pool.Index, top) }, byContainment, top)
}

func scoredIn(x *index.Index, top int) []ScoredPair {
	var pairs []index.Pair
	rank := func() {
		slices.SortFunc(pairs, func(p, q index.Pair) int {
			return cmp.Or(cmp.Compare(q.Containment(), p.Containment()), q.Distinctive-p.Distinctive, q.Shared-p.Shared, p.A-q.A, p.B-q.B)
		})
		pairs, _ = lists.First(pairs, top)
	}
	var mutex sync.Mutex
	x.Signatures().Table.Scored(func(block action.Block) {
		mutex.Lock()
		defer mutex.Unlock()
		x.EachPair(block, func(pair index.Pair) {
			if x.Owns(pair.A, pair.B) {
				pairs = append(pairs, pair)
			}
			if top > 0 && len(pairs) > 2*top {
				rank()
			}
		})
	})
	rank()
	return lists.Map(pairs, func(pair index.Pair) ScoredPair { return describe(x, pair) })
}

// describe converts a pair to the form in which the actions and explain commands print it.
func describe(x *index.Index, pair index.Pair) ScoredPair {
	left, right := &x.Entries[pair.A], &x.Entries[pair.B]
	return ScoredPair{
		Left: left.FolderName, Right: right.FolderName, LeftPath: left.Path, RightPath: right.Path,
		Containment: finding.Round(pair.Containment()), Class: pair.Class, Distinctive: pair.Distinctive, HandOff: x.WhoNames(pair.A, pair.B), Authored: pair.Authored,
		Shared: x.SharedActions(pair.A, pair.B),
	}
}

// Signature returns an entry's actions, such as the commands it runs, in sorted order. Each comes
// with the place in the entry's files where it first occurs.
func (x *Index) Signature(nameOrPath string) ([]action.Sighting, error) {
	pool, at, err := x.locate(nameOrPath)
	if err != nil {
		return nil, err
	}
	actions := append([]action.Sighting{}, pool.Entries[at[0]].SeenAt...)
	slices.SortFunc(actions, func(a, b action.Sighting) int { return cmp.Compare(a.Action, b.Action) })
	return actions, nil
}

// Judged returns every pair of skills that shares enough actions for the action rules to apply,
// whether or not one skill mentions the other. A skill is not paired with its own copies, including
// deliberate ones (mirrors).
func (x *Index) Judged() []Pair { return x.pass(x.skills).JudgedPairs() }

// JudgedOthers is like Judged, but returns the pairs that include a command or an agent. Such pairs can
// block only if the "levels" setting makes the "undeclared" rule an error, so otherwise it returns nil.
func (x *Index) JudgedOthers() []Pair {
	if x.gate.Policy.Levels[Undeclared] != corpus.Error {
		return nil
	}
	return lists.FlatMap(x.pools[1:], func(pool rules.Pool) []Pair { return x.pass(pool).JudgedPairs() })
}

// A QueuedPair is two skills that share too few actions to be compared by their code, but have
// words in common, so a person should read them.
type QueuedPair struct {
	Left      string   `json:"left"`
	Right     string   `json:"right"`
	LeftPath  string   `json:"left_path"`
	RightPath string   `json:"right_path"`
	Actions   int      `json:"actions"` // the number of actions in the skill that has fewer
	Words     []string `json:"words"`   // the words that occur in the name or description of both
}

// maxQueueSpread is the most skills whose name or description may contain a word before Queue ignores
// that word. More common words say nothing about a pair, and would make the search quadratic.
const maxQueueSpread = 30

// Queue suggests up to n pairs for a person to read. It picks pairs in which neither skill mentions
// the other, and which share too few actions to be compared by their code. Pairs with the least
// code come first, then those with the most shared words. A pair is put off if one of its skills is
// already listed, so that the list covers as many skills as possible.
func (x *Index) Queue(n int) []QueuedPair {
	return gather(x, func(pool rules.Pool) []QueuedPair { return queueIn(pool.Index, n) }, nil, n)
}

func queueIn(x *index.Index, n int) []QueuedPair {
	words := x.Catalog().HeaderTokens()
	spread := join.Spread(words, x.Words.Len(), x.Grouping().Groups)
	for s := range words {
		words[s] = lists.Filter(words[s], func(word uint32) bool { return spread[word] <= maxQueueSpread })
		if x.Grouping().Groups[x.Grouping().GroupOf[s]][0] != s {
			words[s] = nil // In a group of copies, only the first member is compared.
		}
	}
	type entry struct{ a, b, actions, words int }
	found := make([][]entry, len(x.Entries))
	join.Overlaps(words, x.Words.Len(), 1, x.Meter, func(a, b, shared int) {
		found[a] = append(found[a], entry{a, b, min(len(x.Signatures().Of[a]), len(x.Signatures().Of[b])), shared})
	})
	waiting := slices.Concat(found...)
	slices.SortFunc(waiting, func(p, q entry) int { return cmp.Or(p.actions-q.actions, q.words-p.words, p.a-q.a, p.b-q.b) })

	queue, turns := []QueuedPair{}, make([]int, len(x.Entries))
	for round := 0; len(waiting) > 0 && len(queue) < n; round++ {
		waiting = slices.DeleteFunc(waiting, func(e entry) bool {
			// turns counts how often each skill is already in the queue. Round 0 takes only pairs
			// of unlisted skills, round 1 pairs whose two counts add up to at most 1, and so on.
			if len(queue) == n || turns[e.a]+turns[e.b] > round {
				return false
			}
			if pair := x.Pair(e.a, e.b); pair.Class != action.Judged && !pair.Subsumed() && !pair.Declared && x.Owns(e.a, e.b) {
				shared := lists.Set(x.Words.Strings(join.Intersect(words[e.a], words[e.b])))
				queue = append(queue, QueuedPair{pair.Left, pair.Right, x.Entries[e.a].Path, x.Entries[e.b].Path, e.actions, shared})
				turns[e.a]++
				turns[e.b]++
			}
			return true
		})
	}
	return queue
}

// A Resemblance is two skills that are alike in wording. A's name sorts before B's.
type Resemblance struct {
	A          string   `json:"a"`
	B          string   `json:"b"`
	APath      string   `json:"a_path"`
	BPath      string   `json:"b_path"`
	Similarity float64  `json:"similarity"`
	SharedTop  []string `json:"shared_top"`
}

// resemblances converts matches to Resemblances, sorted by descending similarity and then by name.
// It returns the first top of them, or all if top is 0.
func resemblances(x *index.Index, space prose.Space, matches []prose.Match, top int) []Resemblance {
	matches, _ = lists.First(ranked(x, matches), top)
	pairs := make([]Resemblance, len(matches))
	parallel.Workers(len(matches), func() func(int) {
		comparer := space.Comparer()
		return func(i int) {
			a, b := &x.Entries[matches[i].A], &x.Entries[matches[i].B]
			_, shared := comparer.Compare(matches[i].A, matches[i].B)
			pairs[i] = Resemblance{a.Name, b.Name, a.Path, b.Path, matches[i].Cosine, shared}
		}
	})
	return pairs
}

// ranked rounds each cosine to the precision that is printed, and sorts matches in place by descending
// cosine and then by folder name. Within a match, A becomes the skill whose name sorts first.
func ranked(x *index.Index, matches []prose.Match) []prose.Match {
	byName, rank := lists.Range(len(x.Entries)), make([]int, len(x.Entries))
	slices.SortStableFunc(byName, func(a, b int) int { return cmp.Compare(x.Entries[a].FolderName, x.Entries[b].FolderName) })
	for place, s := range byName {
		rank[s] = place
	}
	for i, m := range matches {
		if rank[m.A] > rank[m.B] {
			m.A, m.B = m.B, m.A
		}
		matches[i] = prose.Match{A: m.A, B: m.B, Cosine: finding.Round(m.Cosine)}
	}
	slices.SortFunc(matches, func(m, n prose.Match) int {
		return cmp.Or(cmp.Compare(n.Cosine, m.Cosine), rank[m.A]-rank[n.A], rank[m.B]-rank[n.B])
	})
	return matches
}

// Cosines returns the cosine similarity of the wording of each pair of skills, which are given by
// their folders. A pair scores 0 if either folder is not a skill in the index.
func (x *Index) Cosines(weighting Weighting, pairs [][2]string) []float64 {
	cosines, comparer := make([]float64, len(pairs)), weighting.spaceOf(x.skills).Comparer()
	for i, pair := range pairs {
		a, hasLeft := x.skills.WithID(pair[0])
		if b, hasRight := x.skills.WithID(pair[1]); hasLeft && hasRight {
			cosines[i], _ = comparer.Compare(a, b)
		}
	}
	return cosines
}

func (w Weighting) spaceOf(pool rules.Pool) prose.Space {
	if w == RawWeights {
		return prose.Raw(pool.Catalog())
	}
	return pool.Wording()
}

// textVerdict explains, in one sentence, why the copy rule does or does not report a pair.
func textVerdict(x *index.Index, link prose.Link) string {
	switch {
	case x.AreMirrors(link.A, link.B):
		return "mirrors: one name in two scopes, so only same-name applies"
	case x.Entries[link.A].IsPointer || x.Entries[link.B].IsPointer:
		return "not compared: a pointer is never a copy"
	case link.Shorter == 0:
		return fmt.Sprintf("not compared: a body has fewer than %d words", prose.MinWords)
	case 100*link.Shared >= index.CopyPercent*link.Shorter && !x.Shingles().IsCopy(link, index.CopyPercent):
		return "no copy: what they share is in many skills, and the shorter has text of its own"
	case 100*link.Shared >= index.CopyPercent*link.Shorter:
		return fmt.Sprintf("a copy: %d%% or more", index.CopyPercent)
	default:
		return fmt.Sprintf("no copy: that needs %d%%", index.CopyPercent)
	}
}

// wordingVerdict explains why the "similar" rule does or does not report a pair, given the pair's
// findings and its likelihood of being duplicates.
func wordingVerdict(findings []finding.Finding, likelihood float64) string {
	switch {
	case slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == rules.Similar }):
		return "one of them has the other among its three nearest skills"
	case slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == rules.Family || rules.Named(f.Rule).IsAboutPair }):
		return "reported; see below"
	case likelihood < rules.SimilarFloor:
		return fmt.Sprintf("under the likelihood of %v that a similar note needs", rules.SimilarFloor)
	default:
		return "close, but waived, turned off, labelled distinct, or not among the nearest three of either"
	}
}
