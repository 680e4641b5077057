package detector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/synth"
	"github.com/overlap-lint/overlap/detector"
)

func runsOf(t *testing.T, input detector.Input) detector.Runs {
	t.Helper()
	index := must(gate.Open(t.Context(), input))
	return detector.Runs{{Index: index, Report: index.Report()}}
}

func TestAPageHolds300Entries(t *testing.T) {
	for skills, pages := range map[int]int{300: 1, 301: 2} {
		c := catalog{}
		for i := range skills {
			c[fmt.Sprint("s", i)] = words(fmt.Sprint("text", i), 30)
		}
		expect(t, pages, len(runsOf(t, c.input()).Pages()))
	}
}

func TestEachEntryIsListedOnceOnThePageOfItsNearest(t *testing.T) {
	runs := runsOf(t, detector.Input{Roots: []corpus.Root{must(synth.Catalog{Shape: synth.Ordinary, Size: 700, Seed: 1}.Files()).Root()}})
	pageOf := map[string]int{}
	for number, page := range runs.Pages() {
		for _, entry := range page {
			if _, isRepeated := pageOf[entry.Path]; isRepeated {
				t.Errorf("%s is listed twice", entry.Path)
			}
			pageOf[entry.Path] = number
		}
	}
	expect(t, 700, len(pageOf))
	cards, _, _ := runs.Review(detector.Query{Suspected: detector.All})
	hasNearest := map[string]bool{}
	for _, card := range cards {
		if (!hasNearest[card.Left] || !hasNearest[card.Right]) && pageOf[card.Left] != pageOf[card.Right] && card.Likelihood >= 0.25 {
			t.Errorf("%s and %s are on different pages", card.Left, card.Right)
		}
		hasNearest[card.Left], hasNearest[card.Right] = true, true
	}
	if len(hasNearest) < 40 {
		t.Errorf("only %d entries have a nearest", len(hasNearest))
	}
}

func TestANewcomersPageHasItsNearest30(t *testing.T) {
	c := catalog{"twin": words("new", 40) + words("twin", 40)}
	for i := range 40 {
		c[fmt.Sprint("s", i)] = words(fmt.Sprint("text", i), 30)
	}
	input := c.input()
	input.Candidates = []corpus.Root{catalog{"newcomer": words("new", 80)}.root()}
	pages := runsOf(t, input).Pages()
	expect(t, "1 31 newcomer twin", fmt.Sprint(len(pages), len(pages[0]), " ", pages[0][0].Path, " ", pages[0][1].Path))
}

func TestACardKeepsWhatTellsTwoEntriesApart(t *testing.T) {
	const template = "## When to use\n\nAsk before you start.\n\n"
	c := catalog{"b": template + "Other.", "c": template + "Third."}
	c["a/SKILL.md"] = "---\ndescription: " + strings.Repeat("Packs boxes. ", 60) + "Not for crates.\n---\n" +
		"## Contents\n\n- [Packing](#packing)\n\n" + template + "```sh\n# comment\npack --all\n```\n\n## Packing\n\nFold the flaps.\n"
	pairs, _, err := runsOf(t, c.input()).Review(detector.Query{Asked: [][2]string{{"a", "b"}}})
	if err != nil {
		t.Fatal(err)
	}
	side := pairs[0].Card().Skills[0]
	expect(t, []string{"Packing"}, side.Headings)
	expect(t, "Fold the flaps.", side.Opening)
	expect(t, "… Not for crates", side.Description[500:])
}
