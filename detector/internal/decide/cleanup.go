package decide

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// planning gathers the advice for one arena.
type planning struct {
	*keeping
	Advice
	comparer *likelihood.Comparer
	labels   map[[2]int]rules.Decision
	inTrees  map[int]bool
	holders  map[string]bool // the files and folders that another entry lies in, or links to
	ties     []tie
}

// Cleanup returns the advice, with the surest groups first.
func (c Run) Cleanup(preferences Preferences) Advice {
	p := planning{
		keeping: newKeeping(c, preferences), comparer: c.Space.Comparer(), labels: c.labels(), inTrees: c.InTrees(), holders: map[string]bool{},
	}
	for arena, s := range index.Each(c.Arenas) {
		for _, needed := range []string{path.Dir(arena.Entries[s].ID), arena.Entries[s].Files.Target} {
			// A link into an entry's own folder is no reason to keep that.
			for ; needed != "" && needed != arena.Entries[s].ID && !p.holders[needed]; needed = path.Dir(needed) {
				p.holders[needed] = true
			}
		}
	}
	for _, f := range c.Findings {
		if rules.Named(f.Rule).IsAboutPair && !f.IsOfTrees && (f.Level != corpus.Note || f.Rule == rules.Copy || f.Rule == rules.Fork) {
			p.consider(f)
		}
	}
	slices.SortStableFunc(p.ties, func(s, t tie) int { return cmp.Compare(t.sureness, s.sureness) })
	sets := stars(p.ties)
	p.Groups = make([]Group, len(sets))
	for i, set := range sets {
		p.Groups[i] = Group{Keep: c.Entries[set[0].keep].Path, Why: p.why(set)}
	}
	parallel.For(len(sets), func(i int) { p.Groups[i].Drop = p.drops(sets[i]) })
	return p.Advice
}

// consider keeps one member of a finding in each plugin, since plugins are installed one at a time.
func (p *planning) consider(f finding.Finding) {
	entries := slices.SortedFunc(slices.Values(f.Entries), p.order)
	best, keepers := entries[0], map[string]int{p.unitOf(entries[0]): entries[0]}
	shared := Shared{Source: p.Entries[best].Path}
	for _, other := range entries[1:] {
		keep, hasKeeper := keepers[p.unitOf(other)]
		if !hasKeeper {
			keep = best
		}
		t, verdict := p.weigh(f, keep, other)
		switch {
		case verdict == unsure:
			a, b := min(keep, other), max(keep, other)
			p.Review = append(p.Review, Doubt{Left: p.Entries[a].ID, Right: p.Entries[b].ID, Rule: f.Rule, Likelihood: t.sureness})
		case verdict == decided:
		case hasKeeper && p.mayGo(other) || p.unitOf(other) == "" && p.liesIn(other, keep, exampleFolder) && p.mayGo(other):
			p.tie(t)
		default:
			if !hasKeeper {
				keepers[p.unitOf(other)] = other
			}
			shared.Others, shared.Rule = append(shared.Others, p.Entries[other].Path), t.rule
		}
	}
	if shared.Others != nil {
		p.OneSource = append(p.OneSource, shared)
	}
}

// mayGo is false for what the user keeps, for what other entries lie in or link to, and for a part of an installed plugin.
func (p *planning) mayGo(s int) bool {
	e := &p.Entries[s]
	return !p.IsKept(e.Path) && !p.holders[e.ID] && (e.Files.Installed == nil || e.Files.Plugin == "")
}

// tie also takes the mirrors of one that goes, where the keeper has a mirror beside them.
func (p *planning) tie(t tie) {
	p.ties = append(p.ties, t)
	for _, twin := range p.Grouping().Groups[p.Grouping().GroupOf[t.drop]] {
		if twin != t.drop && p.AreMirrors(twin, t.drop) && !p.AreNamesakes(twin, t.keep) && p.mayGo(twin) && p.hasKeeperFor(twin, t.keep) {
			p.ties = append(p.ties, tie{t.keep, twin, t.rule, t.sureness})
		}
	}
}

