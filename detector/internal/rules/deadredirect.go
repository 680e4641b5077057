package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

var deadRedirectRule = Definition{
	Name:    "dead-redirect",
	Summary: "A stub says that its skill has moved, to one that is not there",
	Fix:     "Point the stub at the skill that does the job now, or delete it.",
	Level:   corpus.Warning,
	find:    (*Pass).findDeadRedirects,
}

func (p *Pass) findDeadRedirects() []finding.Finding {
	return lists.Map(lists.Where(len(p.Entries), p.IsDeadEnd), func(s int) finding.Finding {
		message := fmt.Sprintf("%s has moved to %s, and nothing here has that name", p.Entries[s].Name, p.Entries[s].MovedTo)
		return finding.Finding{Entries: []int{s}, Score: 1, Message: message}
	})
}
