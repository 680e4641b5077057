package detector_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
)

func partsOf(t *testing.T, c catalog) (*index.Index, *likelihood.Space) {
	t.Helper()
	return must(gate.Index(t.Context(), c.input())).Parts()
}

// han returns n characters that are written without spaces, from the first given.
func han(first, n int) string {
	runes := make([]rune, n)
	for i := range runes {
		runes[i] = rune('一' + first + i)
	}
	return string(runes)
}

func TestDeclaredPairsAgreeWithAskingEachCopy(t *testing.T) {
	declared := 0
	for seed := range uint64(30) {
		random, c := rand.New(rand.NewPCG(seed, 5)), catalog{}
		for s := range 10 {
			body := words(fmt.Sprint("text", random.IntN(4)), 300)
			for range random.IntN(3) * random.IntN(3) {
				body += fmt.Sprintf("See skill-%d.\n", random.IntN(10))
			}
			c[fmt.Sprint("skill-", s)] = body
		}
		x, _ := partsOf(t, c)
		g := x.Grouping()
		names := func(from, to int) bool {
			return slices.ContainsFunc(g.Groups[g.GroupOf[from]], func(a int) bool {
				return slices.ContainsFunc(g.Groups[g.GroupOf[to]], func(b int) bool {
					return a != b && strings.Contains(c[x.Entries[a].Name], x.Entries[b].Name)
				})
			})
		}
		for a, skill := range x.Entries {
			expect(t, slices.Compact(slices.Clone(skill.HandOffs)), skill.HandOffs)
			for b := range a {
				want := names(a, b) || names(b, a)
				if x.IsDeclared(a, b) != want || x.Names(a, b) != strings.Contains(c[skill.Name], x.Entries[b].Name) {
					t.Fatalf("seed %d: %d and %d should be declared: %v", seed, a, b, want)
				}
				if want {
					declared++
				}
			}
		}
	}
	if declared < 100 {
		t.Errorf("only %d pairs were declared", declared)
	}
}

func TestATranslationStandsBehindItsOriginalAndSaysNothingOfItsOwn(t *testing.T) {
	x, _ := partsOf(t, catalog{
		"a/pdf/SKILL.md": "---\nname: word-docs\ndescription: x\n---\n" + han(0, 400) + " See word-docs.",
		"b/pdf":          words("pdf", 60), "word-docs": words("word", 60),
	})
	expect(t, 1, x.MeasuredAs(0))
	expect(t, [][]int{{0, 1}}, x.Namesakes)
	expect(t, false, x.IsDeclared(1, 2))
}

func TestOfVersionsInOneScriptTheFirstIsTheOriginal(t *testing.T) {
	x, _ := partsOf(t, catalog{"a/pdf": words("a", 99) + "é я", "b/pdf": words("b", 100), "c/pdf": han(0, 100)})
	expect(t, 0, x.MeasuredAs(2))
}

func TestCopiesAndMirrorsCountOnce(t *testing.T) {
	x, _ := partsOf(t, catalog{"a": words("a", 30), "b": words("a", 30), "x/c": words("c", 30), "y/c": words("d", 30)})
	expect(t, []int{1, 1, 2}, []int{x.Spread([]int{0, 1}), x.Spread([]int{2, 3}), x.Spread([]int{0, 2})})
}

func TestMirrorsAreOneVersionFromHalfTheTextAndTwentyWords(t *testing.T) {
	for want, bodies := range map[int][][2]string{
		1: {{words("a", 20), words("a", 20) + words("b", 16)}, {"short", "short"}},
		2: {{words("a", 20), words("a", 20) + words("b", 17)}, {words("a", 19), words("a", 19) + "b"}},
	} {
		for _, pair := range bodies {
			x, _ := partsOf(t, catalog{"x/c": pair[0], "y/c": pair[1]})
			expect(t, want, len(x.Grouping().Groups))
		}
	}
}

func TestShortNamesakesHaveDivergedFromAFifthOfTheirWords(t *testing.T) {
	for other, want := range map[string]string{"aa v w x y": "[[{0 1 2000 10000}]]", "aa bb z": "[[{0 1 6667 10000}]]", "u v w x y": "[[]]"} {
		x, _ := partsOf(t, catalog{"x/c": "aa bb cc dd ee", "y/c": other})
		expect(t, want, fmt.Sprint(lists.Map(x.Namesakes, x.Versions)))
	}
}

