package detector

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Report is what one run of the gate found.
type Report struct {
	// Findings is sorted by level, errors first, then in the order of Rules, and then by descending
	// Weight, which by default is the score.
	Findings []Finding        `json:"findings"`
	Coverage Coverage         `json:"coverage"`
	Problems []corpus.Problem `json:"problems"`
	Waived   int              `json:"waived"` // findings left out by Policy.Allow
	Known    int              `json:"known"`  // findings left out by the baseline
	Stale    []Record         `json:"stale"`  // records of the baseline that match nothing
	// StaleLabels are the labels that have expired, or whose entries are gone.
	StaleLabels []known.StaleLabel `json:"stale_labels,omitempty"`
	// StaleWaivers are the items of the "allow" setting that match no finding. They are listed only
	// when every rule has run on the whole catalog.
	StaleWaivers []Waiver `json:"stale_waivers,omitempty"`
	// DoneLabels counts the "duplicate" labels that are no longer needed, because one of the two
	// entries has been deleted.
	DoneLabels int `json:"done_labels,omitempty"`
	// Installed is set by --installed, and says what was compared for each agent. Coverage is then
	// the sum over all agents.
	Installed []AgentCoverage `json:"installed,omitempty"`
	// OldProblems counts the problems that were left out because the base commit had them too.
	OldProblems int `json:"old_problems,omitempty"`
	// Newcomers has a result for each new entry. It is set only if the run checks candidates
	// (--candidate) or compares with an earlier commit (--base).
	Newcomers []Newcomer `json:"newcomers,omitzero"`
	Outcome   Outcome    `json:"outcome"`
	// PostingsVisited counts the inverted-index entries that were read in the search for similar
	// pairs. Tests use it to check how the work grows with the catalog, without measuring time.
	PostingsVisited int64 `json:"-"`
	// Outlines has the names and files of the candidates and of the entries compared with them,
	// keyed by path. Only Gate.LookUp sets it, because its caller gets no Index to ask for them.
	Outlines map[string]Outline `json:"-"`
}

// Coverage counts the entries, scenarios and pairs that a run compared, and those that it left out.
type Coverage struct {
	Skills    int `json:"skills"`
	Features  int `json:"features"`
	Scenarios int `json:"scenarios"`
	// Others counts the entries that are not skills, keyed by the plural of their kind, such as
	// "commands". In JSON, each key is a field at the same level as "skills".
	Others map[string]int `json:"-"`
	action.Counts
	// SetAside counts the entries and feature files that are test data, examples, archives, build
	// output or old releases.
	SetAside int `json:"set_aside,omitempty"`
	// Unfollowed counts the skills that were not read because they are behind a symbolic link that
	// points outside the scanned folder.
	Unfollowed int `json:"unfollowed,omitempty"`
	// InOneFolder is true if all scenarios are in one folder, so that the rules that compare
	// folders have nothing to compare.
	InOneFolder bool `json:"in_one_folder,omitempty"`
	// Stored is the number of skills in the stored index, if the run used one. The other counts then
	// cover only the candidates and the skills that were loaded to compare with them.
	Stored int `json:"stored,omitempty"`
}

// IsEmpty reports whether nothing was read.
func (c Coverage) IsEmpty() bool {
	return c.Skills+c.Features == 0 && !slices.ContainsFunc(slices.Collect(maps.Values(c.Others)), func(n int) bool { return n > 0 })
}

// MarshalJSON writes each count in Others as a top-level field, such as "commands", next to "skills".
func (c Coverage) MarshalJSON() ([]byte, error) {
	type plain Coverage
	fields, err := json.Marshal(plain(c))
	if err != nil || len(c.Others) == 0 {
		return fields, err
	}
	others, err := json.Marshal(c.Others)
	return slices.Concat(fields[:len(fields)-1], []byte(","), others[1:]), err
}

// An Outcome is the overall result of a run.
type Outcome string

// The outcomes. A run that is both blocked and incomplete has the outcome Incomplete.
const (
	Passed     Outcome = "passed"
	Blocked    Outcome = "blocked"    // some finding is an error
	Incomplete Outcome = "incomplete" // nothing was read, or a file could not be judged
)

