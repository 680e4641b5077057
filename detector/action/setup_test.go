package action

import (
	"slices"
	"testing"
)

func TestEachSetUpWordPassesTheQuickTest(t *testing.T) {
	for _, title := range slices.Concat(setUpWords, setUpPhrases, setUpInOtherScripts) {
		if !namesSetUp("Step 1: " + title) {
			t.Errorf("%q is not taken for set-up", title)
		}
	}
	if namesSetUp("Reset the catalog") {
		t.Error("a stem alone is taken for set-up")
	}
}

func TestTheQuickTestPassesOnlyAWordThatStartsLikeSetUp(t *testing.T) {
	for title, want := range map[string]bool{"Set": true, "é": true, "Reset the catalog": false, "1. → go": false} {
		if mayNameSetUp(title) != want {
			t.Errorf("%q: got %v", title, !want)
		}
	}
}

func TestACommentOfThePlatformListIsNoPattern(t *testing.T) {
	if got, want := parsePlatform("cmd: ls # and its like\n"), []string{"cmd:ls"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
