package judge

import "testing"

func TestAnAnswerStartsWithItsLabel(t *testing.T) {
	for output, want := range map[string]Answer{
		"duplicate": {"duplicate", ""}, "\n**Competing**: both fit.\nReally.": {"competing", "both fit. Really."},
		`"DISTINCT" - two jobs`: {"distinct", "two jobs"},
		"":                      {}, "duplicates": {}, "duplicate-ish": {}, "duplicate/distinct": {}, "Not distinct": {},
	} {
		if got, err := parse(output); got != want || (err == nil) != (want != Answer{}) {
			t.Errorf("%q gives %+v, %v", output, got, err)
		}
	}
}
