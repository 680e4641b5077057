package detector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/stored"
)

type (
	// IndexChanges counts the entries that Store added, changed and removed.
	IndexChanges = stored.Changes
	// An Origin records the settings and labels that a stored index was built with.
	Origin = stored.Origin
	// Kept is the copy of the settings file or labels file that is saved in a stored index.
	Kept = stored.Kept
)

// ErrRefused is wrapped by the error that Judge returns if the new skill cannot be read or exceeds
// an input limit, such as the maximum file size.
var ErrRefused = errors.New("could not be judged")

// ErrUnusableIndex is wrapped by the error for a stored index that is missing, damaged or of another version.
var ErrUnusableIndex = stored.ErrUnusable

// Judge returns the findings that newcomer, a single skill, would be part of if it were added to
// the catalog. It applies only rules that can warn or block, and compares newcomer only with the
// most similar skills. It is meant for many quick trials, so if the catalog has many copies of one
// skill, only a few of them are compared.
func (x *Index) Judge(ctx context.Context, newcomer corpus.Root) ([]Finding, error) {
	around, err := x.around(ctx, newcomer)
	if err != nil {
		return nil, err
	}
	canWarn := func(rule *Definition) bool {
		return rule.Level != corpus.Note || x.gate.Policy.LevelOf(rule.Name) != corpus.Note
	}
	findings := around.run(Selection{HasRule: canWarn})
	known.Candidates(around.read.Pools).Mark(findings)
	return lists.Filter(findings, Finding.IsChanged), nil
}

// around returns an index of newcomer and its nearest neighbours in the catalog.
func (x *Index) around(ctx context.Context, newcomer corpus.Root) (*Index, error) {
	reader := x.gate.reader(Input{}, load.Skills)
	listing, err := x.gate.Stages.Find(ctx, []corpus.Root{newcomer}, corpus.Options{})
	if err != nil || len(listing.Entries) != 1 {
		return nil, cmp.Or(err, errors.New("a newcomer is one folder with a SKILL.md"))
	}
	read, err := reader.Among(ctx, listing, x.catalog(), nearby.Quick)
	if err == nil && facts.IsRefused(read.Problems) {
		err = fmt.Errorf("%s %w: %s", read.Problems[0].Path, ErrRefused, read.Problems[0].Message)
	}
	if err != nil {
		return nil, err
	}
	return x.gate.indexOf(Input{Labels: x.input.Labels, Candidates: []corpus.Root{newcomer}}, read), nil
}

// Store writes an index of the catalog under input.Roots to file. If file already holds an index,
// Store reads only the entries that have changed since it was written.
func (g Gate) Store(ctx context.Context, file string, input Input) (IndexChanges, error) {
	reader := g.reader(input, load.Everything)
	// Store every kind of entry, so that the "kinds" setting can change without a rebuild.
	reader.Config.Options = corpus.Options{
		Exclude: g.Policy.Exclude, Kinds: slices.Concat(g.Policy.Kinds, corpus.Kinds()), FollowLinks: g.Policy.FollowLinks,
	}
	listing, err := reader.List(ctx, input.Roots, nil)
	if err != nil {
		return IndexChanges{}, err
	}
	return stored.Update(ctx, file, stored.Job{
		Roots: input.Roots, Listing: listing, Origin: input.Origin, NewReader: reader.NewKeyReader,
		Whole: g.MaxLoadedWhole, Progress: input.Progress, Waiting: input.Waiting,
	})
}

// OriginOf returns the working folder, settings and labels with which the index file was built.
func OriginOf(file string) (Origin, error) { return stored.OriginOf(file) }

// LookUp is like Run, but compares input.Candidates with the catalog in a stored index file, and
// ignores input.Roots.
func (g Gate) LookUp(ctx context.Context, file string, input Input) (Report, error) {
	input.Roots = nil
	reader := g.reader(input, load.Everything)
	newcomers, err := reader.List(ctx, nil, input.Candidates)
	if err := cmp.Or(g.Policy.Validate(), err); err != nil {
		return Report{}, err
	}
	var report Report
	err = stored.Read(file, g.Policy.Options, func(catalog nearby.Catalog) error {
		read, err := reader.Among(ctx, newcomers, catalog, nearby.Thorough(g.MaxLoadedWhole))
		if err == nil {
			read.Among = catalog.Len()
			x := g.indexOf(input, read)
			report = x.Report()
			report.Outlines = x.outlines()
		}
		return err
	})
	return report, err
}

// A Newcomer is the result for one new entry: whether it is blocked, and which existing entries are
// most similar.
type Newcomer struct {
	Agent   string `json:"agent,omitempty"` // with --installed, the agent whose entries it was compared with, such as "Claude Code"
	Path    string `json:"path"`
	Outcome string `json:"outcome"` // "blocked", "passed", or "present" if the catalog has the very same skill
	// CompetesWith has the paths of the entries that the new entry may duplicate: those that are
	// with it in an error, a warning or a lead (a note that suggests a duplicate).
	CompetesWith []string    `json:"competes_with"`
	Nearest      []Neighbour `json:"nearest"`
}

// pairs returns one pair of paths for each of n.Nearest: the new entry's, then the neighbour's.
func (n Newcomer) pairs() [][2]string {
	return lists.Map(n.Nearest, func(near Neighbour) [2]string { return [2]string{n.Path, near.Path} })
}

// A Neighbour is one of the skills nearest to a newcomer.
type Neighbour struct {
	Path       string  `json:"path"`
	Likelihood float64 `json:"likelihood"`
}

// newcomersIn returns a Newcomer for each entry of x that change adds. findings are the findings
// left in the report, and decide whether each new entry is blocked.
func newcomersIn(x rules.Pool, change known.Change, findings []Finding) []Newcomer {
	skills := lists.Filter(x.Where(change.IsNewcomer), func(s int) bool { return x.Owns(s) })
	isBlocked, loud := map[string]bool{}, map[string][][]finding.Member{}
	for _, f := range findings {
		for _, member := range f.Members {
			isBlocked[member.Path] = isBlocked[member.Path] || f.Level == corpus.Error
			if rules.SaysOverlap(f) {
				loud[member.Path] = append(loud[member.Path], f.Members)
			}
		}
	}
	newcomers := make([]Newcomer, len(skills))
	for i, pairs := range x.Space.Nearest(skills, rules.Nearest) {
		main := x.Entries[skills[i]].Path
		newcomers[i] = Newcomer{Path: main, Outcome: "passed", CompetesWith: rivalsOf(main, loud[main])}
		if x.Entries[skills[i]].IsCandidate && x.IsPresent(skills[i]) {
			newcomers[i].Outcome = "present"
		} else if isBlocked[newcomers[i].Path] {
			newcomers[i].Outcome = "blocked"
		}
		newcomers[i].Nearest = lists.Map(pairs, func(pair likelihood.Pair) Neighbour {
			return Neighbour{x.Entries[pair.Other(skills[i])].Path, pair.Likelihood}
		})
	}
	return newcomers
}

// maxRivals limits the length of Newcomer.CompetesWith, so that thousands of new copies do not each
// list all the others.
const maxRivals = 12

func rivalsOf(newcomer string, findings [][]finding.Member) []string {
	rivals := []string{}
	for _, members := range findings {
		for i := 0; i < len(members) && len(rivals) < maxRivals; i++ {
			if path := members[i].Path; path != newcomer && !slices.Contains(rivals, path) {
				rivals = append(rivals, path)
			}
		}
	}
	return rivals
}
