// Package known handles what a catalog's maintainers have already accepted or decided.
//
// A Baseline records existing findings, so that only new ones are reported. A Waiver allows named
// entries to break one rule. A Label records a decision about a pair. A Snapshot is the state of
// the catalog at a base commit, from which a Change says what is new. The package parses and edits
// these files, and matches them against findings.
package known

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
)

// A Waiver is an item of the setting "allow". It stops one rule from reporting the entries that it
// lists.
type Waiver struct {
	Rule finding.Rule `json:"rule"`
	// Members are names of entries, or paths of files or their folders. A finding is waived only if
	// each of its members is listed here, so it is reported again if an unlisted entry joins it.
	Members []string `json:"members"`
	Reason  string   `json:"reason"`
}

// Validate returns an error if the waiver is incomplete or names an unknown rule.
func (w Waiver) Validate() error {
	switch {
	case rules.Order(w.Rule) < 0:
		return fmt.Errorf("allow: rule must be one of %v, not %q", rules.Names(), w.Rule)
	case len(w.Members) == 0:
		return errors.New("allow: members must name the skills or features that may break the rule")
	case strings.TrimSpace(w.Reason) == "":
		return errors.New("allow: a waiver needs a reason")
	}
	return nil
}

// Covers reports whether each member of f can be matched to a different name in the waiver. A
// waiver with a single name covers a pair of members that both have that name.
func (w Waiver) Covers(f finding.Finding) bool {
	if w.Rule != f.Rule || len(f.Members) > max(2, len(w.Members)) {
		return false
	}
	names := w.Members
	if len(names) == 1 {
		names = []string{names[0], names[0]}
	}
	holder := slices.Repeat([]int{-1}, len(names))
	// seat gives the member of f with the given index one of names, and reports whether it could
	// (bipartite matching). holder[n] is the member that has names[n], or -1. It tries the free names
	// first, and then those whose holder can be given another name.
	var seat func(member int, tried []bool) bool
	seat = func(member int, tried []bool) bool {
		for _, mayMove := range []bool{false, true} {
			for n, name := range names {
				isTaken := holder[n] >= 0
				if tried[n] || isTaken != mayMove || !isCalled(f.Members[member], name) {
					continue
				}
				tried[n] = true
				if !mayMove || seat(holder[n], tried) {
					holder[n] = member
					return true
				}
			}
		}
		return false
	}
	return lists.All(lists.Range(len(f.Members)), func(member int) bool { return seat(member, make([]bool, len(names))) })
}

// Waive reports, for each finding, whether some waiver covers it, and for each waiver, whether it
// covers some finding. It decides by calling covers with an index into waivers and one into findings.
// To save time, it tries only waivers that could name one of the finding's first two members.
func Waive(waivers []Waiver, findings []finding.Finding, covers func(waiver, finding int) bool) (isWaived, isUsed []bool) {
	byClue := indexWaivers(waivers)
	isWaived, isUsed = make([]bool, len(findings)), make([]bool, len(waivers))
	for i := range findings {
		var clues []string
		for _, m := range findings[i].Members[:min(2, len(findings[i].Members))] {
			clues = append(clues, m.Name)
			for _, own := range placesOf(m) {
				clues = append(clues, path.Base(own), tail(own))
			}
		}
		for _, clue := range clues {
			for _, w := range byClue[clue] {
				if (!isWaived[i] || !isUsed[w]) && covers(w, i) {
					isWaived[i], isUsed[w] = true, true
				}
			}
		}
	}
	return isWaived, isUsed
}

// indexWaivers maps names and path endings to the indexes of the waivers that list them. Of a waiver
// with several names, it skips the one that most waivers list, since thousands may share it. The
// waiver is still found: a finding's first two members match two different names, and at least one of
// those is indexed.
func indexWaivers(waivers []Waiver) map[string][]int {
	uses, byClue := lists.Counts(lists.FlatMap(waivers, func(w Waiver) []string { return w.Members })), map[string][]int{}
	for w, waiver := range waivers {
		names := slices.SortedStableFunc(slices.Values(waiver.Members), func(a, b string) int { return uses[a] - uses[b] })
		for _, name := range names[:max(1, len(names)-1)] {
			for _, clue := range lists.Set([]string{name, tail(endOf(name)[1:])}) {
				byClue[clue] = append(byClue[clue], w)
			}
		}
	}
	return byClue
}

