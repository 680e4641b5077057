package scenario_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/scenario"
)

func fingerprint(s corpus.Scenario) scenario.Fingerprint {
	return scenario.Fingerprints([]corpus.Scenario{s})[0]
}

func TestBackgroundsAreOneList(t *testing.T) {
	a, b, both := []corpus.Step{{Text: "a"}}, []corpus.Step{{Text: "b"}}, []corpus.Step{{Text: "A"}, {Text: "b"}}
	var got []int
	fingerprints := scenario.Fingerprints([]corpus.Scenario{
		{Backgrounds: [2][]corpus.Step{a}}, {Backgrounds: [2][]corpus.Step{a, b}},
		{Backgrounds: [2][]corpus.Step{a, b}}, {Backgrounds: [2][]corpus.Step{a, a}},
		{Backgrounds: [2][]corpus.Step{a}}, {Backgrounds: [2][]corpus.Step{both}},
	})
	for _, p := range fingerprints {
		got = append(got, slices.IndexFunc(fingerprints, func(q scenario.Fingerprint) bool { return q.Background == p.Background }))
	}
	if diff := cmp.Diff([]int{0, 1, 1, 3, 0, 1}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFingerprint(t *testing.T) {
	steps := func(steps ...corpus.Step) scenario.Digest {
		return fingerprint(corpus.Scenario{Steps: steps}).Steps
	}
	for name, c := range map[string]struct {
		a, b  scenario.Digest
		equal bool
	}{
		"case and space": {
			steps(corpus.Step{Text: "A  b", Table: corpus.Table{{"c"}}}), steps(corpus.Step{Text: "a b", Table: corpus.Table{{"c"}}}), true,
		},
		"cell case":        {steps(corpus.Step{Table: corpus.Table{{"C"}}}), steps(corpus.Step{Table: corpus.Table{{"c"}}}), false},
		"space in quotes":  {steps(corpus.Step{Text: `say "a  b"`}), steps(corpus.Step{Text: `say "a b"`}), false},
		"escaped quote":    {steps(corpus.Step{Text: `say "a\" B"`}), steps(corpus.Step{Text: `say "a\" b"`}), false},
		"nested quotes":    {steps(corpus.Step{Text: `send "{"a":"bob"}"`}), steps(corpus.Step{Text: `send "{"a":"BOB"}"`}), false},
		"a stray quote":    {steps(corpus.Step{Text: `a 27" screen "bob"`}), steps(corpus.Step{Text: `a 27" screen "BOB"`}), false},
		"no spaces":        {steps(corpus.Step{Text: "输入'a'然后"}), steps(corpus.Step{Text: "输入'A'然后"}), false},
		"curly quotes":     {steps(corpus.Step{Text: "say “A”"}), steps(corpus.Step{Text: "say “a”"}), false},
		"an apostrophe":    {steps(corpus.Step{Text: "Bob's Cat eats Ann' food"}), steps(corpus.Step{Text: "Bob's cat eats Ann' food"}), true},
		"unclosed quote":   {steps(corpus.Step{Text: `a 5" Disk`}), steps(corpus.Step{Text: `a 5" disk`}), true},
		"empty doc string": {steps(corpus.Step{HasDocString: true}), steps(corpus.Step{}), false},
		"doc string space": {steps(corpus.Step{DocString: "a\n  b"}), steps(corpus.Step{DocString: "a\nb"}), false},
		"doc string case":  {steps(corpus.Step{DocString: "A"}), steps(corpus.Step{DocString: "a"}), false},
		"where a step ends": {
			steps(corpus.Step{Text: "a b"}, corpus.Step{Text: "c"}), steps(corpus.Step{Text: "a"}, corpus.Step{Text: "b c"}), false,
		},
		"where a row ends": {steps(corpus.Step{Table: corpus.Table{{"a", "b"}}}), steps(corpus.Step{Table: corpus.Table{{"a"}, {"b"}}}), false},
		"no steps":         {steps(), scenario.Digest{}, true},
	} {
		if (c.a == c.b) != c.equal {
			t.Errorf("%s: equal is %v", name, !c.equal)
		}
	}
}

func randomPrints(random *rand.Rand) []scenario.Fingerprint {
	fingerprints := make([]scenario.Fingerprint, random.IntN(12))
	steps := func(n int) []corpus.Step { return slices.Repeat([]corpus.Step{{Text: "x"}}, random.IntN(n)) }
	for i := range fingerprints {
		fingerprints[i] = fingerprint(corpus.Scenario{
			Path: fmt.Sprintf("n%d/f%d.feature", random.IntN(3), random.IntN(2)), Line: i,
			Title: []string{"", " ", "One", "oNE", "Two"}[random.IntN(5)], Steps: steps(4), Backgrounds: [2][]corpus.Step{steps(2), steps(2)},
		})
	}
	return fingerprints
}

// kindOf is the definition, for one pair.
func kindOf(a, b scenario.Fingerprint, scope scenario.Scope) scenario.Kind {
	title := map[string]int{"One": 1, "oNE": 1, "Two": 2}
	switch {
	case a.Line == b.Line || a.Length == 0 || b.Length == 0 || scope == scenario.CrossNode && a.Node() == b.Node():
		return ""
	case a.Length == b.Length && a.Background == b.Background:
		return scenario.ExactDuplicate
	case a.Length == b.Length:
		return scenario.SameSteps
	case title[a.Title] != 0 && title[a.Title] == title[b.Title]:
		return scenario.TitleOverlap
	default:
		return ""
	}
}

func TestGroupsAgreeWithAllPairs(t *testing.T) {
	for seed := range uint64(400) {
		fingerprints, scope := randomPrints(rand.New(rand.NewPCG(seed, 0))), []scenario.Scope{scenario.CrossNode, scenario.All}[seed%2]
		row := func(kind scenario.Kind, a, b scenario.Fingerprint) string {
			if scope == scenario.All {
				return fmt.Sprint(kind, min(a.Line, b.Line), max(a.Line, b.Line))
			}
			return fmt.Sprint(kind, min(a.Node(), b.Node()), max(a.Node(), b.Node()))
		}
		want, got := map[string]bool{}, map[string]bool{}
		for _, a := range fingerprints {
			for _, b := range fingerprints {
				if kind := kindOf(a, b, scope); kind != "" {
					want[fmt.Sprint(kind, a.Line)], want[row(kind, a, b)] = true, true
				}
			}
		}
		for _, group := range scenario.Groups(fingerprints, scope) {
			for _, member := range group.Members {
				got[fmt.Sprint(group.Kind, member.Line)] = true
			}
			for _, pair := range group.Pairs() {
				got[row(kindOf(pair[0], pair[1], scope), pair[0], pair[1])] = true
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d (-want +got):\n%s", seed, diff)
		}
	}
}

func TestPast50NodesEachIsPairedWithTheFirst(t *testing.T) {
	for nodes, want := range map[int]int{50: 50 * 49 / 2, 51: 50} {
		var fingerprints []scenario.Fingerprint
		for i := range 2 * nodes {
			fingerprints = append(fingerprints, fingerprint(corpus.Scenario{Path: fmt.Sprint(i/2, "/x.feature"), Steps: []corpus.Step{{Text: "x"}}}))
		}
		if got := len(scenario.Groups(fingerprints, scenario.CrossNode)[0].Pairs()); got != want {
			t.Errorf("%d nodes make %d pairs, want %d", nodes, got, want)
		}
	}
}

func TestAPartnerIsFoundBehindEqualScenarios(t *testing.T) {
	titled := func(node string, steps int) scenario.Fingerprint {
		return fingerprint(corpus.Scenario{Path: node + "/x.feature", Title: "T", Steps: make([]corpus.Step, steps)})
	}
	groups := scenario.Groups([]scenario.Fingerprint{titled("a", 1), titled("a", 1), titled("a", 2), titled("a", 3), titled("b", 1), titled("c", 4)},
		scenario.CrossNode)
	if pairs := groups[len(groups)-1].Pairs(); len(pairs) != 3 || pairs[0][0].Length != 2 {
		t.Errorf("pairs are %v", pairs)
	}
}
