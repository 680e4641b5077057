package handoff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/detector/handoff"
)

func TestFind(t *testing.T) {
	names := handoff.NewNames([]string{"frob-run", "Frob-Run", "review", "next.js", "Über-tool", "数据-清洗", "@scope-x", "--", "zap_z"})
	for want, texts := range map[string][]string{
		"frob-run": {"frob-run", "See FROB-RUN.", "(frob-run)", "_frob-run_", "__frob-run__", "用frob-run来", "a/frob-run/b", "frob-run—yes"},
		"review": {
			"`review`", "run /ops:review", "`ops:review`", "invoke $review.", "/review", "run /review.", "`/review 12`",
			"the review skill", "the **Review** skill.", "Use review", "so use\n\"review\" now",
			"[x](../review/SKILL.md)", "[x](../review)", "[x](review/)", "[x](a/review)", "../review/notes.md", "skills/review", "review/SKILL.md",
		},
		"next.js": {"on Next.js, then"}, "über-tool": {"ÜBER-TOOL"}, "数据-清洗": {"请用数据-清洗吧"}, "@scope-x": {"see @scope-x"}, "zap_z": {"ZAP_Z"},
		"": {
			"", "frob-runs", "xfrob-run", "frob-run-2", "frob-run_x", "--frob-run", "frob_run", "éfrob-run",
			"frob-run2", "_frob-run", "scope-x", "next.jsx", "next",
			"$REVIEW", "a/ops:review", "ops:review:x", " :review", "review it", "`review it`", "`code review`", "and/review", "/review/x",
			"/review.md", "review skills", "reviewskill", "because review", "use the review", "re-use review",
			"[x](https://a.io/review)", "[x](a/review.md)", "[x](a/review/b)", "(a/review)", "[x](#review)", "skills/review.md", "../review", "-- --",
		},
	} {
		for _, text := range texts {
			var got []string
			for _, mention := range names.Find(text, nil) {
				if got = append(got, mention.Name); !strings.EqualFold(text[mention.Offset:][:len(mention.Name)], mention.Name) {
					t.Errorf("%q: %s is not at %d", text, mention.Name, mention.Offset)
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%q names %q, want %q", text, got, want)
			}
		}
	}
}

func TestEveryNameOfALargeCatalogIsFound(t *testing.T) {
	names := make([]string, 3000)
	for i := range names {
		names[i] = fmt.Sprint("skill-", i)
	}
	if got := handoff.NewNames(names).Find(strings.Join(names, " "), nil); len(got) != len(names) {
		t.Errorf("%d of %d were found", len(got), len(names))
	}
}

func TestAnyNameAgreesWithAListOfNames(t *testing.T) {
	names := []string{"review", "a-b", "a_b", "use", "skill", "x.y", "us"}
	parts := append(strings.Fields("- _ : $ ` / ( ) ]( ../ skills/ /SKILL.md Use SKILL * . é 用"), append(names, " ", " ", "\n")...)
	random, found := rand.New(rand.NewPCG(1, 1)), 0
	for range 50_000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		want := handoff.NewNames(names).Find(text.String(), nil)
		got := slices.DeleteFunc(handoff.AnyName(names).Find(text.String(), nil), func(m handoff.Mention) bool {
			return !slices.Contains(names, m.Name)
		})
		if !slices.Equal(got, want) {
			t.Fatalf("%q names %v, want %v", text.String(), got, want)
		}
		found += len(want)
	}
	if found < 5000 {
		t.Errorf("only %d mentions were compared", found)
	}
}

func TestAnyNameListsMentionsInOrder(t *testing.T) {
	got := handoff.AnyName([]string{"x.y", "-z"}).Find("x.y, a-b, x.y, c-d; use", nil)
	if want := "[{x.y 0} {a-b 5} {x.y 10} {c-d 15}]"; fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}

func TestPunctuationIsNoName(t *testing.T) {
	if handoff.IsMeant("a - b", 2, 3) {
		t.Error("a dash is a hand-off")
	}
}
