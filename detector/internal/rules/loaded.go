package rules

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// The part of same-name that is about what one agent has loaded.

func (p *Pass) areAllLoaded(f finding.Finding) bool {
	return !slices.ContainsFunc(f.Entries, func(s int) bool { return p.Entries[s].Files.Installed == nil })
}

func (p *Pass) findLoadedNamesakes() (findings []finding.Finding) {
	byName := map[string][]int{}
	for s := range p.Entries {
		if installed := p.Entries[s].Files.Installed; installed != nil {
			byName[installed.Name] = append(byName[installed.Name], s)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if entries := byName[name]; len(entries) > 1 {
			findings = append(findings, p.aboutLoaded(name, entries))
		}
	}
	return findings
}

func (p *Pass) aboutLoaded(name string, entries []int) finding.Finding {
	agent, winner := p.Entries[entries[0]].Files.Installed.Agent, ""
	for _, s := range entries {
		winner = max(winner, p.Entries[s].Files.Installed.HiddenBy)
	}
	how := "identical"
	if p.differ(entries) {
		how = "different"
	}
	f := finding.Finding{
		Entries: entries, Level: corpus.Warning, Score: p.Shingles().Compare(entries[0], entries[1]).Containment(), Evidence: state(how),
		Message: fmt.Sprintf("%s named %s are installed, and are %s; ", p.Counted(entries), path.Base(name), how),
		Fix:     "Remove or disable the one that you do not use, or rename it.",
	}
	if winner == "" {
		f.Message += "none wins, so " + agent + " may pick any"
	} else {
		f.Message += fmt.Sprintf("in %s, %s wins", agent, corpus.IDOf(winner))
	}
	hasPrefix := func(s int) bool {
		return p.Entries[s].Files.Installed.Plugin != "" && !p.Entries[s].IsManual && p.Entries[s].Path != winner
	}
	if winner != "" && slices.ContainsFunc(entries, hasPrefix) {
		f.Message += ", and a plugin's is offered besides"
	}
	return f
}
