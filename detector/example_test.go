package detector_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// Run the gate on any fs.FS.
func Example() {
	const command = "```bash\nzed publish --channel beta --sign --notes NOTES.md --arch all\n```\n"
	files := fstest.MapFS{
		"skills/publish/SKILL.md": {Data: []byte("---\ndescription: Publishes a build.\n---\n" + command)},
		"skills/ship-it/SKILL.md": {Data: []byte("---\ndescription: Gets a release out.\n---\n" + command)},
	}
	gate := detector.New(detector.DefaultPolicy())
	report, err := gate.Run(context.Background(), detector.Input{Roots: []corpus.Root{{FS: files}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding.Level, finding.Rule, finding.Message)
	}
	fmt.Println(report.Outcome)
	// Output:
	// error subsumed all 5 actions of publish are also in ship-it
	// blocked
}