func outcomeOf(policy Policy, report Report) Outcome {
	switch {
	case report.Coverage.IsEmpty() && !policy.AllowEmpty, facts.IsRefused(report.Problems):
		return Incomplete
	case slices.ContainsFunc(report.Findings, Finding.IsError):
		return Blocked
	default:
		return Passed
	}
}

type (
	// A Finding is one case of duplication that a rule reports.
	Finding = finding.Finding
	// A Member is one entry or scenario of a finding.
	Member = finding.Member
	// Evidence is one fact that supports a finding.
	Evidence = finding.Evidence
	// A Rule is the name of a kind of finding.
	Rule = finding.Rule
	// A Definition says what a rule finds, and what to do about it.
	Definition = rules.Definition
)

// The rules that other packages ask for by name. Rules lists them all.
const (
	Copy           = rules.Copy
	Subsumed       = rules.Subsumed
	Undeclared     = rules.Undeclared
	Similar        = rules.Similar
	Fork           = rules.Fork
	SameName       = rules.SameName
	Labelled       = rules.Labelled
	ExactDuplicate = rules.ExactDuplicate
)

// Rules returns the definitions of all rules, in the order in which a report lists the findings of
// one level. If two rules report a pair at the same level, the earlier one wins.
func Rules() []*Definition { return slices.Clone(rules.All) }

// Define returns a rule's definition, which is empty if there is no such rule.
func Define(rule Rule) *Definition { return rules.Named(rule) }

// report builds the Report for findings, and computes its outcome. It leaves out the findings that
// are in a baseline or waived and, if there are candidates, those that involve none of them. It
// modifies findings. isWhole is true if every rule has run.
func (x *Index) report(findings []Finding, counts action.Counts, isWhole bool) Report {
	report := Report{
		Findings:        slices.Grow(findings[:0], 1), // It is never null in JSON.
		Coverage:        x.coverage(counts),
		Problems:        x.read.Problems,
		Stale:           []Record{},
		StaleLabels:     x.labels.Stale,
		DoneLabels:      len(x.DoneLabels()),
		PostingsVisited: x.skills.Meter.Load(),
	}
	finding.MakeIDsUnique(findings)
	change, hasCandidates := x.change(), len(x.input.Candidates) > 0
	if change != nil {
		change.Mark(findings)
	}
	isKnown, stale := x.knownOf(findings)
	isWaived, idle := x.waivedOf(findings)
	// Report unmatched baseline records and waivers only if every rule has run, and without
	// --candidate. Otherwise they may match a finding that this run did not look for.
	if isWhole && !hasCandidates {
		report.Stale = append(report.Stale, stale...)
		report.StaleWaivers = idle
	}
	for i, f := range findings {
		isUntouched := change != nil && !f.IsChanged()
		switch {
		case isUntouched && hasCandidates:
		case isKnown[i]:
			report.Known++
		case isWaived[i]:
			report.Waived++
		case isUntouched && f.Level == corpus.Error:
			// The change touches no member of f, but adding or removing some other entry alters
			// catalog-wide counts, which can turn an old pair into an error. That must not block
			// the change.
			f.Level = corpus.Warning
			f.Message += "; the change touches none of them, so it does not block"
			fallthrough
		default:
			report.Findings = append(report.Findings, f)
		}
	}
	if change != nil {
		rules.Sort(report.Findings)
		report.Newcomers = gather(x, func(pool rules.Pool) []Newcomer { return newcomersIn(pool, change, report.Findings) }, nil, 0)
	}
	for _, earlier := range x.snapshots() {
		report.Problems = earlier.NewProblems(report.Problems)
		report.OldProblems = len(x.read.Problems) - len(report.Problems)
	}
	report.Outcome = x.gate.Stages.Outcome(x.gate.Policy, report)
	return report
}

