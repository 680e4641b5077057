package index

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Signatures holds the signature of every entry: the set of its actions. It also holds the pairs of
// entries whose signatures overlap.
type Signatures struct {
	Of    [][]uint32 // the sorted action IDs of each entry, indexed like Index.Entries
	Table *action.Table
	// Blocks lists, in compact form, the pairs that share enough distinctive (rare) actions for the
	// rules subsumed and undeclared to consider them. A block is left out if all its entries are
	// copies or mirrors of each other.
	Blocks []action.Block
	judged atomic.Int64 // the number of pairs of class action.Judged
}

func (x *Index) joinActions() *Signatures {
	config, g := &x.Config, x.Grouping()
	all, identity := lists.Range(len(x.Entries)), config.IdentityPatterns()
	s := &Signatures{Of: parallel.Map(all, func(i int) []uint32 { return lists.Set(x.Entries[i].Actions) })}
	work := parallel.Map(all, func(i int) []uint32 { return x.workOf(i, identity) })
	distinctive := make([]bool, x.Actions.Len())
	for id, groups := range join.Spread(s.Of, x.Actions.Len(), g.Groups) {
		name, spread := x.Actions.String(uint32(id)), int(groups)
		if config.Whole != nil && spread > 1 && spread <= config.MaxSpread {
			spread += config.Whole.UnseenHolders(name)
		}
		distinctive[id] = spread > 0 && (config.MaxSpread == 0 || spread <= config.MaxSpread || identity.Match(name))
	}
	s.Table = action.NewTable(s.Of, work, distinctive, x.Meter)
	s.findBlocks(config, g.GroupOf)
	return s
}

// workOf returns the sorted actions that describe the job of entry s. It leaves out actions that
// occur only in set-up steps, such as installing a tool, or only in bundled files that many entries
// have. An action that matches identity is always kept.
func (x *Index) workOf(s int, identity action.Patterns) (work []uint32) {
	skill := &x.Entries[s]
	for i, seen := range skill.SeenAt {
		if !seen.SetUp && !x.isOnlyInBoilerplate(s, seen) || identity.Match(seen.Action) {
			work = append(work, skill.Actions[i])
		}
	}
	slices.Sort(work)
	return work
}

// findBlocks sets s.Blocks, and counts the pairs of class action.Judged. groupOf gives each entry's
// group, which is the entry with its copies and mirrors. Blocks that lie within one group are
// dropped: 10,000 near copies make 50 million pairs, but only one finding.
func (s *Signatures) findBlocks(config *Config, groupOf []int) {
	kept := make([][]action.Block, len(s.Of))
	s.Table.Suspects(func(block action.Block) {
		first := block.Left[0]
		// Smaller varies within a block, so pass Shared in its place. Classify only checks that it
		// is at least action.Floor, which holds for every entry in a block.
		overlap := action.Overlap{Shared: block.Shared, Distinctive: block.Distinctive, Smaller: block.Shared}
		if action.Classify(overlap, config.MinShared) == action.Judged {
			s.judged.Add(block.Pairs())
		}
		isOutside := func(skill int) bool { return groupOf[skill] != groupOf[first] }
		if slices.ContainsFunc(block.Left, isOutside) || slices.ContainsFunc(block.Right, isOutside) {
			kept[first] = append(kept[first], block)
		}
	})
	s.Blocks = slices.Concat(kept...)
}

// Count returns how many pairs of entries share enough actions for the rules to judge them, and how
// many do not, for each reason (action.Class).
func (x *Index) Count() action.Counts {
	s := x.Signatures()
	return s.Table.Count(s.judged.Load(), x.Config.MinShared)
}

// A Pair is two skills, with the measurements from which the subsumed and undeclared rules decide
// about them.
type Pair struct {
	A, B        int // positions in Index.Entries; A < B
	Left, Right string
	action.Overlap
	Class    action.Class
	Authored bool // at least one of the two is maintained in this catalog, not imported
	// Declared is true if one names the other. A mention by a copy, or of a copy, counts too.
	Declared bool
	// Siblings is true if they use the same tool or API for different things, such as "gh pr" and
	// "gh issue".
	Siblings bool
	// The next four fields are reasons to doubt that the pair is a duplicate. Package rules sets
	// them; when it checks a catalog, it does so only for a pair that would otherwise be an error.
	Doubtful   bool // the rest of their code differs, and they may well do different jobs
	Incidental bool // the shared actions are a small part of long texts that probably do different jobs
	ToldApart  bool // each description names the other
	Quoted     bool // one only quotes the shared commands where it mentions the other
	// Groups holds the numbers of the groups of A and B; a group is an entry with its copies and
	// mirrors. Label is the label given to that pair of groups, if any. Only rules.Pass.JudgedPairs
	// sets these two fields.
	Groups [2]int
	Label  string
}

