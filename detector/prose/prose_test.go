package prose

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// catalogOf reads skills written as "body" or "name|description|body". Each is its own group.
func catalogOf(skills ...string) (Catalog, *Shingles) {
	c := NewCatalog(nil, intern.NewStrings(), &join.Meter{})
	for i, text := range skills {
		parts := strings.Split("||"+text, "|")
		parts = parts[len(parts)-3:]
		skill := corpus.Source{Name: parts[0], Description: parts[1], Body: corpus.Document{Line: 1, Text: parts[2]}}
		c.Texts, c.Groups = append(c.Texts, textOf(c.lexicon, skill, nil, nil)), append(c.Groups, []int{i})
	}
	shingles := NewShingles(c.Texts, c.meter)
	c.Boilerplate = shingles.Boilerplate(c.Groups)
	c.Terms = NewTerms(c.Texts, TermsOf(c.lexicon), func(_ uint32, holders int) float32 { return Rarity(holders, len(c.Texts)) })
	return c, shingles
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Hello, wor_ld-2 X":    "hello wor ld 2 x",
		"CAFÉ cafe\u0301—ñ→ok": "café café ñ ok",
		"数据清洗，用pdf工具 字":        "数据 据清 清洗 用 pdf 工具 字",
		"データ ไทย":              "デー ータ ไท ทย",
		"\u0080 x":             "x",
		"हिन्दी 한국어 1️⃣ ✅":     "हिन्दी 한국어 1",
	} {
		c, _ := catalogOf(text)
		if got := strings.Join(c.lexicon.Strings(c.Texts[0].Body), " "); got != want {
			t.Errorf("%q splits into %q, want %q", text, got, want)
		}
	}
}

