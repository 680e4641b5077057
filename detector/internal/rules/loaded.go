package rules

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/lists"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// This file has the part of the same-name rule that applies to what an agent has loaded.

func (p *Pass) areAllLoaded(f finding.Finding) bool {
	return lists.All(f.Entries, func(s int) bool { return p.Entries[s].Files.Installed != nil })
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

// findBuiltInNames reports each skill or command that takes the name of a skill that comes with an agent.
func (p *Pass) findBuiltInNames() (findings []finding.Finding) {
	agentsWith := map[string][]string{}
	for _, a := range agent.All() {
		for _, name := range a.BuiltIn {
			if p.Config.Agent == "" || p.Config.Agent == a.ID {
				agentsWith[name] = append(agentsWith[name], a.Name)
			}
		}
	}
	for s := range p.Entries {
		// A built-in skill that exists on disk is compared like any other skill, so it needs no
		// finding here.
		if installed := p.Entries[s].Files.Installed; installed != nil && installed.IsBuiltIn {
			delete(agentsWith, installed.Name)
		}
	}
	for s := range p.Entries {
		e := &p.Entries[s]
		name, isReported := e.Name, e.Original == s && !p.IsAside(s) && (e.Kind == corpus.Skill || e.Files.Plugin == "")
		if installed := e.Files.Installed; installed != nil {
			name, isReported = installed.Called, installed.HiddenBy == ""
		}
		if agentsWith[name] == nil || !isReported || e.Kind == "agent" {
			continue
		}
		f := finding.Finding{
			Entries: []int{s}, Score: 1, Weight: -2, Evidence: state("built-in"),
			Message: fmt.Sprintf("%s has the name of a skill that is built into %s", name, strings.Join(agentsWith[name], " and ")),
			Fix:     "Only one of the two can be called by that name. Rename yours, unless it is meant to replace the built-in one.",
		}
		if p.Config.Agent == "" {
			f.Level = corpus.Note
		}
		findings = append(findings, f)
	}
	return findings
}
