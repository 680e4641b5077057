package route

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// A Request is an example request from a skill's evals, the test cases that ship with the skill.
// Expected is the path of the main file (SKILL.md) of the skill that it tests.
type Request struct {
	Text, Expected string
	// IsNegative is true if that skill should not get the request.
	IsNegative bool
}

// An Eval is one test case from a skill's evals files. It is either a query that tests whether an
// agent picks the skill, or a task that tests the skill's work.
type Eval struct {
	Query, Question, Prompt json.RawMessage
	// Expected names the skill that should get the request. It is JSON null if no skill should, and
	// absent if the skill that ships the case should.
	Expected      json.RawMessage `json:"expected_skill"`
	ShouldTrigger *bool           `json:"should_trigger"`
}

// ReadEvals returns the test cases in files, which belong to the skill in folder. If there are
// trigger queries (cases with "query" and "should_trigger") in eval_queries.json or in any JSON file
// in evals/, it returns those. Otherwise it returns the tasks in evals/evals.json. Tasks are a worse
// test of routing, since they often assume that the skill is already loaded.
func ReadEvals(folder string, files []corpus.File) (evals []Eval, problems []corpus.Problem) {
	var queries, tasks []Eval
	for _, file := range files {
		name := strings.TrimPrefix(file.Path, folder+"/")
		if name != "eval_queries.json" && (path.Dir(name) != "evals" || path.Ext(name) != ".json") {
			continue
		}
		// Apart from evals.json, files in evals/ may hold inputs and results of any shape. Report a
		// problem with any other file only if it contains "should_trigger" and is not valid JSON.
		var cases []Eval
		text, err := file.Text()
		if err == nil {
			cases, err = casesIn(text)
		}
		if err != nil && (name == "evals/evals.json" || strings.Contains(text, `"should_trigger"`) && !json.Valid([]byte(text))) {
			problems = append(problems, corpus.ProblemOf(file.Path, corpus.Error, err))
		}
		for _, c := range cases {
			if asText(c.Query) != "" && c.ShouldTrigger != nil {
				queries = append(queries, c)
			} else if name == "evals/evals.json" {
				tasks = append(tasks, c)
			}
		}
	}
	if queries != nil {
		return queries, problems
	}
	return tasks, problems
}

// casesIn parses the test cases in the JSON text. It accepts a list of cases, an object that has such
// a list under "evals", "cases" or "queries", or a single case.
func casesIn(text string) ([]Eval, error) {
	var list []Eval
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		err := corpus.DecodeJSON(text, &list)
		return list, err
	}
	var object struct {
		Eval
		Evals, Cases, Queries []Eval
	}
	err := corpus.DecodeJSON(text, &object)
	return slices.Concat(object.Evals, object.Cases, object.Queries, []Eval{object.Eval}), err
}

// Request returns the case's request text, and the name of the skill that should get it, if the case
// gives one. isNegative is true if the skill that ships the case should not get the request.
func (e Eval) Request() (text, expected string, isNegative bool) {
	isNegative = string(e.Expected) == "null" || e.ShouldTrigger != nil && !*e.ShouldTrigger
	if !isNegative {
		expected = asText(e.Expected)
	}
	return cmp.Or(asText(e.Query), asText(e.Question), asText(e.Prompt)), expected, isNegative
}

func asText(value json.RawMessage) (text string) {
	_ = json.Unmarshal(value, &text) // A value that is not a string gives "".
	return text
}

// An Evaluation says how many of the example requests in skills' evals reach the right skill.
type Evaluation struct {
	Requests int     `json:"requests"`
	Top1     float64 `json:"top1"`
	Top3     float64 `json:"top3"`
	// Skipped counts the requests for a skill that is not there, or that an agent never picks.
	Skipped int    `json:"skipped"`
	Pairs   []Loss `json:"pairs"` // by descending Loss.Requests
	// Negatives counts the requests that a skill's evals say it should not get. FalseTriggers lists
	// those for which that skill nevertheless ranks first.
	Negatives     int            `json:"negatives"`
	FalseTriggers []FalseTrigger `json:"false_triggers"`
}

// A FalseTrigger is a request that goes to a skill which should not get it.
type FalseTrigger struct {
	Skill   string `json:"skill"`
	Request string `json:"request"`
}

// A Loss counts the example requests that are meant for one skill, but go to another entry.
type Loss struct {
	Expected string `json:"expected"`
	TakenBy  string `json:"taken_by"`
	Requests int    `json:"requests"`
	Example  string `json:"example"`
}

// Evaluate routes each of requests, and counts how many reach the expected skill. areOne reports
// whether two main files count as the same skill, so that a request may also go to a copy of the
// expected skill with the same name.
func (r *Router) Evaluate(requests []Request, areOne func(a, b string) bool) Evaluation {
	matches := make([][]Match, len(requests))
	parallel.For(len(requests), func(i int) { matches[i], _ = r.Route(requests[i].Text, 3) })
	e, losses := Evaluation{FalseTriggers: []FalseTrigger{}}, map[[2]string]Loss{}
	for i, request := range requests {
		place := slices.IndexFunc(matches[i], func(m Match) bool { return areOne(m.Path, request.Expected) })
		if request.IsNegative {
			e.Negatives++
			if place == 0 {
				e.FalseTriggers = append(e.FalseTriggers, FalseTrigger{request.Expected, request.Text})
			}
			continue
		}
		e.Requests++
		if place >= 0 {
			e.Top3++
		}
		if place == 0 {
			e.Top1++
		} else if len(matches[i]) > 0 {
			pair := [2]string{request.Expected, matches[i][0].Path}
			losses[pair] = Loss{pair[0], pair[1], losses[pair].Requests + 1, cmp.Or(losses[pair].Example, request.Text)}
		}
	}
	all := float64(max(1, e.Requests))
	e.Top1, e.Top3 = finding.Round(e.Top1/all), finding.Round(e.Top3/all)
	e.Pairs = slices.AppendSeq([]Loss{}, maps.Values(losses))
	slices.SortFunc(e.Pairs, func(a, b Loss) int {
		return cmp.Or(b.Requests-a.Requests, cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.TakenBy, b.TakenBy))
	})
	return e
}