// hasKeeperFor reports whether the keeper, or a mirror of it, is installed wherever an entry is.
func (p *planning) hasKeeperFor(s, keep int) bool {
	return slices.ContainsFunc(p.Grouping().Groups[p.Grouping().GroupOf[keep]], func(mirror int) bool {
		return p.AreNamesakes(mirror, keep) && p.unitOf(mirror) == p.unitOf(s) && p.Entries[mirror].Files.Scope == p.Entries[s].Files.Scope
	})
}

type verdict int

const (
	sure    verdict = iota // one can stand for the other
	unsure                 // that is only an estimate
	decided                // both stay
)

// weigh says what a finding amounts to for two of its members.
func (p *planning) weigh(f finding.Finding, keep, drop int) (tie, verdict) {
	t, label := tie{keep, drop, f.Rule, 1}, p.labels[[2]int{min(keep, drop), max(keep, drop)}]
	// A judge's word does not outweigh an error.
	isCleared := label.Label != "" && label.Label != rules.Duplicate && (f.Level != corpus.Error || !label.ByJudge)
	areInTrees := p.inTrees[keep] && p.inTrees[drop] && p.Entries[drop].Files.Installed == nil
	isMirror := p.AreMirrors(keep, drop) && (f.Rule != rules.SameName && f.Rule != rules.Labelled || areInTrees)
	switch {
	case isCleared || isMirror || !p.Owns(keep, drop) || p.Entries[drop].Files.Target == p.Entries[keep].Path:
		return t, decided
	case f.Rule == rules.Copy || label.Label == rules.Duplicate && !label.ByJudge:
		return t, sure
	}
	pair, _ := p.comparer.Compare(keep, drop)
	t.sureness = max(pair.Likelihood, finding.Round(pair.MovedText))
	switch {
	case label.Label != rules.Duplicate && p.liesIn(drop, keep, testFolder): // A test shares text with what it tests.
		return t, unsure
	case label.Label == rules.Duplicate, f.Rule == rules.Fork, f.Rule == rules.Subsumed && f.PlainLevel == corpus.Error:
	case p.Grouping().CopyOf[keep] == p.Grouping().CopyOf[drop] || p.Entries[keep].Version == p.Entries[drop].Version:
		t.rule, t.sureness = rules.Copy, 1
	case f.Rule != rules.SameJob && p.IsFork(pair): // A pair is reported once, so a fork may stand under an earlier rule.
		t.rule = rules.Fork
	default:
		return t, unsure
	}
	return t, sure
}

func (p *planning) why(ties []tie) string {
	var reasons []string
	for _, t := range ties {
		if _, reason := p.compare(t.keep, t.drop); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return strings.Join(reasons, "; ")
}

func (p *planning) drops(ties []tie) (drops []Drop) {
	isGoing := map[string]bool{}
	for _, t := range ties {
		isGoing[p.Entries[t.drop].Path] = true
	}
	for _, t := range ties {
		e := &p.Entries[t.drop]
		files, lines := rules.OnlyIn(p.Index, t.drop, t.keep)
		drop := Drop{
			Path: e.Path, Rule: t.rule, Sureness: t.sureness, OnlyHere: append(append([]string{}, files...), lines...), OwnFiles: len(files),
			NamedBy: []string{}, ReferencedIn: []string{}, DescriptionCharacters: utf8.RuneCountInString(e.Description), spellings: e.AllNames,
		}
		if p.AreNamesakes(t.keep, t.drop) {
			// The name lives on, so only a path can break.
			drop.spellings = []string{path.Join(path.Base(path.Dir(e.ID)), e.Name)}
		} else {
			drop.NamedBy = slices.DeleteFunc(append(drop.NamedBy, p.namers(t.drop)...), func(namer string) bool { return isGoing[namer] })
		}
		drops = append(drops, drop)
	}
	return drops
}