func TestHandOffSentencesAndLines(t *testing.T) {
	lexicon := intern.NewStrings()
	description, body := "One\ntwo. Use\nX or X! Three? See v1.2 X", "\na b\n\nc. d X e\nX f。g"
	at := func(text string) (offsets []int) {
		for i := range text {
			if text[i] == 'X' {
				offsets = append(offsets, i)
			}
		}
		return append(offsets, len(text))
	}
	text := textOf(lexicon, corpus.Source{Description: description, Body: corpus.Document{Line: 5, Text: body}}, at(description), at(body))
	var lines []int
	for word := range len(text.Body) + 1 {
		lines = append(lines, text.Line(word))
	}
	got := fmt.Sprint(lexicon.Strings(text.Description), text.HandOffs, lines,
		text.NextLineStart(Span{0, 9}), text.NextLineStart(Span{1, 9}), text.NextLineStart(Span{2, 9}), text.NextLineStart(Span{3, 9}))
	if want := "[one two three] [{3 6} {6 8}] [6 6 8 8 8 8 9 9 9 5] 0 2 2 3"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// pieces makes bodies from a few blocks, so that every degree of sharing comes up.
func pieces(random *rand.Rand) []string {
	bodies := make([]string, 2+random.IntN(7))
	for i := range bodies {
		for range 1 + random.IntN(3) {
			block := random.IntN(4)
			bodies[i] += plant.Words(fmt.Sprint(block), []int{19, 20, 45, 70}[block]) + plant.Words(fmt.Sprint(random.Int()),
				random.IntN(2)*random.IntN(4))
		}
	}
	return bodies
}

func runsOf(body string, size int) map[string]bool {
	words, set := strings.Fields(strings.ReplaceAll(body, ".", "")), map[string]bool{}
	for i := 0; len(words) >= MinWords && i+size <= len(words); i++ {
		set[strings.Join(words[i:i+size], " ")] = true
	}
	return set
}

func TestShinglesAgreeWithSetsOfStrings(t *testing.T) {
	for seed := range uint64(60) {
		bodies := pieces(rand.New(rand.NewPCG(seed, 0)))
		c, shingles := catalogOf(bodies...)
		last := len(bodies) - 1
		for b := range last {
			left, right := runsOf(bodies[last], 5), runsOf(bodies[b], 5)
			want := Link{A: last, B: b, Shorter: min(len(left), len(right))}
			for run := range left {
				if right[run] {
					want.Shared++
				}
			}
			if got := shingles.Compare(last, b); got != want || want.Shorter > 0 && SharedText(&c.Texts[last], &c.Texts[b]) != want.Containment() {
				t.Fatalf("seed %d: %+v, want %+v", seed, got, want)
			}
		}
	}
}

func passagesOf(shingles *Shingles) []Passage {
	clans := make([]int, len(shingles.texts))
	for i := range clans {
		clans[i] = i
	}
	return shingles.Passages(clans, func(p Passage) Passage { return p })
}

// A body is in some passage exactly if it has 50 words in a row that another has.
func TestPassagesAgreeWithAllPairs(t *testing.T) {
	for seed := range uint64(60) {
		bodies := pieces(rand.New(rand.NewPCG(seed, 1)))
		holders, want, got := map[string][]int{}, map[int]bool{}, map[int]bool{}
		for b, body := range bodies {
			for run := range runsOf(body, passageWords) {
				if holders[run] = append(holders[run], b); len(holders[run]) > 1 {
					want[holders[run][0]], want[b] = true, true
				}
			}
		}
		_, shingles := catalogOf(bodies...)
		for _, passage := range passagesOf(shingles) {
			for _, keeper := range passage {
				if passage[0].Body != passage[1].Body { // Else it stands twice in one.
					got[keeper.Body] = true
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

func TestPassageExtents(t *testing.T) {
	w := plant.Words
	for want, bodies := range map[string][]string{
		"[[{0 {3 63}} {1 {0 60}}]]": {w("a", 3) + w("x", 60), w("x", 60) + w("b", 5)},
		"[[{0 {0 93}} {1 {0 88}}]]": {
			w("v", 8) + w("a", 2) + w("x", 60) + w("b", 8) + w("y", 15), w("v", 8) + w("x", 60) + w("c", 5) + w("y", 15),
		},
		"[[{0 {0 60}} {1 {0 60}}]]":                                      {w("x", 60) + w("a", 9) + w("y", 15), w("x", 60) + w("y", 15)},
		"[[{0 {0 50}} {1 {0 50}}]]":                                      {w("x", 50) + w("a", 1) + w("y", 7), w("x", 50) + w("y", 7)},
		"[[{0 {0 60}} {1 {0 60}} {2 {0 60}}]]":                           {w("x", 60) + w("y", 40), w("x", 60) + w("y", 40), w("x", 60)},
		"[[{0 {0 200}} {1 {0 200}}] [{0 {0 60}} {1 {0 60}} {2 {0 60}}]]": {w("x", 60) + w("y", 140), w("x", 60) + w("y", 140), w("x", 60)},
		"[[{0 {70 140}} {1 {0 70}}] [{0 {0 50}} {1 {90 140}}]]": {
			w("x", 50) + w("a", 20) + w("y", 70), w("y", 70) + w("b", 20) + w("x", 50),
		},
		"[[{0 {0 60}} {1 {0 60}} {2 {0 60}}] [{3 {0 100}} {4 {0 100}}]]": {w("x", 60), w("x", 60), w("x", 60), w("y", 100), w("y", 100)},
	} {
		if _, shingles := catalogOf(bodies...); fmt.Sprint(passagesOf(shingles)) != want {
			t.Errorf("got  %v\nwant %s", passagesOf(shingles), want)
		}
	}
}

func TestATemplateIsHalfOfEachBody(t *testing.T) {
	made := func(name string, own int) string { return plant.Words("template", 54) + plant.Words(name, own) } // 50 shingles
	c, shingles := catalogOf(made("a", 50), made("b", 10), made("c", 51), made("d", 0), "short")
	partition, shares := shingles.Templates(c.Groups, 0)
	if groups, _ := partition.Groups(); fmt.Sprintf("%v %.2f", groups, shares) != "[[0 1 3] [2] [4]] [0.50 0.83 0.00 1.00 0.00]" {
		t.Errorf("groups %v with shares %.2f", groups, shares)
	}
}

func TestSharedTextOfShortBodies(t *testing.T) {
	c, _ := catalogOf("a b c d", "d c x y z", "", "")
	if got := []float64{SharedText(&c.Texts[0], &c.Texts[1]), SharedText(&c.Texts[0], &c.Texts[2]), SharedText(&c.Texts[2],
		&c.Texts[3])}; !slices.Equal(got, []float64{0.5, 0, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestSharedTop(t *testing.T) {
	c, _ := catalogOf("hh gg ff ee dd cc bb aa zz zz the x only", "aa bb cc dd ee ff gg hh yy zz the x", "none")
	comparer := Raw(c).Comparer()
	score, top := comparer.Compare(0, 1)
	if math.Abs(score-10/math.Sqrt(13*10)) > 1e-9 || strings.Join(top, " ") != "zz aa bb cc dd ee" {
		t.Errorf("score %v, top %v", score, top)
	}
	if score, top := comparer.Compare(2, 1); score != 0 || len(top) != 0 {
		t.Errorf("strangers have score %v, top %v", score, top)
	}
}

func TestDistinctiveWeights(t *testing.T) {
	c, _ := catalogOf("|fig|plum plums pear", "|kiwi|plum boss", "||bos its")
	idf := func(holders float64) float64 { return 1 + math.Log(4/(1+holders)) }
	want := 2.0 / 3 * (2 * idf(2) / math.Hypot(2*idf(2), idf(1))) * (idf(2) / math.Hypot(idf(2), idf(1)))
	space := Distinctive(c)
	if got, _ := space.Comparer().Compare(0, 1); math.Abs(got-want) > 1e-6 || len(space.Above(0.001)) != 1 {
		t.Errorf("score %v, want %v; pairs %v", got, want, space.Above(0.001))
	}
}

func TestSiblingsAreDiscounted(t *testing.T) {
	const body = "||roll out the service and watch it"
	for name, c := range map[string]struct {
		skills   []string
		siblings bool
	}{
		"neither says the other's word": {[]string{"aws-deploy" + body, "azure-deploy" + body}, true},
		"one says the other's word":     {[]string{"aws-deploy" + body + " azure", "azure-deploy" + body}, false},
		"one name holds the other":      {[]string{"deploy" + body, "azure-deploy" + body}, false},
		"a series":                      {[]string{"ops-roll" + body, "ops-watch" + body, "ops-x1||y"}, true},
		"two are no series":             {[]string{"ops-roll" + body, "ops-watch" + body, "ops||y"}, false},
		"another's series":              {[]string{"ops-roll" + body, "watch-ops" + body, "ops-x1||y", "ops-x2||z"}, false},
	} {
		catalog, _ := catalogOf(c.skills...)
		space := Distinctive(catalog)
		score, _ := space.Comparer().Compare(0, 1)
		listed := space.Above(score)
		space.Adjust = nil
		want, _ := space.Comparer().Compare(0, 1)
		if c.siblings {
			want *= (1 + want) / 2
		}
		if math.Abs(score-want) > 1e-9 || len(listed) != 1 || len(Distinctive(catalog).Above(score+0.001)) != 0 {
			t.Errorf("%s: score %v, want %v; listed %v", name, score, want, listed)
		}
	}
}

func TestRawWeightsAreCounts(t *testing.T) {
	c, _ := catalogOf("fig the fig x plum")
	if got := fmt.Sprint(Raw(c).Vectors, c.HeaderTokens()); got != "[{[{0 2} {3 1}] 5}] [[]]" {
		t.Error(got)
	}
}

func TestHalfAPassageCoversIt(t *testing.T) {
	reported := coverage{}
	reported.add(Keeper{Span: Span{100, 150}}, 300)
	if half, less := reported.hasHalfOf(Keeper{Span: Span{100, 200}}), reported.hasHalfOf(Keeper{Span: Span{100, 201}}); !half || less {
		t.Errorf("half gives %v, and less %v", half, less)
	}
}

func TestAQuoteAtTheTopStartsThere(t *testing.T) {
	c, _ := catalogOf("a\nb c d e f g")
	if got := c.Texts[0].NextLineStart(Span{0, 7}); got != 0 {
		t.Errorf("it starts at word %d", got)
	}
}

func TestOneSeedForEachStretchOfText(t *testing.T) {
	w := plant.Words
	_, shingles := catalogOf(w("x", 80)+w("a", 9)+w("y", 70), w("y", 70)+w("b", 9)+w("x", 80))
	if got := fmt.Sprint(shingles.seeds([]int{0, 1})); got != "[[{0 {0 50}} {1 {79 129}}] [{0 {89 139}} {1 {0 50}}]]" {
		t.Error(got)
	}
}

// Links must connect the parts that are one text, though each was first linked to the whole.
func TestEachPartIsLinkedToItsWholeAndToItsCopies(t *testing.T) {
	part := plant.Words("part", 40)
	_, shingles := catalogOf(part+plant.Words("a", 200), part, part, part, part+plant.Words("b", 200))
	same, wholes := join.NewPartition(5), map[int]bool{}
	for _, link := range shingles.Copies(90) {
		if shingles.AreSame(link) {
			same.Join(link.A, link.B)
		} else {
			wholes[link.A], wholes[link.B] = true, true
		}
	}
	if groups, _ := same.Groups(); fmt.Sprint(groups) != "[[0] [1 2 3] [4]]" || !wholes[0] || !wholes[4] {
		t.Errorf("the copies are %v, and linked to a part or a whole are %v", groups, wholes)
	}
}

func TestAmongAgreesWithAllPairs(t *testing.T) {
	for seed := range uint64(60) {
		bodies := pieces(rand.New(rand.NewPCG(seed, 2)))
		_, shingles := catalogOf(bodies...)
		var all []int
		want, got := map[[2]int]bool{}, map[[2]int]bool{}
		for b := range bodies {
			for _, a := range all {
				if link := shingles.Compare(a, b); link.Shorter > 0 && 2*link.Shared >= link.Shorter {
					want[[2]int{a, b}] = true
				}
			}
			all = append(all, b)
		}
		shingles.Among(all, 50, 0, func(link Link) bool {
			got[[2]int{min(link.A, link.B), max(link.A, link.B)}] = true
			return false
		})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

func TestABlockThatStandsTwiceInOneBody(t *testing.T) {
	w := plant.Words
	for body, want := range map[string]string{
		w("x", 50) + w("x", 50):                    "[[{0 {0 50}} {0 {50 100}}]]",
		w("a", 60) + strings.Repeat(w("x", 60), 3): "[[{0 {60 120}} {0 {120 180}}] [{0 {60 120}} {0 {180 240}}]]",
		w("a", 60) + strings.Repeat(w("x", 45), 3): "[]",
		w("x", 49) + w("a", 1) + w("x", 49):        "[]",
	} {
		if _, shingles := catalogOf(body); fmt.Sprint(passagesOf(shingles)) != want {
			t.Errorf("got  %v\nwant %s", passagesOf(shingles), want)
		}
	}
}

func TestMutedSpansCountInAnyOrder(t *testing.T) {
	c, _ := catalogOf("fig plum kiwi lime pear")
	c.Boilerplate[0], c.Texts[0].HandOffs = []Span{{3, 4}}, []Span{{0, 1}, {2, 3}}
	if got := c.lexicon.Strings(termsIn(nil, Distinctive(c).Vectors[0].Terms)); !slices.Equal(got, []string{"plum", "pear"}) {
		t.Errorf("the terms are %q", got)
	}
}

func TestAHeadersTokensAreASet(t *testing.T) {
	c, _ := catalogOf("fig|plum fig|")
	if got := c.HeaderTokens(); len(got[0]) != 2 || !slices.IsSorted(got[0]) {
		t.Errorf("got %v", got)
	}
}

func TestSpell(t *testing.T) {
	for words, want := range map[string]string{"数据 据清": "数据清", "数据 清洗": "数据 清洗", "数据 据": "数据 据", "据 据清": "据 据清"} {
		if got := Spell(strings.Fields(words)); got != want {
			t.Errorf("%q is spelt %q", words, got)
		}
	}
}

func TestTheWordsOfLines(t *testing.T) {
	c, _ := catalogOf("a b\nc\nd")
	text := &c.Texts[0]
	if got := fmt.Sprint(text.Lines(1, 1), text.Lines(2, 1), text.NextLineStart(Span{3, 4})); got != "{0 2} {2 3} 3" {
		t.Errorf("got %s", got)
	}
}

func TestASetIsCountedOnceInAPassage(t *testing.T) {
	if got := countSets(Passage{{Body: 0}, {Body: 1}, {Body: 2}}, []int{7, 8, 7}); got != 2 {
		t.Errorf("got %d", got)
	}
}

func TestTerms(t *testing.T) {
	for word, want := range map[string]string{
		"testing": "test", "tests": "test", "deployments": "deploy", "h2s": "h2s", "class": "class", "the": "", "x": "",
	} {
		if got := Term(word); got != want {
			t.Errorf("%s counts as %q, want %q", word, got, want)
		}
	}
}

func textOf(lexicon *intern.Strings, source corpus.Source, inDescription, inBody []int) Text {
	text, ofDescription, ofBody := NewReader(lexicon).Split(source, inDescription, inBody)
	text.SetHandOffs(ofDescription, ofBody)
	return text
}

func TestASuperscriptIsNotItsDigit(t *testing.T) {
	c, _ := catalogOf("10² ｘ２", "102 x2")
	if a, b := c.Texts[0].Body, c.Texts[1].Body; a[0] == b[0] || a[1] != b[1] {
		t.Errorf("%q and %q", c.lexicon.Strings(a), c.lexicon.Strings(b))
	}
}
