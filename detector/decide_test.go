package detector_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/detector"
)

func reviewOf(t *testing.T, input detector.Input, top int) (pairs []string, cards []detector.Card) {
	t.Helper()
	pending, _, _ := runsOf(t, input).Review(detector.Query{Suspected: cmp.Or(top, detector.All)})
	cards = detector.Cards(pending)
	for _, card := range cards {
		pairs = append(pairs, card.Left+" "+card.Right)
	}
	return pairs, cards
}

func TestWhichPairsAReviewAsksAbout(t *testing.T) {
	text, fork := words("text", 100), words("text", 70)+words("fork", 30)
	for name, c := range map[string]struct {
		files  catalog
		labels []detector.Label
		top    int
		want   []string
	}{
		"copies":                      {files: catalog{"a": text, "b": text, "c": text}, want: []string{"a b", "a c"}},
		"the top":                     {files: catalog{"a": text, "b": text, "c": text}, top: 1, want: []string{"a b"}},
		"equal mirrors":               {files: catalog{"x/a": text, "y/a": text}},
		"mirrors that have diverged":  {files: catalog{"x/a": text, "y/a": fork}, want: []string{"x/a y/a"}},
		"a translation that is last":  {files: catalog{"x/a": text, "y/a": han(0, 50)}},
		"a translation that is first": {files: catalog{"x/a": han(0, 50), "y/a": text}},
		"a label on a copy": {
			files: catalog{"a": text, "b": text, "f": fork}, labels: []detector.Label{{Left: "b", Right: "f", Label: "competing"}},
			want: []string{"a b"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			input := c.files.input()
			input.Labels = c.labels
			pairs, cards := reviewOf(t, input, c.top)
			if expect(t, c.want, pairs); cards == nil {
				t.Error("JSON would have null for the cards")
			}
		})
	}
}

func TestACardOpensWithProseAndCountsTheHeadingsThatDoNotFit(t *testing.T) {
	for headings, last := range map[int]string{10: "Step", 13: "… and 3 more"} {
		body := "First\nwords.\n" + strings.Repeat("# Step\n", headings) + words("text", 100)
		_, cards := reviewOf(t, catalog{"a": body, "b": body}.input(), 0)
		side := cards[0].Skills[0]
		expect(t, last, side.Headings[len(side.Headings)-1])
		expect(t, "First words. "+words("text", 100)[:8], side.Opening[:21])
	}
}

func TestWhatACleanUpKeepsAndDrops(t *testing.T) {
	text := words("text", 200)
	for want, files := range map[string]catalog{
		"a: b[] c[]":    {"a": text, "b": text, "c": text},
		"bb: aa[z zz]":  {"aa": text, "bb": text + "Use cc.", "cc": text + "Use bb.", "z": "Use aa.", "zz": "Use aa."},
		"c: a[] b[z]":   {"a": text, "b": text, "c": text, "y": "Use `c`.", "z": "Use `b` or `c`."},
		"whole: part[]": {"whole": text + words("more", 400), "part": text},
		"":              {"x/a": text + words("more", 20), "y/a": text},
	} {
		index := must(gate.Open(t.Context(), files.input()))
		got := ""
		for _, group := range (detector.Runs{{Index: index, Report: index.Report()}}).Cleanup(nil).Groups {
			got += group.Keep + ":"
			for _, drop := range group.Drop {
				got += fmt.Sprint(" ", drop.Path, drop.NamedBy)
			}
		}
		expect(t, want, strings.ReplaceAll(got, "/SKILL.md", ""))
	}
}
