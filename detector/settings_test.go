package detector_test

import (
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
