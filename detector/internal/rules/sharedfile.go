package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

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
	shared := slices.SortedFunc(maps.Values(p.SharedFiles()), func(a, b *index.SharedFile) int { return cmp.Or(a.Holders[0]-b.Holders[0], a.Position-b.Position) })
	for _, files := range lists.GroupBy(shared, func(file *index.SharedFile) string { return fmt.Sprint(file.Holders) }) {
		holders, names := files[0].Holders, lists.Map(files, func(file *index.SharedFile) string { return file.Name })
		findings = append(findings, finding.Finding{
			Entries: holders, Score: 1, Evidence: finding.Items(names...), Weight: float64(len(files) * (len(holders) - 1)),
			Message: fmt.Sprintf("%d skills bundle the same %s", len(holders), plural(len(files), "file")),
		})
	}
	return findings
}
