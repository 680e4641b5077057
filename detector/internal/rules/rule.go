// Package rules turns an index into findings.
//
// Each rule is a Definition, listed in All. It has a file of its own, unless it shares its logic with
// another. Its find function returns draft findings, and does not know about other rules.
//
// Pass.Run then completes the drafts, sets their levels (level.go), removes those that labels or the
// catalog's layout explain, and keeps one finding for each pair of entries (settle.go).
package rules

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Definition describes a rule, and holds its implementation.
type Definition struct {
	Name    finding.Rule
	Summary string
	Fix     string
	Level   corpus.Level // the default level of its most severe findings
	// IsAboutContent is true if the rule can report several findings about the same files, such as
	// two different shared passages. Finding.Content then becomes part of each finding's ID.
	IsAboutContent bool
	// IsAboutPair is true if the rule says that entries overlap as a whole, and not only that they
	// share a passage or a file. Of all such findings about one pair, only the most severe is kept.
	IsAboutPair bool

	// IsAboutNames is true if the rule applies even to mirrors (deliberate copies) and pointers
	// (short entries that only refer to another), which other rules skip.
	IsAboutNames bool
	// IsEstimate is true if the rule only estimates overlap. Its notes are then marked as leads:
	// possible duplicates that someone should read.
	IsEstimate bool
	// find returns the rule's draft findings, which Pass.Run then completes and filters. It must not
	// modify the Pass.
	find func(*Pass) []finding.Finding
	// detail, if set, adds evidence to the findings that are kept. Use it for evidence that is
	// expensive to compute.
	detail func(*Pass, []finding.Finding)
}

// All lists the rules. Help, the documentation and SARIF output are generated from it. A pair of
// entries is reported only under its most severe finding, and on a tie the rule listed first wins.
var All = []*Definition{
	&labelledRule,
	&copyRule,
	&subsumedRule,
	&undeclaredRule,
	&sameNameRule,
	&forkRule,
	&sameTriggerRule,
	&sameJobRule,
	&deadRedirectRule,
	&familyRule,
	&sharedFileRule,
	&passageRule,
	&sharedTriggerRule,
	&similarRule,
	&exactDuplicateRule,
	&coveredRule,
	&outlineRule,
	&repeatedStepsRule,
	&sameStepsRule,
	&titleOverlapRule,
}

// Names returns the names of the rules, in the order of All.
func Names() []finding.Rule {
	return lists.Map(All, func(rule *Definition) finding.Rule { return rule.Name })
}

// SaysOverlap reports whether f says that its entries overlap as a whole. Its rule must have
// IsAboutPair set, and f must be an error, a warning, or a note that is marked as a lead.
func SaysOverlap(f finding.Finding) bool {
	return Named(f.Rule).IsAboutPair && (f.Level != corpus.Note || f.IsLead)
}

// Order returns the position of a rule in All, or -1 if there is no such rule.
func Order(name finding.Rule) int {
	return slices.IndexFunc(All, func(rule *Definition) bool { return rule.Name == name })
}

// Named returns the rule called name, or an empty definition if there is none.
func Named(name finding.Rule) *Definition {
	if i := Order(name); i >= 0 {
		return All[i]
	}
	return &Definition{}
}

// CheckLevel returns an error if rule or level is unknown.
func CheckLevel(rule finding.Rule, level corpus.Level) error {
	if Order(rule) < 0 {
		return fmt.Errorf("levels: rule must be one of %v, not %q", Names(), rule)
	}
	if !slices.Contains([]corpus.Level{Off, corpus.Note, corpus.Warning, corpus.Error}, level) {
		return fmt.Errorf("levels: %s must be off, note, warning or error, not %q", rule, level)
	}
	return nil
}

// Tolerance holds the user's settings that decide how severe a finding is.
type Tolerance struct {
	// MaxOverlap applies to two skills of which neither names the other. They are an error if they
	// share more than this fraction of the actions of the one that has fewer.
	MaxOverlap float64
	// MinLikelihood is the lowest likelihood at which the same-job rule reports a pair.
	MinLikelihood float64
	// Levels overrides the default level of a rule. Off turns the rule off.
	Levels map[finding.Rule]corpus.Level
	// Advisory turns the errors of the rule "undeclared" into warnings. That rule reports two skills
	// that share many actions, when neither names the other.
	Advisory bool
	// Strict makes every pair that "undeclared" finds an error, whatever MaxOverlap and Advisory are,
	// unless both skills were imported from elsewhere. It also makes errors of the doubtful pairs
	// that the rule "subsumed" would report as notes.
	Strict bool
}

