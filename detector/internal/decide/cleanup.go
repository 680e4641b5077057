package decide

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Group is a skill to keep, and those that it makes redundant. Each is close to the keeper itself.
type Group struct {
	Keep string `json:"keep"`
	Why  string `json:"why"`
	Drop []Drop `json:"drop"`
}

// A Drop is a skill that could go.
type Drop struct {
	Path     string       `json:"path"`
	Rule     finding.Rule `json:"rule"`     // that ties it to the keeper
	Sureness float64      `json:"sureness"` // 1 for a copy or a person's label, and else the likelihood, or the share of its text that has moved
	OnlyHere []string     `json:"only_here"`
	NamedBy  []string     `json:"named_by"`
	// DescriptionCharacters is what agents would stop loading.
	DescriptionCharacters int `json:"description_characters"`
}

// A tie joins two skills that do one job.
type tie struct {
	keep, drop int
	rule       finding.Rule
	sureness   float64
}

const maxOnlyHere = 40

// Cleanup returns the groups, the surest first. added gives the time of a SKILL.md's first commit, or 0.
func (c Run) Cleanup(added func(path string) int64) []Group {
	k := keeping{Run: c, added: added, namers: c.namers()}
	ties := k.ties()
	slices.SortStableFunc(ties, func(s, t tie) int { return cmp.Compare(t.sureness, s.sureness) })
	sets := stars(ties)
	groups := make([]Group, len(sets))
	parallel.For(len(sets), func(i int) { groups[i] = k.group(sets[i]) })
	return groups
}

// ties points each from the skill that is better kept.
func (k keeping) ties() (ties []tie) {
	comparer, labels := k.Space.Comparer(), k.labels()
	for _, f := range k.Findings {
		if !rules.Named(f.Rule).IsAboutPair || f.Rule == rules.Similar || f.Rule == rules.SameName && f.Level == corpus.Note {
			continue
		}
		keep := slices.MinFunc(f.Entries, func(a, b int) int {
			order, _ := k.compare(a, b)
			return order
		})
		for _, drop := range f.Entries {
			label := labels[[2]int{min(keep, drop), max(keep, drop)}]
			if drop == keep || !k.Owns(keep, drop) || label != "" && label != rules.Duplicate && (f.Level != corpus.Error || !k.isByJudge(keep, drop)) {
				continue
			}
			t := tie{keep, drop, f.Rule, 1}
			if f.Rule != rules.Copy && (f.Rule != rules.Labelled || k.isByJudge(keep, drop)) {
				pair, _ := comparer.Compare(keep, drop)
				t.sureness = max(pair.Likelihood, finding.Round(pair.MovedText))
				// A pair is reported once, so a fork may stand under an earlier rule.
				if f.Rule != rules.Labelled && f.Rule != rules.Fork && f.Rule != rules.SameJob && !k.IsOneJob(pair) {
					continue
				}
			}
			ties = append(ties, t)
			// The mirrors of one that goes must go with it.
			for _, twin := range k.Grouping().Copies[k.Grouping().CopyOf[drop]] {
				if twin != drop && k.AreMirrors(twin, drop) && !k.AreTwins(twin, keep) {
					ties = append(ties, tie{keep, twin, t.rule, t.sureness})
				}
			}
		}
	}
	return ties
}

func (c Run) isByJudge(a, b int) bool {
	return slices.ContainsFunc(c.Decisions, func(d rules.Decision) bool {
		return d.ByJudge && min(d.A, d.B) == min(a, b) && max(d.A, d.B) == max(a, b)
	})
}

// stars takes ties in order, and groups them so that nothing chains: no keeper is dropped, and none is dropped twice.
func stars(ties []tie) [][]tie {
	between := map[[2]int]tie{}
	for _, t := range ties {
		between[[2]int{t.keep, t.drop}] = t
	}
	kept, isDropped := map[int][]tie{}, map[int]bool{}
	for _, t := range ties {
		if isDropped[t.keep] || isDropped[t.drop] {
			continue
		}
		// A keeper gives way to a better one only if that can stand for all its drops too.
		inherited := []tie{t}
		for _, old := range kept[t.drop] {
			if direct, exists := between[[2]int{t.keep, old.drop}]; exists {
				inherited = append(inherited, direct)
			}
		}
		if len(inherited) == 1+len(kept[t.drop]) {
			kept[t.keep], isDropped[t.drop] = append(kept[t.keep], inherited...), true
			delete(kept, t.drop)
		}
	}
	sets := slices.Collect(maps.Values(kept))
	for _, set := range sets {
		slices.SortFunc(set, func(s, t tie) int { return cmp.Or(cmp.Compare(t.sureness, s.sureness), s.drop-t.drop) })
	}
	slices.SortFunc(sets, func(s, t []tie) int { return cmp.Or(cmp.Compare(t[0].sureness, s[0].sureness), s[0].keep-t[0].keep) })
	return sets
}

func (k keeping) group(ties []tie) Group {
	group, isGoing := Group{Keep: k.Entries[ties[0].keep].Path}, map[int]bool{}
	var reasons []string
	for _, t := range ties {
		isGoing[t.drop] = true
		if _, reason := k.compare(t.keep, t.drop); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	group.Why = strings.Join(reasons, "; ")
	for _, t := range ties {
		skill := &k.Entries[t.drop]
		drop := Drop{skill.Path, t.rule, t.sureness, cutList(rules.OnlyIn(k.Index, t.drop, t.keep), maxOnlyHere), []string{}, utf8.RuneCountInString(skill.Description)}
		for _, namer := range k.namers(t.drop) {
			if !isGoing[namer] {
				drop.NamedBy = append(drop.NamedBy, k.Entries[namer].Path)
			}
		}
		group.Drop = append(group.Drop, drop)
	}
	return group
}
