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