// tail returns the last two elements of a path, such as "deploy/SKILL.md".
func tail(name string) string {
	return name[strings.LastIndexByte(name[:max(0, strings.LastIndexByte(name, '/'))], '/')+1:]
}

// isCalled reports whether name refers to m, by name or by the end of its path. Matching the end
// makes waivers independent of the working folder.
func isCalled(m finding.Member, name string) bool {
	end := endOf(name)
	return name == m.Name || slices.ContainsFunc(placesOf(m), func(own string) bool { return strings.HasSuffix("/"+own, end) })
}

// endOf returns the ending that a path must have to match name, a path in a waiver. It starts with a
// slash, and has no "..".
func endOf(name string) string { return path.Clean("/" + name) }

// placesOf returns the paths by which a waiver may list m: its file, with or without its line, and its
// folder, and those of each of its mirrors (deliberate copies).
func placesOf(m finding.Member) []string {
	places := []string{m.Path, fmt.Sprintf("%s:%d", m.Path, m.Line), path.Dir(m.Path)}
	for _, mirror := range m.Mirrors {
		places = append(places, mirror, path.Dir(mirror))
	}
	return places
}

// WithMirrors returns a copy of findings in which each member lists its mirrors (deliberate copies),
// so that a waiver or baseline record about an entry covers those too. Findings of rules about names,
// such as same-name, are left as they are, because there the mirrors themselves are what is reported.
func WithMirrors(pools []*index.Index, findings []finding.Finding) []finding.Finding {
	mirrors := map[string][]string{}
	for _, x := range slices.Backward(pools) {
		maps.Copy(mirrors, x.MirrorPaths())
	}
	findings = slices.Clone(findings)
	for i, f := range findings {
		if rules.Named(f.Rule).IsAboutNames {
			continue
		}
		findings[i].Members = slices.Clone(f.Members)
		for j, member := range f.Members {
			findings[i].Members[j].Mirrors = mirrors[member.Path]
		}
	}
	return findings
}

// FromFolder returns findings with the paths of their members joined to working, the folder that
// they are relative to. A waiver can then list more of a path than the report shows.
func FromFolder(working string, findings []finding.Finding) []finding.Finding {
	join := func(name string) string { return path.Join(working, name) }
	return lists.Map(findings, func(f finding.Finding) finding.Finding {
		f.Members = lists.Map(f.Members, func(m finding.Member) finding.Member {
			m.Path, m.Mirrors = join(m.Path), lists.Map(m.Mirrors, join)
			return m
		})
		return f
	})
}

// WithMirrorsAsOne is like WithMirrors, but if several members of a finding are mirrors (deliberate
// copies) of each other, it keeps only the first. A waiver then needs to list only one of them.
func WithMirrorsAsOne(pools []*index.Index, findings []finding.Finding) []finding.Finding {
	findings = WithMirrors(pools, findings)
	for i, f := range findings {
		findings[i].Members = nil
		standsFor := map[string]string{} // maps a set of mirrors, by its first path, to the member kept for it
		for _, m := range f.Members {
			if m.Mirrors != nil {
				if kept, exists := standsFor[m.Mirrors[0]]; exists && kept != m.Path {
					continue
				}
				standsFor[m.Mirrors[0]] = m.Path
			}
			findings[i].Members = append(findings[i].Members, m)
		}
	}
	return findings
}

// Waivers returns a parser for the "allow" list in the settings. The parser appends each item of the
// list to *waivers.
func Waivers(waivers *[]Waiver) yamlmap.Field {
	return yamlmap.Each(func(item *yaml.Node) error {
		var waiver Waiver
		keys := yamlmap.Fields{"rule": yamlmap.Text(&waiver.Rule), "members": yamlmap.List(&waiver.Members), "reason": yamlmap.Text(&waiver.Reason)}
		err := keys.Read(item, nil)
		*waivers = append(*waivers, waiver)
		return cmp.Or(err, waiver.Validate())
	})
}
