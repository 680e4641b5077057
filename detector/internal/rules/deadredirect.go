package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

var deadRedirectRule = Definition{
	Name:    "dead-redirect",
	Summary: "A stub says that its skill has moved, to one that is not there",
	Fix:     "Point the stub at the skill that does the job now, or delete it.",
	Level:   corpus.Warning,
	find:    (*Pass).findDeadRedirects,
}

func (p *Pass) findDeadRedirects() (findings []finding.Finding) {
	for s := range p.Entries {
		if stub := &p.Entries[s]; p.IsDeadEnd(s) {
			message := fmt.Sprintf("%s has moved to %s, and nothing here has that name", stub.Name, stub.MovedTo)
			findings = append(findings, finding.Finding{Entries: []int{s}, Score: 1, Message: message})
		}
	}
	return findings
}
