package calibrate

import (
	"path"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// History is what the gate would have said of some past commits, under today's settings.
type History struct {
	Commits int     `json:"commits"`
	Blocked []Block `json:"blocked"` // the newest first
}

// A Block is an error that a commit introduced.
type Block struct {
	Commit  string        `json:"commit"`
	Subject string        `json:"subject"`
	Rule    detector.Rule `json:"rule"`
	Message string        `json:"message"`
	Members []string      `json:"members"`
	// SinceRemoved is true if the maintainers have since removed a member, and not only moved it.
	SinceRemoved bool `json:"since_removed"`
}

// Add records the errors that one commit introduced. then has the paths in the catalog just after
// that commit, and now has today's.
func (h *History) Add(commit, subject string, blocking []detector.Finding, then, now map[string]bool) {
	h.Commits++
	if len(blocking) == 0 {
		return
	}
	nameOf := func(main string) string { return path.Base(corpus.IDOf(main)) }
	arrived := map[string]bool{}
	for main := range now {
		arrived[nameOf(main)] = arrived[nameOf(main)] || !then[main]
	}
	for _, f := range blocking {
		block := Block{Commit: commit, Subject: subject, Rule: f.Rule, Message: f.Message}
		for _, member := range f.Members {
			block.Members = append(block.Members, member.Path)
			block.SinceRemoved = block.SinceRemoved || !now[member.Path] && !arrived[nameOf(member.Path)]
		}
		h.Blocked = append(h.Blocked, block)
	}
}
