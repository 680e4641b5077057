package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

var routeCommand = command{
	name:      "route",
	arguments: "REQUEST [PATH...]",
	summary:   "Estimate which entries compete for a request, by their names and descriptions.",
	example:   `overlap route --demo "restore last night's database backup"`,
	formats:   dataFormats,
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.installedFlag(flags)
		top := countFlag(flags, "top", 10, "matches to give, or with --evals pairs to show as text; 0 is all")
		evals := flags.Bool("evals", false, "in place of REQUEST, route those in each skill's evals/ and eval_queries.json")
		return func(arguments []string) (Status, error) {
			if *evals {
				return s.routeEvals(arguments, *top)
			}
			if len(arguments) == 0 || strings.TrimSpace(arguments[0]) == "" {
				return 0, errors.New(`route needs a request in quotes, as in overlap route "back up the database", or --evals`)
			}
			return s.route(arguments[0], arguments[1:], *top)
		}
	},
}

// eachRouter calls a function with the router of each catalog, and then reports the files that
// could not be read.
func (s *session) eachRouter(paths []string, visit func(agent string, router *detector.Router)) (Status, error) {
	if err := s.open(paths); err != nil {
		return 0, err
	}
	var problems []corpus.Problem
	isEmpty := true
	for _, c := range s.catalogs() {
		router, err := c.gate.Router(s.ctx, c.input)
		if err != nil {
			return 0, err
		}
		visit(c.set.Agent.Name, router)
		problems, isEmpty = append(problems, router.Problems...), isEmpty && router.IsEmpty
	}
	if isEmpty && !s.gate.Policy.AllowEmpty {
		s.log.Problems(problems, 10)
		return 0, s.nothingRead(skillFile)
	}
	slices.SortFunc(problems, corpus.Problem.Compare)
	if problems = slices.DeleteFunc(slices.Compact(problems), func(p corpus.Problem) bool { return p.Level != corpus.Error }); len(problems) > 0 {
		s.progress.stop()
		s.log.Problems(problems, 10)
		return statusBadInput, nil
	}
	return statusPassed, nil
}

func (s *session) route(request string, paths []string, top int) (Status, error) {
	var routings []render.Routing
	result, err := s.eachRouter(paths, func(agent string, router *detector.Router) {
		matches, isClose := router.Route(request, top)
		routings = append(routings, render.Routing{Agent: agent, Matches: matches, IsClose: isClose, Among: len(router.Targets)})
	})
	if err != nil {
		return 0, err
	}
	// The top-level fields hold the best routing, so the JSON has the same shape as for a single
	// catalog.
	document := struct {
		Schema int `json:"schema"`
		render.Routing
		Installed []render.Routing `json:"installed,omitempty"`
	}{Schema: render.Schema, Routing: slices.MaxFunc(routings, func(a, b render.Routing) int { return cmp.Compare(a.Best(), b.Best()) })}
	if len(routings) > 1 {
		document.Installed = routings
	}
	return result, s.emit(document, func() { s.out.Routings(routings) })
}

func (s *session) routeEvals(paths []string, top int) (Status, error) {
	var all []render.Evaluation
	result, err := s.eachRouter(paths, func(agent string, router *detector.Router) {
		if evaluation := router.Evaluate(); evaluation.Requests+evaluation.Negatives > 0 {
			all = append(all, render.Evaluation{Agent: agent, Evaluation: evaluation})
		}
	})
	if err != nil || all == nil {
		return 0, cmp.Or(err, errors.New("no skill that an agent can pick has a request in evals/ or eval_queries.json"))
	}
	document := struct {
		Schema int `json:"schema"`
		render.Evaluation
		Installed []render.Evaluation `json:"installed,omitempty"`
	}{Schema: render.Schema, Evaluation: all[0]}
	if len(all) > 1 {
		document.Installed = all
	}
	return result, s.emit(document, func() { s.out.Evaluations(all, top) })
}
