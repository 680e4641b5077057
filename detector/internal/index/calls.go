package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
)

// areSiblings reports whether two entries use the same tool or API for different things. That is so
// if the entry with fewer calls shares less than half of them, or if they mostly pass different
// fixed values to the same flags.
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

// A call is a command with its subcommands, or an API route. variant is a hash of its fixed flag
// values or its HTTP method, or 0 if it has neither. isChoice is true in the first case.
type call struct {
	subject, variant uint64
	isChoice         bool
}

// callsOf returns the calls in actions, sorted by subject.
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

// A pointer is a line of a body that mentions another entry's name.
type pointer struct {
	name facts.NameKey
	line int
}

// OnlyQuotes reports whether entry from shares actions with entry to only because it shows that
// entry's commands when it refers to it. from must also have actions of its own. A skill whose
// actions are all shared is a slice, and is never excused in this way.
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

// pointsFrom reports whether the given line of entry from names entry to, or is in a code fence
// directly below a line that does.
func (x *Index) pointsFrom(from, to, line int) bool {
	// Lines from a mention to the code below it: a blank line, the opening backticks and the first
	// line of code.
	const mostBetween = 3
	e, text := &x.Entries[from], &x.Texts[from]
	start := line
	for _, fence := range e.Fences {
		if fence.Start < fence.End && text.Line(fence.Start) <= line && line <= text.Line(fence.End-1) {
			start = text.Line(fence.Start) - mostBetween
		}
	}
	return slices.ContainsFunc(e.pointers, func(p pointer) bool {
		return start <= p.line && p.line <= line && slices.Contains(x.Entries[to].keys[:], p.name)
	})
}
