package decide

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A reason is one ground for keeping an entry rather than another. The entry with the higher score wins.
type reason struct {
	text  string
	score func(p *planner, entry, other int) int
}

// reasons are in the order in which they count. More of them do not help:
// eighteen agreed with maintainers' own choice in 7 of 14 cases.
var reasons = []reason{
	{"--keep names it", func(p *planner, entry, _ int) int { return oneIf(p.isKept(p.Entries[entry].Path)) }},
	{"it is a source, and the other is not", func(p *planner, entry, _ int) int { return oneIf(p.isSource(entry)) }},
	{"it has everything that the other has, and more", func(p *planner, entry, other int) int { return oneIf(p.contains(entry, other)) }},
	{"more entries name it", func(p *planner, entry, _ int) int { return len(p.namers(entry)) }},
}

// EitherCanGo is the reason given for a keeper that is no better than the entry dropped for it.
const EitherCanGo = "nothing tells them apart, so either can go"

// choose returns the entry of a pair to keep, the other one, and the reason. If no reason decides, it keeps a.
func (p *planner) choose(a, b int) (keep, drop int, why string) {
	for _, r := range reasons {
		switch cmp.Compare(r.score(p, a, b), r.score(p, b, a)) {
		case 1:
			return a, b, r.text
		case -1:
			return b, a, r.text
		}
	}
	return a, b, EitherCanGo
}

// bestFirst orders entries so that a keeper comes before the entries that can go for it.
// Size stands in for containment, which is no total order.
func (p *planner) bestFirst(a, b int) int {
	rank := func(s int) []int {
		e := &p.Entries[s]
		return []int{oneIf(p.isKept(e.Path)), oneIf(p.isSource(s)), len(p.lines(s)) + len(e.Bundle), len(p.namers(s)), -s}
	}
	return slices.Compare(rank(b), rank(a))
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// sampleFolder matches the folders that hold test data, examples, archives and build output.
var sampleFolder = regexp.MustCompile(`(?i)/(examples?|samples?|tests?|fixtures|testdata|_?archived?|dist)/`)

// isSample reports whether an entry lies in such a folder. Below skills/, those names are only categories.
func (p *planner) isSample(s int) bool {
	above, _, _ := strings.Cut("/"+path.Dir(p.Entries[s].ID)+"/", "/skills/")
	return p.Entries[s].Files.Installed == nil && sampleFolder.MatchString(above+"/")
}

// isSource reports whether an entry is maintained where it lies.
func (p *planner) isSource(s int) bool {
	e := &p.Entries[s]
	return !e.Imported && !e.IsStub && e.Files.Target == "" && !p.isSample(s)
}

// scopeOf returns the plugin, agent's home or skills/ folder that an entry is installed with, or "".
func (p *planner) scopeOf(s int) string {
	e := &p.Entries[s]
	if at := strings.LastIndex("/"+e.ID, "/skills/"); at >= 0 && e.Files.Scope == "" {
		return e.ID[:at] + "skills"
	}
	return e.Files.Scope
}

// namers lists the main files of the other entries that name an entry.
func (p *planner) namers(s int) []string {
	var namers []string
	for _, name := range p.Entries[s].AllNames {
		for _, namer := range p.namersOf[strings.ToLower(name)] {
			if namer != p.Entries[s].Path {
				namers = append(namers, namer)
			}
		}
	}
	slices.Sort(namers)
	return slices.Compact(namers)
}
