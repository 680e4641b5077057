package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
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
	for _, files := range lists.GroupBy(p.SharedFiles().All, func(file *index.SharedFile) string { return fmt.Sprint(file.Holders) }) {
		holders, names := files[0].Holders, lists.Map(files, func(file *index.SharedFile) string { return file.Name })
		f := finding.Finding{
			Entries: holders, Score: 1, Evidence: finding.Items(names...), Weight: float64(len(files) * (len(holders) - 1)),
			Message: fmt.Sprintf("%d skills bundle the same %d files", len(holders), len(files)),
		}
		if len(files) == 1 {
			f.Message = fmt.Sprintf("%d skills bundle the same file", len(holders))
		}
		findings = append(findings, f)
	}
	return findings
}
