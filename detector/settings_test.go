package detector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/detector"
)

func TestSettingAValueKeepsTheFilesLineEnds(t *testing.T) {
	for before, want := range map[string]string{
		"# ours\r\nmin-shared: 9\r\n": "# ours\r\nmin-shared: 9\r\nmax-overlap: 0.8\r\n",
		"max-overlap: 0.5 # tuned\n":  "max-overlap: 0.8 # tuned\n",
	} {
		expect(t, want, string(must(detector.WithMaxOverlap("f", []byte(before), 0.8))))
	}
}

func TestSettingsMayUseAliasesAndLeaveAValueOut(t *testing.T) {
	policy := must(detector.ParseSettings("f", []byte("exclude: &old [old]\nimported: *old\nlevels:\n")))
	expect(t, []string{"old"}, policy.Imported)
}

func TestASettingOutOfRangeIsNamed(t *testing.T) {
	for text, want := range map[string]string{"min-shared: many": "whole number", "min-likelihood: 0": "above 0", "min-likelihood: x": "a number"} {
		if _, err := detector.ParseSettings("f", []byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
