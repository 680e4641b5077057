package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// leastRequests is the fewest example requests that a catalog needs for its accuracy to be
// meaningful.
const leastRequests = 30

func (b *benchmark) reportRoutes(ctx context.Context, out io.Writer) error {
	fmt.Fprintln(out, "\nroute: requests, top-1, top-3; plain BM25: top-1, top-3; first right where close, and where not")
	for _, c := range b.all {
		if strings.Contains(c.name, "@") {
			continue // NAME@COMMIT is an earlier commit of the catalog NAME, which is also in b.all.
		}
		router, err := gate.Router(ctx, c.input)
		if err != nil {
			return err
		}
		requests, _ := router.Requests()
		requests = lists.Filter(requests, func(r detector.Request) bool { return !r.IsNegative })
		if len(requests) < leastRequests {
			continue
		}
		var top1, top3, whenClose, whenClear tally
		plain := newBM25(router)
		for _, request := range requests {
			place := slices.IndexFunc(plain.top3(request.Text), func(main string) bool { return router.AreOne(main, request.Expected) })
			top1.add(place == 0)
			top3.add(place >= 0)
			matches, isClose := router.Route(request.Text, 2)
			if isRight := len(matches) > 0 && router.AreOne(matches[0].Path, request.Expected); isClose {
				whenClose.add(isRight)
			} else {
				whenClear.add(isRight)
			}
		}
		own, all := router.Evaluate(), float64(len(requests))
		fmt.Fprintf(out, "%s: %d, %.2f, %.2f; %.2f, %.2f; %v, %v\n", c.name, len(requests), own.Top1, own.Top3,
			float64(top1.right)/all, float64(top3.right)/all, whenClose, whenClear)
	}
	return nil
}

// bm25 is standard BM25 over the words of each name and description, with k1 = 1.2 and b = 0.75.
type bm25 struct {
	paths   []string
	weights []map[string]float64
}

var word = regexp.MustCompile(`[\pL\pN]+`)

func wordsOf(text string) []string { return word.FindAllString(strings.ToLower(text), -1) }

func newBM25(router *detector.Router) (b bm25) {
	all, mean, holders := float64(len(router.Targets)), 0.0, map[string]float64{}
	var lengths []float64
	for _, target := range router.Targets {
		words, counts := wordsOf(target.Name+" "+target.Serves+" "+target.Declines), map[string]float64{}
		for _, w := range words {
			counts[w]++
			if counts[w] == 1 {
				holders[w]++
			}
		}
		b.paths = append(b.paths, target.Path)
		b.weights = append(b.weights, counts)
		lengths = append(lengths, float64(len(words)))
		mean += float64(len(words)) / all
	}
	for i, counts := range b.weights {
		for w, count := range counts {
			counts[w] = math.Log(1+(all-holders[w]+0.5)/(holders[w]+0.5)) * count * 2.2 / (count + 1.2*(0.25+0.75*lengths[i]/mean))
		}
	}
	return b
}

func (b bm25) top3(request string) []string {
	words, scores := wordsOf(request), make([]float64, len(b.paths))
	for i, weights := range b.weights {
		for _, w := range words {
			scores[i] += weights[w]
		}
	}
	order := lists.Range(len(scores))
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(scores[y], scores[x]) })
	return lists.Map(order[:min(3, len(order))], func(i int) string { return b.paths[i] })
}
