package render

import (
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// A Routing lists the entries that an agent might pick for one request.
type Routing struct {
	Agent   string           `json:"agent,omitempty"`
	Matches []detector.Match `json:"matches"`
	IsClose bool             `json:"close"`
	Among   int              `json:"entries"`
}

// Best returns the score of the best match, or 0 if nothing matches.
func (r Routing) Best() float64 {
	if len(r.Matches) == 0 {
		return 0
	}
	return r.Matches[0].Score
}

const estimateNote = "This is an estimate from the words of names and descriptions. An agent also goes by their meaning."

// Routings writes the matches in each catalog, best first.
func (p Printer) Routings(routings []Routing) {
	for _, r := range routings {
		if r.Agent != "" {
			p.line(bold.f("%s", r.Agent))
		}
		var rows [][]piece
		for _, match := range r.Matches {
			words := brief(match.Words, ", ", lineWidth/2)
			if match.Against != nil {
				words += "; says it is not for: " + strings.Join(match.Against, ", ")
			}
			rows = append(rows, []piece{plain.f("%5.1f", match.Score), cyan.f("%s", corpus.IDOf(match.Path)), dim.f("%s", words)})
		}
		p.table("", rows)
		if len(rows) == 0 {
			p.Linef("The request has no word of the %s that an agent can pick from.", Count(r.Among, "description"))
		} else if r.IsClose {
			p.line(yellow.f("The first two are close, so an agent may pick either."))
		}
	}
	p.line(dim.f(estimateNote))
}

// An Evaluation is the result of route --evals for one agent or catalog. It says how often the
// intended skill ranks first for the example requests that skills include for testing.
type Evaluation struct {
	Agent string `json:"agent,omitempty"`
	detector.Evaluation
}

// Evaluations writes the output of route --evals: how many example requests reach the right skill,
// and the pairs in which one skill takes requests meant for the other. Each list is cut to top
// items, unless top is 0.
func (p Printer) Evaluations(evaluations []Evaluation, top int) {
	for _, e := range evaluations {
		p.line(bold.f("%s", strings.TrimPrefix(e.Agent+": "+Count(e.Requests, "request"), ": ")), plain.f(", top-1 %.2f, top-3 %.2f", e.Top1, e.Top3))
		pairs, more := lists.First(e.Pairs, top)
		for _, pair := range pairs {
			p.line(cyan.f("  %s", corpus.IDOf(pair.TakenBy)), plain.f(" takes %d from ", pair.Requests), cyan.f("%s", corpus.IDOf(pair.Expected)))
			p.line(dim.f("    such as: %s", shortened(pair.Example, lineWidth)))
		}
		p.more(more)
		if e.Negatives > 0 {
			p.line(bold.f("%s that a skill should not get", Count(e.Negatives, "request")), plain.f(": it comes first for %d", len(e.FalseTriggers)))
		}
		triggers, more := lists.First(e.FalseTriggers, top)
		for _, trigger := range triggers {
			p.line(cyan.f("  %s", corpus.IDOf(trigger.Skill)), dim.f(": %s", shortened(trigger.Request, lineWidth)))
		}
		p.more(more)
		if e.Skipped > 0 {
			p.Linef("Not routed: %s for a skill that is not here, or that only the user can start.", Count(e.Skipped, "request"))
		}
	}
	p.line(dim.f(estimateNote))
}