func (x *Index) coverage(counts action.Counts) Coverage {
	others := map[string]int{}
	for _, kind := range slices.Concat(corpus.Kinds(), x.gate.Policy.Kinds) {
		if kind.Name != corpus.Skill {
			others[kind.Plural] = 0
		}
	}
	for _, e := range index.Each(x.read.Pools[1:]) {
		kind, _ := x.gate.Policy.KindNamed(e.Kind)
		others[kind.Plural]++
	}
	return Coverage{
		SetAside:    len(x.skills.AsideFeatures) + lists.Count(index.Each(x.read.Pools), func(e *index.Entry) bool { return e.Role == shape.SetAside }),
		Skills:      len(x.skills.Entries),
		Others:      others,
		Stored:      x.read.Among,
		Features:    x.read.Features,
		Scenarios:   len(x.skills.Fingerprints),
		Counts:      counts,
		Unfollowed:  x.read.Unfollowed,
		InOneFolder: x.gate.Policy.Scope == scenario.CrossNode && x.skills.HasOneNode(),
	}
}

// change returns the entries and scenarios that the run is about: the candidates, or else those
// that differ from the base commit. It returns nil if the run is about the whole catalog. With
// several base commits, as during a merge, it returns only what differs from all of them.
func (x *Index) change() (change known.Change) {
	if len(x.input.Candidates) > 0 {
		return known.Candidates(x.read.Pools)
	}
	for _, earlier := range x.snapshots() {
		change = earlier.ChangeTo(x.read.Pools, x.read.Listed).CommonWith(change)
	}
	return change
}

func (x *Index) snapshots() (snapshots []*known.Snapshot) {
	for _, baseline := range x.input.Baselines {
		if baseline.Earlier != nil {
			snapshots = append(snapshots, baseline.Earlier)
		}
	}
	return snapshots
}

// knownOf reports, for each finding, whether a baseline covers it. It also returns the baseline
// records that match no finding.
func (x *Index) knownOf(findings []Finding) (isKnown []bool, stale []Record) {
	if len(x.input.Baselines) == 0 {
		return make([]bool, len(findings)), nil
	}
	parts, wholeOf := known.Parts(findings)
	parts = known.WithMirrors(x.read.Pools, parts)
	isKnown = make([]bool, len(parts))
	for _, baseline := range x.input.Baselines {
		presence := x.presence(baseline)
		isCovered, isUsed := known.Match(baseline.Records, parts, presence, func(r, f int) bool {
			return baseline.Records[r].Covers(parts[f], presence, x.gate.Policy.Levels)
		})
		for i := range parts {
			isKnown[i] = isKnown[i] || isCovered[i]
		}
		for i, record := range baseline.Records {
			// A baseline file from an earlier release may also hold notes. Almost any edit changes
			// the notes, so a recorded note that matches nothing is not reported as stale.
			if !isUsed[i] && baseline.Earlier == nil && record.Level != corpus.Note {
				stale = append(stale, record)
			}
		}
	}
	return known.FullyMatched(len(findings), wholeOf, isKnown), stale
}

// presence returns a function that says whether a file named in baseline was found by this run
// (Read), exists outside what was scanned (OutOfView), or no longer exists (Gone). An entry that has
// become a stub, which only says where it has moved, counts as gone.
func (x *Index) presence(baseline Baseline) func(path string) known.Presence {
	isStub := map[string]bool{}
	for _, e := range lists.Filter(index.Each(x.read.Pools), func(e *index.Entry) bool { return e.HasMoved }) {
		isStub[e.Path] = true
	}
	return func(path string) known.Presence {
		switch {
		case isStub[path]:
			return known.Gone
		case x.read.Listed[path]:
			return known.Read
		case baseline.Earlier == nil && x.input.Exists != nil && x.input.Exists(path):
			return known.OutOfView
		default:
			return known.Gone
		}
	}
}

// waivedOf reports, for each finding, whether a waiver covers it. It also returns the waivers that
// cover no finding.
func (x *Index) waivedOf(findings []Finding) (isWaived []bool, idle []Waiver) {
	waivers := x.gate.Policy.Allow
	if len(waivers) == 0 {
		return make([]bool, len(findings)), nil
	}
	parts, wholeOf := known.Parts(findings)
	parts = known.FromFolder(x.input.Working, known.WithMirrorsAsOne(x.read.Pools, parts))
	isWaived, isUsed := known.Waive(waivers, parts, func(w, f int) bool { return waivers[w].Covers(parts[f]) })
	for i, waiver := range waivers {
		if !isUsed[i] {
			idle = append(idle, waiver)
		}
	}
	return known.FullyMatched(len(findings), wholeOf, isWaived), idle
}