// LevelOf returns the level of a rule's most severe findings.
func (t Tolerance) LevelOf(rule finding.Rule) corpus.Level {
	return cmp.Or(t.Levels[rule], Named(rule).Level)
}

// Settings configures a Pass, which is one run of all the rules over a set of entries.
type Settings struct {
	Tolerance
	// Verdict decides whether a pair's shared actions make a finding. It is the function Judge,
	// unless a mutant (a deliberate bug that the self-test must catch) has wrapped it.
	Verdict     func(Tolerance, index.Pair) Verdict
	MostSimilar int // how many of each skill's nearest neighbours the similar rule reports
}

// A Pool is a set of entries that are compared with each other, with the labels about them.
type Pool struct {
	*index.Index
	Space     *likelihood.Space
	Decisions []Decision
}

// A Pass is one run of the rules over a pool. Every rule's find function receives it.
type Pass struct {
	Pool
	Settings

	distinct map[pairKey]bool // pairs labelled distinct; true if a person wrote the label
	// sketches[s] returns a similarity hash of the body of entry s. It is computed only once, since
	// one entry may be in thousands of findings.
	sketches       []func() string
	comparer       func() *likelihood.Comparer
	verdicts       func() []judgedPair
	copyPairs      func() [][]entryPair
	featureDigests func() map[string]uint64
}

// NewPass prepares to run the rules over the entries of x. Call Run on the result only once.
func NewPass(x Pool, settings Settings) *Pass {
	p := &Pass{Pool: x, Settings: settings, distinct: map[pairKey]bool{}}
	p.sketches = lists.Map(lists.Range(len(x.Entries)), func(s int) func() string {
		return sync.OnceValue(func() string { return finding.Sketch(x.Words.Strings(x.Texts[s].Body)) })
	})
	p.comparer = sync.OnceValue(x.Space.Comparer)
	p.verdicts = sync.OnceValue(p.judgeActions)
	p.copyPairs = sync.OnceValue(p.pairCopies)
	p.featureDigests = sync.OnceValue(p.digestFeatures)
	for _, d := range x.Decisions {
		if key := p.decidedAs(d.A, d.B); d.Label == Distinct {
			p.distinct[key] = p.distinct[key] || !d.ByJudge
		}
	}
	return p
}

// member returns entry s as a member of a finding, located at the start of its body.
func (p *Pass) member(s int) finding.Member {
	skill, x := &p.Entries[s], p.Index
	member := finding.Member{
		Kind: skill.Kind, Name: skill.FolderName, Path: skill.Path, Line: x.Texts[s].Line(0), Imported: skill.IsImported, SetAside: x.IsAside(s),
		Sketch: p.sketches[s],
	}
	if installed := skill.Files.Installed; installed != nil {
		member.Called = installed.Called
	}
	return member
}

func (p *Pass) members(skills ...int) []finding.Member { return lists.Map(skills, p.member) }

const quotedWords = 12

// quote returns a few words of the body of entry s from position start, in the normalised form in
// which they were compared.
func (p *Pass) quote(s, start int) string {
	body := p.Texts[s].Body[start:]
	return `"` + prose.Spell(p.Words.Strings(body[:min(len(body), quotedWords)])) + ` …"`
}

// plural returns noun alone if n is 1, and otherwise the count and the plural, such as "3 files".
func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// named returns "a and b" for two entries, for use in a message. For more than two it returns a
// count, such as "3 skills".
func (p *Pass) named(entries ...int) string {
	if len(entries) > 2 {
		return p.Counted(entries)
	}
	left, right := p.DisplayNames(entries[0], entries[1])
	return left + " and " + right
}

