package oracle

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/detector/handoff"
)

func TestBothStatementsOfAHandOffAgree(t *testing.T) {
	parts := append(strings.Fields("- _ : $ ` / ( ) ]( ../ skills/ /SKILL.md /skill.md Use SKILL skills * \" ' [ ] . , é 用 \u0dff \u0e01 7 a ops: :// \u212a \xff"),
		" ", " ", " ", "\t", "\n", "use ", " skill", "](", ")", strings.Repeat(" ", wordsReach-len("skill")),
		strings.Repeat("a", targetReach-len("](/")))
	names := []string{"go", "go", "go", "Go", "a-b", "a b", "é", "-", "+"}
	random, meant := rand.New(rand.NewPCG(1, 2)), 0
	context := func() (text string) {
		for range random.IntN(5) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	const cases = 200_000
	for range cases {
		before, name := context(), names[random.IntN(len(names))]
		text, from, to := before+name+context(), len(before), len(before+name)
		want := pageOf(text).isHandOff(from, to)
		if handoff.IsMeant(text, from, to) != want {
			t.Fatalf("%q at %d: the oracle says %v", text, from, want)
		}
		if want {
			meant++
		}
	}
	if meant < cases/20 || meant > cases/2 {
		t.Errorf("%d of %d were hand-offs", meant, cases)
	}
}
