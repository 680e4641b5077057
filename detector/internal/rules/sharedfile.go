package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// SharedFile is the name of the rule.
const SharedFile finding.Rule = "shared-file"

var sharedFileRule = Definition{
	Name:    SharedFile,
	Summary: "The same files are bundled with several skills",
	Fix:     "If the skills are installed together, keep the files in one place. If each ships alone, copy them from one source in a build step.",
	Level:   corpus.Note,

	find: (*Pass).findSharedFiles,
}

func (p *Pass) findSharedFiles() (findings []finding.Finding) {
	placeOf := map[string]int{}
	for _, file := range p.SharedFiles().All {
		holders := fmt.Sprint(file.Holders)
		if _, exists := placeOf[holders]; !exists {
			placeOf[holders], findings = len(findings), append(findings, finding.Finding{Entries: file.Holders, Score: 1})
		}
		f := &findings[placeOf[holders]]
		f.Evidence = append(f.Evidence, finding.Evidence{Text: file.Name})
	}
	for i := range findings {
		f := &findings[i]
		f.Message = fmt.Sprintf("%d skills bundle the same %d files", len(f.Entries), len(f.Evidence))
		if len(f.Evidence) == 1 {
			f.Message = fmt.Sprintf("%d skills bundle the same file", len(f.Entries))
		}
		f.Weight = float64(len(f.Evidence) * (len(f.Entries) - 1))
	}
	return findings
}
