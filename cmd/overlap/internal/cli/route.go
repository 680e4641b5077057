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
	shared:    []flagGroup{catalogFlags, installedFlag},
	declare: func(flags *pflag.FlagSet) runner {
		top := countFlag(flags, "top", 10, "matches to give, or with --evals pairs to show as text; 0 is all")
		evals := flags.Bool("evals", false, "in place of REQUEST, route those in each skill's evals/ and eval_queries.json")
		return func(s session, paths []string) (Status, error) {
			request := ""
			if !*evals {
				if len(paths) == 0 || strings.TrimSpace(paths[0]) == "" {
					return 0, errors.New(`route needs a request in quotes, as in overlap route "back up the database", or --evals`)
				}
				request, paths = paths[0], paths[1:]
			}
			switch w, err := s.open(paths); {
			case err != nil:
				return 0, err
			case *evals:
				return w.routeEvals(*top)
			default:
				return w.route(request, *top)
			}
		}
	},
}

// eachRouter calls visit with the router of each catalog, and then reports the files that could not
// be read. A router estimates which skill an agent picks for a request. There is one catalog for
// each agent with --installed, and otherwise just one.
func (w *workspace) eachRouter(visit func(agent string, router *detector.Router)) (Status, error) {
	var problems []corpus.Problem
	isEmpty := true
	for _, c := range w.catalogs() {
		router, err := c.gate.Router(w.ctx, c.input)
		if err != nil {
			return 0, err
		}
		visit(c.set.Agent.Name, router)
		problems = append(problems, router.Problems...)
		isEmpty = isEmpty && router.IsEmpty
	}
	if isEmpty && !w.gate.Policy.AllowEmpty {
		w.log.Problems(problems, 10)
		return 0, w.nothingRead(skillFile)
	}
	slices.SortFunc(problems, corpus.Problem.Compare)
	return w.warnOfUnjudged(slices.Compact(problems), 10), nil
}

func (w *workspace) route(request string, top int) (Status, error) {
	var routings []render.Routing
	result, err := w.eachRouter(func(agent string, router *detector.Router) {
		matches, isClose := router.Route(request, top)
		routings = append(routings, render.Routing{Agent: agent, Matches: matches, IsClose: isClose, Among: len(router.Targets)})
	})
	if err != nil {
		return 0, err
	}
	// With --installed there is one result for each agent. The top-level JSON fields hold the one
	// with the best-scoring match, so that the output has the same shape as for a single catalog.
	document := struct {
		render.Routing
		Installed []render.Routing `json:"installed,omitempty"`
	}{Routing: slices.MaxFunc(routings, func(a, b render.Routing) int { return cmp.Compare(a.Best(), b.Best()) })}
	if len(routings) > 1 {
		document.Installed = routings
	}
	return result, w.emit(document, func() { w.out.Routings(routings) })
}

func (w *workspace) routeEvals(top int) (Status, error) {
	var all []render.Evaluation
	result, err := w.eachRouter(func(agent string, router *detector.Router) {
		if evaluation := router.Evaluate(); evaluation.Requests+evaluation.Negatives > 0 {
			all = append(all, render.Evaluation{Agent: agent, Evaluation: evaluation})
		}
	})
	if err != nil || all == nil {
		return 0, cmp.Or(err, errors.New("no skill that an agent can pick has a request in evals/ or eval_queries.json"))
	}
	document := struct {
		render.Evaluation
		Installed []render.Evaluation `json:"installed,omitempty"`
	}{Evaluation: all[0]}
	if len(all) > 1 {
		document.Installed = all
	}
	return result, w.emit(document, func() { w.out.Evaluations(all, top) })
}