// Run applies the rules for which isChosen returns true, or all rules if isChosen is nil. It
// returns their findings sorted by rule, and then by descending Weight. The default check, explain
// and look-ups of new skills all get their findings from here.
func (p *Pass) Run(isChosen func(*Definition) bool) []finding.Finding {
	found := make([][]finding.Finding, len(All))
	for i, rule := range All {
		if isChosen == nil || isChosen(rule) {
			drafts := rule.find(p)
			parallel.For(len(drafts), func(j int) { drafts[j] = p.finish(rule, drafts[j]) })
			found[i] = slices.DeleteFunc(drafts, func(f finding.Finding) bool {
				return f.Level == Off || !p.Owns(f.Entries...) || p.isDecided(f) || p.isAlikeByDesign(rule, f)
			})
		}
	}
	p.settle(found)
	for i, rule := range All {
		found[i] = slices.DeleteFunc(found[i], func(f finding.Finding) bool { return f.Level == Off })
		if rule.detail != nil && len(found[i]) > 0 {
			rule.detail(p, found[i])
		}
		p.addLikelihoods(found[i])
		slices.SortStableFunc(found[i], func(a, b finding.Finding) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	return slices.Concat(found...)
}

// Sort sorts findings by level, errors first, and then by their rule's position in All. The sort is
// stable.
func Sort(findings []finding.Finding) {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		if a.Level == b.Level && a.Rule == b.Rule {
			return 0
		}
		return cmp.Or(a.Level.Compare(b.Level), Order(a.Rule)-Order(b.Rule))
	})
}

// finish completes a rule's draft finding. It fills in the members, the level, the ID and the rule's
// default advice.
func (p *Pass) finish(rule *Definition, f finding.Finding) finding.Finding {
	f.Rule, f.Pool = rule.Name, p.Number
	f.Fix = cmp.Or(f.Fix, rule.Fix)
	f.Weight = cmp.Or(f.Weight, f.Score)
	f.Score = finding.Round(f.Score)
	if f.Members == nil {
		f.Members = p.members(f.Entries...)
	}
	f.Members = append(f.Members, p.members(f.Copies...)...)
	for i, member := range f.Members {
		f.Members[i].SetAside = member.SetAside || p.AsideFeatures[member.Path]
	}
	p.setLevel(rule, &f)
	if len(f.Entries) == 2 && f.Entries[0] != f.Entries[1] {
		for i, s := range f.Entries {
			f.Members[i].Description = p.Entries[s].Description
		}
		f.HandOff = string(p.HandOffPlace(f.Entries[0], f.Entries[1]))
	}
	if f.Between == nil && len(f.Members) > 2 {
		f.Between = slices.Clone(f.Members[:2])
	}
	if f.Evidence == nil {
		f.Evidence = []finding.Evidence{}
	}
	if rule.IsAboutContent {
		f.Identity = f.Content
	}
	f.ID = finding.ID(rule.Name, f.Identity, finding.PathsOf(f.Members))
	return f
}

// isAlikeByDesign reports whether the entries of f are meant to be alike, so that f should be
// dropped. That is so for a symbolic link and its target. Unless rule.IsAboutNames is set, it is
// also so for mirrors of one entry, for entries that are all pointers (short entries that only
// refer to another), and for a pointer and the entry that it calls.
func (p *Pass) isAlikeByDesign(rule *Definition, f finding.Finding) bool {
	if len(f.Entries) < 2 || f.Entries[0] == f.Entries[1] {
		return false
	}
	a, b, isPair := f.Entries[0], f.Entries[1], len(f.Entries) == 2
	if isPair && (p.Entries[a].Files.Target == p.Entries[b].Path || p.Entries[b].Files.Target == p.Entries[a].Path) {
		return true
	}
	if rule.IsAboutNames {
		return false
	}
	calls := func(from, to int) bool {
		return p.Entries[from].IsPointer && (p.Names(from, to) || p.Entries[from].Callee == p.Entries[to].Name)
	}
	areAllPointers := lists.All(f.Entries, func(s int) bool { return p.Entries[s].IsPointer })
	return !p.hasTwoOriginals(f.Entries) || areAllPointers || isPair && (calls(a, b) || calls(b, a))
}

// addLikelihoods sets the Likelihood of each lead (a note about a possible duplicate) that lacks
// one, so that leads from all rules can be ranked together.
func (p *Pass) addLikelihoods(findings []finding.Finding) {
	for i := range findings {
		if f := &findings[i]; f.IsLead && f.Likelihood == 0 && len(f.Entries) > 1 {
			pair, _ := p.comparer().Compare(f.Entries[0], f.Entries[1])
			f.Likelihood = pair.Likelihood
		}
	}
}
