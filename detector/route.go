package detector

import (
	"context"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/route"
)

type (
	// A Match is an entry that an agent might pick for a user's request.
	Match = route.Match
	// A Request is an example user request from a skill's evals (the test cases that it ships),
	// with the path of the skill that an agent should pick for it.
	Request = route.Request
	// An Evaluation says for how many Requests a Router picks the expected skill.
	Evaluation = route.Evaluation
)

// A Router estimates which entry an agent would pick for a request.
type Router struct {
	*route.Router
	// Targets are the entries that an agent can pick, as it sees them.
	Targets []route.Target
	// Problems lists the files that could not be read, or were read only in part.
	Problems []corpus.Problem
	// IsEmpty is true if the catalog has no entries at all. Targets can be empty while IsEmpty is
	// false, for example if every entry can be invoked only by the user.
	IsEmpty bool

	skills *index.Index
}

// Router reads a catalog, and returns a Router that matches requests against the names and
// descriptions of its entries.
func (g Gate) Router(ctx context.Context, input Input) (*Router, error) {
	x, err := g.read(ctx, input, load.Depth{Skills: true})
	if err != nil {
		return nil, err
	}
	r := &Router{Problems: x.Problems(), IsEmpty: x.IsEmpty(), skills: x.skills.Index}
	r.Targets = lists.Map(lists.Filter(index.Each(x.read.Pools), (*index.Entry).IsPickable), func(e *index.Entry) route.Target {
		serves, declines := route.Clauses(e.Seen)
		return route.Target{Path: e.Path, Kind: e.Kind, Name: e.Name, Serves: serves, Declines: declines}
	})
	r.Router = route.New(r.Targets)
	return r, nil
}

// Requests returns the example requests in the skills' evals (the test cases that they ship). A
// request is left out, and counted in skipped, if the skill that it expects is missing or is one
// that an agent cannot pick.
func (r *Router) Requests() (requests []Request, skipped int) {
	byName := map[string]*index.Entry{}
	for _, s := range slices.Backward(r.skills.Where((*index.Entry).IsPickable)) {
		for _, name := range r.skills.Entries[s].AllNames {
			byName[strings.ToLower(name)] = &r.skills.Entries[s]
		}
	}
	for s := range r.skills.Entries {
		holder := &r.skills.Entries[s]
		evals, problems := route.ReadEvals(holder.ID, holder.Files.Others)
		r.Problems = append(r.Problems, problems...)
		for _, eval := range evals {
			text, name, isNegative := eval.Request()
			expected := holder
			if name != "" && !slices.Contains(holder.AllNames, name) {
				expected = byName[strings.ToLower(name[strings.LastIndexByte(name, ':')+1:])]
			}
			switch {
			case text == "":
			case expected == nil || !expected.IsPickable():
				skipped++
			default:
				requests = append(requests, Request{Text: text, Expected: expected.Path, IsNegative: isNegative})
			}
		}
	}
	return requests, skipped
}

// AreOne reports whether the SKILL.md paths a and b belong to skills with the same name. Routing a
// request to either of two such skills counts as correct.
func (r *Router) AreOne(a, b string) bool {
	left, isLeftSkill := r.skills.At(a)
	right, isRightSkill := r.skills.At(b)
	return isLeftSkill && isRightSkill && r.skills.AreNamesakes(left, right)
}

// Evaluate routes the example requests in the skills' evals, and counts how many reach the right
// skill.
func (r *Router) Evaluate() Evaluation {
	requests, skipped := r.Requests()
	evaluation := r.Router.Evaluate(requests, r.AreOne)
	evaluation.Skipped = skipped
	return evaluation
}
