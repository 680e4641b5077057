package rules

import (
	"cmp"
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// Off is the level of a rule that reports nothing.
const Off corpus.Level = "off"

// setLevel gives a finding its final level. On entry, f.Level is the level that the rule proposed,
// or empty for the rule's default, and f.PlainLevel is what the rule would have proposed without
// --advisory and --strict.
func (p *Pass) setLevel(rule *Definition, f *finding.Finding) {
	f.Level = cmp.Or(f.Level, rule.Level)
	f.PlainLevel = cmp.Or(f.PlainLevel, f.Level)
	// The setting "levels" overrides only the findings that are at the rule's default level. It
	// leaves the rule's less severe findings alone.
	asked := p.Levels[rule.Name]
	if asked != "" && asked != rule.Level && (f.Level == rule.Level || f.PlainLevel == rule.Level) {
		f.Level = asked
	}
	highest := p.highestLevel(f)
	f.Level, f.PlainLevel = atMost(f.Level, highest), atMost(f.PlainLevel, highest)
	// p.Number is 0 when only skills are compared. A finding about a command or an agent is an
	// error only if the "levels" setting says so.
	if p.Number != 0 {
		f.PlainLevel = atMost(f.PlainLevel, corpus.Warning)
		if asked == "" {
			f.Level = atMost(f.Level, corpus.Warning)
		}
	}
	f.IsLead = f.Level == corpus.Note && (f.IsLead || rule.IsEstimate) && highest != corpus.Note
	if f.Level != corpus.Note || highest == corpus.Note {
		f.Likelihood = 0
	}
}

// highestLevel returns the most severe level that f may have. It is a note if f exists only because
// of members that are set aside, such as test data, and a warning if all its other entries are
// imported.
func (p *Pass) highestLevel(f *finding.Finding) corpus.Level {
	switch {
	case p.isAside(f):
		return corpus.Note
	case f.Entries != nil && !p.AnyAuthored(p.live(f.Entries)...):
		// Apart from test data and the like, all the entries come from outside this catalog, so
		// only their authors can fix the finding.
		return corpus.Warning
	default:
		return corpus.Error
	}
}

func atMost(level, highest corpus.Level) corpus.Level {
	if level != Off && level.Compare(highest) < 0 {
		return highest
	}
	return level
}

// isAside reports whether f exists only because of members that are set aside, such as test data or
// examples. That is so if it has such a member, and the remaining members are all mirrors of one
// entry, or all scenarios in one folder.
func (p *Pass) isAside(f *finding.Finding) bool {
	if f.Entries != nil {
		return p.IsAside(f.Entries...) && !p.hasTwoOriginals(p.live(f.Entries))
	}
	live := lists.Filter(f.Members, func(m finding.Member) bool { return !m.SetAside })
	return len(live) < len(f.Members) && lists.All(live, func(m finding.Member) bool { return path.Dir(m.Path) == path.Dir(live[0].Path) })
}

// hasTwoOriginals reports whether entries includes at least two that are not mirrors (deliberate
// copies) of each other.
func (p *Pass) hasTwoOriginals(entries []int) bool {
	return slices.ContainsFunc(entries, func(s int) bool { return !p.AreMirrors(s, entries[0]) })
}

// live returns the entries that are not set aside as test data, examples or the like.
func (p *Pass) live(entries []int) []int {
	return lists.Filter(entries, func(s int) bool { return !p.IsAside(s) })
}