func TestActionsOfAPair(t *testing.T) {
	c := catalog{"a": shell("zed", 2) + shell("ant", 2), "b": shell("zed", 3) + shell("ant", 2)}
	for i := range 20 {
		c[fmt.Sprint("other-", i)] = words(fmt.Sprint(i), 30) + shell("ant", 2)
	}
	x, _ := partsOf(t, c)
	expect(t, []string{"cmd:zed", "flag:--zed1", "cmd:ant", "flag:--ant1"}, x.SharedActions(0, 1))
	expect(t, 5, must(gate.Index(t.Context(), c.input())).LargestSignature())
}

func TestOfEqualSignaturesTheOneWithLessOtherCodeCounts(t *testing.T) {
	fenced := func(seed string, n int) string { return shell("zed", 8) + "```text\n" + words(seed, n) + "```\n" }
	x, _ := partsOf(t, catalog{"a": fenced("a", 3), "b": fenced("b", 9)})
	expect(t, [2]int{3, 3}, [2]int{x.OtherCode(0, 1), x.OtherCode(1, 0)})
}

func TestACharacterPairIsWidenedToThePhraseThatBothHave(t *testing.T) {
	for _, c := range []struct{ a, b, pair, want string }{
		{han(0, 30), han(0, 30), han(15, 2), han(12, 8)},
		{han(0, 4), han(0, 4), han(0, 2), han(0, 4)},
		{han(0, 30), han(14, 4), han(15, 2), han(14, 4)},
		{han(0, 3) + " " + han(9, 3), han(0, 3) + " " + han(9, 3), han(9, 2), han(9, 3)},
		{han(0, 4) + " x " + han(1, 2), han(0, 4), han(1, 2), han(0, 4)},
	} {
		x, _ := partsOf(t, catalog{"a": c.a, "b": c.b})
		expect(t, []string{c.want}, x.Readable([]string{c.pair}, 0, 1))
	}
}

func TestTextThatIsMovedToABundle(t *testing.T) {
	long := words("moved", 2000)
	for name, c := range map[string]struct {
		files catalog
		pairs int
	}{
		"another's bundle":      {catalog{"a": long, "b": "", "b/more.md": long}, 1},
		"its own bundle":        {catalog{"a": long, "a/more.md": long, "b": ""}, 0},
		"too few lines":         {catalog{"a": long, "b": "", "b/more.md": words("moved", 10)}, 0},
		"of a translation":      {catalog{"en/a": "", "ja/a": long, "b": "", "b/more.md": long}, 0},
		"into a translation's ": {catalog{"en/a": "", "ja/a": "", "ja/a/more.md": long, "b": long}, 0},
	} {
		if x, _ := partsOf(t, c.files); len(x.Moves()) != c.pairs {
			t.Errorf("%s: %v", name, x.Moves())
		}
	}
}

func TestClosePairsAreListedOnceAndEqualOnesInOrder(t *testing.T) {
	c := catalog{}
	for _, name := range []string{"aa", "bb", "cc", "dd"} {
		c[name] = strings.ReplaceAll(words("subject", 20), " ", " "+name[:1]+" ")
	}
	_, space := partsOf(t, c)
	var among [][2]int
	for _, pair := range space.Close() {
		among = append(among, [2]int{pair.A, pair.B})
	}
	expect(t, [][2]int{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}, among)
}

func TestHandOffsCanBeLeftOutOfALikelihood(t *testing.T) {
	subject := words("subject", 60)
	_, space := partsOf(t, catalog{"pdf-a": subject + words("a", 60) + "See pdf-b.", "pdf-b": subject + words("b", 60) + "See pdf-a.", "z": ""})
	comparer := space.Comparer()
	if pair, _ := comparer.Compare(0, 1); comparer.WithoutHandOffs(0, 1) == pair.Likelihood {
		t.Errorf("it is %v either way", pair.Likelihood)
	}
}

func TestADescriptionIsComparedFromFourTerms(t *testing.T) {
	for description, want := range map[string]bool{"kettle otter heron": false, "kettle otter heron badger": true} {
		skill := "---\ndescription: " + description + "\n---\n"
		_, space := partsOf(t, catalog{"a/SKILL.md": skill, "b/SKILL.md": skill, "z": ""})
		pair, _ := space.Comparer().Compare(0, 1)
		expect(t, want, pair.Description > 0)
	}
}

func TestEachSkillGetsItsOwnNearestWithItsCopiesAmongThem(t *testing.T) {
	near := func(subject, own string) string { return words(subject, 60) + words(own, 60) }
	_, space := partsOf(t, catalog{"a": near("x", "a"), "b": near("x", "b"), "c": near("y", "c"), "d": near("y", "d"), "e": near("y", "d")})
	var got [][2]int
	for _, pairs := range space.Nearest([]int{1, 2, 4}, 1) {
		got = append(got, [2]int{pairs[0].A, pairs[0].B})
	}
	expect(t, [][2]int{{0, 1}, {2, 3}, {3, 4}}, got)
}
