package route

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// A Request is one that a skill ships, and the main file of the skill that should get it.
type Request struct{ Text, Expected string }

// An Eval is one case of an evals/evals.json.
type Eval struct {
	Question, Prompt json.RawMessage
	// Expected is null where no skill should get the request, and absent where its own should.
	Expected      json.RawMessage `json:"expected_skill"`
	ShouldTrigger *bool           `json:"should_trigger"`
}

// ReadEvals takes a list of cases, an object with one under "evals" or "cases", or a single case.
func ReadEvals(file corpus.File) ([]Eval, error) {
	var list []Eval
	if text, _ := file.Text(); strings.HasPrefix(strings.TrimSpace(text), "[") {
		err := file.JSON(&list)
		return list, err
	}
	var object struct {
		Eval
		Evals, Cases []Eval
	}
	err := file.JSON(&object)
	return slices.Concat(object.Evals, object.Cases, []Eval{object.Eval}), err
}

// Request returns the text, and the name that is expected if there is one. The text is empty for a case that no skill should get.
func (e Eval) Request() (text, expected string) {
	if string(e.Expected) == "null" || e.ShouldTrigger != nil && !*e.ShouldTrigger {
		return "", ""
	}
	return cmp.Or(asText(e.Question), asText(e.Prompt)), asText(e.Expected)
}

func asText(value json.RawMessage) (text string) {
	_ = json.Unmarshal(value, &text) // What is no string is no text.
	return text
}

// An Evaluation says how the requests that skills ship are routed.
type Evaluation struct {
	Requests int     `json:"requests"`
	Top1     float64 `json:"top1"`
	Top3     float64 `json:"top3"`
	// Skipped counts the requests for a skill that is not there, or that an agent never picks.
	Skipped int    `json:"skipped"`
	Pairs   []Loss `json:"pairs"` // the largest first
}

// A Loss is the requests for one skill that go to another entry.
type Loss struct {
	Expected string `json:"expected"`
	TakenBy  string `json:"taken_by"`
	Requests int    `json:"requests"`
	Example  string `json:"example"`
}

// Evaluate routes each request. A mirror of the expected skill is as good as the skill.
func (r *Router) Evaluate(requests []Request, areOne func(a, b string) bool) Evaluation {
	matches := make([][]Match, len(requests))
	parallel.For(len(requests), func(i int) { matches[i], _ = r.Route(requests[i].Text, 3) })
	e, losses := Evaluation{Requests: len(requests)}, map[[2]string]Loss{}
	for i, request := range requests {
		place := slices.IndexFunc(matches[i], func(m Match) bool { return areOne(m.Path, request.Expected) })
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
	all := float64(max(1, len(requests)))
	e.Top1, e.Top3 = finding.Round(e.Top1/all), finding.Round(e.Top3/all)
	e.Pairs = slices.AppendSeq([]Loss{}, maps.Values(losses))
	slices.SortFunc(e.Pairs, func(a, b Loss) int {
		return cmp.Or(b.Requests-a.Requests, cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.TakenBy, b.TakenBy))
	})
	return e
}