// IsSpared reports whether something excuses the pair's shared actions, so that they are not an
// error at any value of the setting max-overlap. It does not consider --strict.
func (p Pair) IsSpared() bool {
	return p.Siblings || p.Doubtful || p.Incidental || p.Quoted || p.Declared && (p.ToldApart || !p.Subsumed())
}

// Pair compares the actions of entries a and b, which need not have any in common.
func (x *Index) Pair(a, b int) Pair {
	pair := x.pairWith(a, b, x.Signatures().Table.Overlap(a, b))
	pair.Declared = x.IsDeclared(a, b)
	return pair
}

// pairWith returns the pair of a and b, whose overlap is already known. It does not set Declared.
func (x *Index) pairWith(a, b int, overlap action.Overlap) Pair {
	return Pair{
		A: a, B: b, Left: x.Entries[a].FolderName, Right: x.Entries[b].FolderName, Overlap: overlap,
		Class: action.Classify(overlap, x.Config.MinShared), Authored: x.AnyAuthored(a, b), Siblings: x.areSiblings(a, b),
	}
}

// EachPair calls visit for each pair in block. It does not set Declared, which is expensive.
func (x *Index) EachPair(block action.Block, visit func(Pair)) {
	of := x.Signatures().Of
	block.Each(func(a, b int) {
		visit(x.pairWith(a, b, action.Overlap{Shared: block.Shared, Distinctive: block.Distinctive, Smaller: min(len(of[a]), len(of[b]))}))
	})
}

// SharedActions returns the actions that entries a and b both have, such as "cmd:helm". The
// distinctive ones, which few other entries have, come first. Each of the two parts is sorted.
func (x *Index) SharedActions(a, b int) []string {
	table := x.Signatures().Table
	rare := table.Distinctive(a, b)
	common := lists.Filter(table.Shared(a, b), func(id uint32) bool { return !lists.Has(rare, id) })
	names := append([]string{}, lists.Set(x.Actions.Strings(rare))...) // It is never null in JSON.
	return append(names, lists.Set(x.Actions.Strings(common))...)
}

// OtherCode measures how much the code of entries a and b differs. It takes the entry with fewer
// actions, and counts the distinct words in its fenced code blocks that the other's body lacks. It
// returns 0 if either entry has most of the shared actions in bundled files, whose words are not
// kept.
func (x *Index) OtherCode(a, b int) int {
	shared := x.Signatures().Table.Shared(a, b)
	if !x.Entries[a].showsMost(shared) || !x.Entries[b].showsMost(shared) {
		return 0
	}
	if len(x.Entries[a].Actions) > len(x.Entries[b].Actions) {
		a, b = b, a
	}
	if len(x.Entries[a].Actions) < len(x.Entries[b].Actions) {
		return x.fencedWordsNotIn(a, b)
	}
	return min(x.fencedWordsNotIn(a, b), x.fencedWordsNotIn(b, a))
}

// showsMost reports whether at least half of actions, a sorted list, were first seen in the entry's
// main file.
func (s *Entry) showsMost(actions []uint32) bool {
	shown := lists.Where(len(s.Actions), func(i int) bool { return lists.Has(actions, s.Actions[i]) && s.SeenAt[i].Path == s.Path })
	return 2*len(shown) >= len(actions)
}

// fencedWordsNotIn counts the distinct words in the fenced code blocks of entry s that do not occur
// in the body of entry other. It ignores the words in the names of the actions of s, because
// actions are compared separately.
func (x *Index) fencedWordsNotIn(s, other int) int {
	fenced := lists.Set(lists.FlatMap(x.Entries[s].Fences, func(span prose.Span) []uint32 { return x.Texts[s].Body[span.Start:span.End] }))
	named := lists.FlatMap(x.Entries[s].SeenAt, func(seen action.Sighting) []uint32 { return prose.KnownWords(x.Words, seen.Action) })
	return len(fenced) - join.Shared(fenced, lists.Set(x.Texts[other].Body, named), 0)
}

