package finding

import (
	"strings"
	"testing"
)

func TestAnActionIsSpeltAsTheTextHasIt(t *testing.T) {
	for action, want := range map[string]string{"api:zed.run": "run", "cmd:fit.py": "fit.py", "cmd:zed": "zed", "cmd:ls": ""} {
		if got := Actions([]string{action})[0].Spelling; got != want {
			t.Errorf("%s is spelt %q, want %q", action, got, want)
		}
	}
}

func TestTheComparedMembersAreFoundInAnyOrder(t *testing.T) {
	a, b, c := Member{Path: "a"}, Member{Path: "b"}, Member{Path: "c"}
	for want, between := range map[[2]int][]Member{{2, 1}: {a, b}, {0, 1}: {a, {Path: "gone"}}} {
		if got := (Finding{Members: []Member{c, b, a}, Between: between}).Compared(); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAnIDWithOtherSpellingsDoesNotHangOnTheMembersOrder(t *testing.T) {
	f := Finding{Rule: "copy", Members: []Member{{Path: "b"}, {Path: "a"}}}
	if f.IDWith(strings.ToUpper) != ID("copy", "", []string{"A", "B"}) {
		t.Error("it is another ID")
	}
}

func TestASketchAgreesWithItselfInEveryByte(t *testing.T) {
	if sketch := Sketch([]string{"a", "b"}); Agreed(sketch, sketch) != len(sketch)/2 {
		t.Errorf("%s agrees in %d", sketch, Agreed(sketch, sketch))
	}
}
