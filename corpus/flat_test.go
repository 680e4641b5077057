package corpus

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestFlatFrontMatterReadsAsYAMLDoes(t *testing.T) {
	starts := []string{"description: ", "name: ", "tags:", "a: ", "  b: ", "   c: ", "- ", "  - ", "", "description:"}
	values := []string{"", "", "x", "x y", "é", " ", `"`, `"q"`, `'q'`, ": ", ":", " #", "[a, b]", "[", ", ", "]", `\`, "\t", ">", "*"}
	random, flat := rand.New(rand.NewPCG(1, 1)), 0
	for range 100_000 {
		var source strings.Builder
		for range 1 + random.IntN(3) {
			source.WriteString(starts[random.IntN(len(starts))] + values[random.IntN(len(values))] + values[random.IntN(1+random.IntN(len(values)))] + "\n")
		}
		if got, isFlat := readFlat(source.String()); isFlat {
			flat++
			if want := parseFrontMatter(source.String(), 1); got != want {
				t.Fatalf("%q reads as %+v, want %+v", source.String(), got, want)
			}
		}
	}
	if flat < 1000 {
		t.Errorf("only %d were flat", flat)
	}
}

func TestWhichFrontMatterIsFlat(t *testing.T) {
	for source, want := range map[string]bool{
		"name: az09\ndescription: 0 é~ b\n": true, "a: z\nb: 9\n": true, "tags: [a, \"b c\"]\n": true,
		"tools:\n  - a\n  - b\n": true, "metadata:\n  a: b\n  c: d\n": true,
		"a: b\x7f\n": false, "a: b\u0085\n": false, "a: b\tc\n": false, "a: b \n": false, "description: [a]\n": false,
		"tags: [a,  b]\n": false, "metadata:\n  a: b\n   c: d\n": false, "a:\na: b\n": false,
	} {
		if _, got := readFlat(source); got != want {
			t.Errorf("%q: flat is %v", source, got)
		}
	}
}