// areSiblings reports whether two entries use the same tool or API for different things. It compares
// their calls: commands with their subcommands, such as "gh pr create", and URL paths with their
// HTTP methods. It is true if the entry with fewer calls shares less than half of them, or if the
// two mostly pass different fixed values to the same flags.
func (x *Index) areSiblings(a, b int) bool {
	left, right := x.Entries[a].calls, x.Entries[b].calls
	if len(left) > len(right) {
		left, right = right, left
	}
	shared, chosenAlike, chosenApart := 0, 0, 0
	for _, own := range left {
		first, _ := slices.BinarySearchFunc(right, own.subject, func(c call, subject uint64) int { return cmp.Compare(c.subject, subject) })
		end := first
		for end < len(right) && right[end].subject == own.subject {
			end++
		}
		theirs := right[first:end]
		switch {
		case len(theirs) == 0:
		case own.variant == 0 || slices.ContainsFunc(theirs, func(c call) bool { return c.variant == own.variant || c.variant == 0 }):
			shared++
			if own.isChoice {
				chosenAlike++
			}
		case own.isChoice:
			chosenApart++
		}
	}
	return 2*shared < len(left) || chosenApart > chosenAlike
}

// A call is one use of a command or an API route. subject is a hash of the command with its
// subcommands, or of the route. variant is a hash of the command's fixed flag values or of the
// route's HTTP method, or 0 if there are none. isChoice is true if variant is of flag values.
type call struct {
	subject, variant uint64
	isChoice         bool
}

// callsOf returns the uses of commands and API routes in actions, sorted by the hash call.subject so
// that areSiblings can use binary search.
func callsOf(actions []action.Sighting) (calls []call) {
	for _, seen := range actions {
		isRoute := strings.HasPrefix(seen.Action, "path:")
		if isRoute && !seen.SetUp && len(seen.Calls) == 0 {
			calls = append(calls, call{subject: xxhash.Sum64String(seen.Action)})
		}
		for _, text := range seen.Calls {
			subcommands, choices, hasChoices := strings.Cut(" "+text, " --")
			switch {
			case isRoute:
				calls = append(calls, call{subject: xxhash.Sum64String(seen.Action), variant: xxhash.Sum64String(text)})
			case hasChoices:
				calls = append(calls, call{xxhash.Sum64String(seen.Action + subcommands), xxhash.Sum64String(choices), true})
			default:
				calls = append(calls, call{subject: xxhash.Sum64String(seen.Action + subcommands)})
			}
		}
	}
	slices.SortFunc(calls, func(a, b call) int { return cmp.Compare(a.subject, b.subject) })
	return calls
}

// OnlyQuotes reports whether the entry at position from shares actions with the one at position to
// only because it quotes that entry's commands where it mentions it, as in "To deploy, use ship:"
// followed by a code block. It is false if the quoting entry has no actions of its own.
func (x *Index) OnlyQuotes(from, to int) bool {
	e, table := &x.Entries[from], x.Signatures().Table
	if !x.Names(from, to) || len(table.Shared(from, to)) == len(e.Actions) {
		return false
	}
	distinctive, unquoted := table.Distinctive(from, to), 0
	for i, seen := range e.SeenAt {
		if lists.Has(distinctive, e.Actions[i]) && (seen.Path != e.Path || !x.pointsFrom(from, to, seen.Line) || !x.pointsFrom(from, to, seen.LastLine)) {
			unquoted++
		}
	}
	return unquoted < action.Floor
}

// pointsFrom reports whether a line of the entry at position from mentions the entry at position
// to, or is in a fenced code block directly below such a mention.
func (x *Index) pointsFrom(from, to, line int) bool {
	// mostBetween is how many lines below a mention the code may start. It allows for a blank line
	// and the opening backticks between the two.
	const mostBetween = 3
	e, text := &x.Entries[from], &x.Texts[from]
	start := line
	for _, fence := range e.Fences {
		if fence.Start < fence.End && text.Line(fence.Start) <= line && line <= text.Line(fence.End-1) {
			start = text.Line(fence.Start) - mostBetween
		}
	}
	return slices.ContainsFunc(e.InBody, func(mention facts.Sentence) bool {
		at := text.Line(int(mention.Start))
		return start <= at && at <= line && slices.Contains(x.Entries[to].keys[:], mention.Name)
	})
}
