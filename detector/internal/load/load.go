// Package load finds a catalog's files, reads them in parallel, and builds indexes from them. It can
// load a whole catalog, or only some new entries together with the entries of a stored index that
// are similar to them.
package load

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Depth says which parts of a catalog to read. Commands that need less run faster.
type Depth struct {
	Skills   bool // read the text of skills, commands and agents
	HandOffs bool
	Actions  bool // read the entries' bundled files, and extract actions from their code
	Features bool
}

// Everything reads entries and feature files in full. Skills leaves out the feature files.
var (
	Everything = Depth{Skills: true, HandOffs: true, Actions: true, Features: true}
	Skills     = Depth{Skills: true, HandOffs: true, Actions: true}
)

// ignores reports whether a problem is with a kind of file that is not being read.
func (d Depth) ignores(problem corpus.Problem) bool {
	isFeature := strings.HasSuffix(strings.TrimSuffix(problem.Path, ".md"), ".feature")
	return isFeature && !d.Features || !isFeature && !d.Skills && strings.HasSuffix(problem.Path, ".md")
}

// A Reader lists and reads catalogs.
type Reader struct {
	Config   index.Config
	Need     Depth
	Memo     *facts.Memo           // caches what was extracted from each entry's files; may be nil
	Progress func(done, total int) // may be nil
}

// Loaded is the result of reading a catalog: its indexes, and the problems with its files.
type Loaded struct {
	// Pools has an index for each set of entries that are compared with each other. The first has
	// the skills and the scenarios; the others add commands or agents.
	Pools      []*index.Index
	Problems   []corpus.Problem
	Features   int
	Unfollowed int
	// Among is the number of skills in the whole catalog, if only those similar to the new entries
	// were read. Otherwise it is 0.
	Among int
	// Listed has the path of every entry and feature file that was found, including those that
	// could not be read.
	Listed map[string]bool
}

// Reaches reports whether the path name is under one of roots, the folders being scanned, and is not
// excluded by options.
func Reaches(roots []corpus.Root, name string, options corpus.Options) bool {
	return slices.ContainsFunc(roots, func(root corpus.Root) bool { return root.Reaches(name, options) })
}

// List finds the files under roots and candidates, and keeps those of the kinds that r.Need asks for.
func (r Reader) List(ctx context.Context, roots, candidates []corpus.Root) (corpus.Listing, error) {
	// List the candidates (the paths given to --candidate) first. A file is attributed to the first
	// root that contains it, so a candidate inside the catalog's folder is still recognised as one.
	listing, err := r.Config.Stages.Find(ctx, slices.Concat(candidates, roots), r.Config.Options)
	shape.MarkAside(listing, len(candidates))
	if !r.Need.Skills {
		listing.Entries = nil
	}
	if !r.Need.Features {
		listing.Features = nil
	}
	listing.Problems = slices.DeleteFunc(listing.Problems, r.Need.ignores)
	return listing, err
}

// Read lists and reads every file under roots, the catalog's folders, and under candidates, the paths
// given to --candidate. If there are candidates, only problems with their files are reported.
func (r Reader) Read(ctx context.Context, roots, candidates []corpus.Root) (Loaded, error) {
	listing, err := r.List(ctx, roots, candidates)
	if err != nil {
		return Loaded{}, err
	}
	if len(candidates) == 0 {
		return r.load(ctx, listing, nil)
	}
	listing.Problems = lists.Filter(listing.Problems, func(p corpus.Problem) bool { return Reaches(candidates, p.Path, corpus.Options{}) })
	return r.load(ctx, listing, pathsOf(listing, len(candidates)))
}

// everyRoot, as the roots argument of pathsOf, selects the files of all the scanned folders.
const everyRoot = math.MaxInt

// pathsOf returns the paths of the entries and feature files in listing whose root (the scanned
// folder that they were found in) has an index below roots. For example, if roots is 1, it returns
// those of the first folder.
func pathsOf(listing corpus.Listing, roots int) map[string]bool {
	paths := map[string]bool{}
	for _, file := range listing.Files() {
		if file.Root < roots {
			paths[file.Path] = true
		}
	}
	return paths
}

// load reads the files of listing, and builds their indexes. isCandidate has the paths of the new
// files being checked. If it is not nil, problems in reading any other file are not reported.
func (r Reader) load(ctx context.Context, listing corpus.Listing, isCandidate map[string]bool) (Loaded, error) {
	var done atomic.Int64
	proceed := func() bool {
		if r.Progress != nil {
			r.Progress(int(done.Add(1)), len(listing.Entries)+len(listing.Features))
		}
		return ctx.Err() == nil
	}
	pools, ofEntries := r.readEntries(listing.Entries, isCandidate, proceed)
	ofFeatures := r.readFeatures(pools[0], listing.Features, isCandidate, proceed)
	loaded := Loaded{
		Pools: pools, Problems: append([]corpus.Problem{}, listing.Problems...), Unfollowed: listing.Unfollowed, Listed: pathsOf(listing, everyRoot),
		Features: len(ofFeatures) - lists.Count(ofFeatures, facts.IsRefused),
	}
	problems := slices.Concat(ofEntries, ofFeatures)
	for i, file := range listing.Files() {
		if isCandidate == nil || isCandidate[file.Path] {
			loaded.Problems = append(loaded.Problems, problems[i]...)
		}
	}
	slices.SortFunc(loaded.Problems, corpus.Problem.Compare)
	return loaded, ctx.Err()
}

// readEntries reads entries, and returns an index for each pool (a set of entries that are compared
// with each other) and the problems of each entry. It calls proceed before each entry, and skips the
// entry if the result is false.
func (r Reader) readEntries(entries []corpus.Entry, isCandidate map[string]bool, proceed func() bool) ([]*index.Index, [][]corpus.Problem) {
	names := lists.Map(entries, func(e corpus.Entry) string { return e.Name })
	irregular := strings.Join(handoff.Irregular(names), "/")
	depth := facts.Depth{Actions: r.Need.Actions}
	if r.Need.HandOffs {
		depth.Names = handoff.AnyName(names)
	}
	problems := make([][]corpus.Problem, len(entries))
	pools := index.Build(r.Config, entries, isCandidate, func(words *intern.Strings) func(int) *facts.Facts {
		extractor := facts.NewExtractor(r.Config.Stages, depth, words)
		return func(i int) (read *facts.Facts) {
			if proceed() {
				read, problems[i] = r.Memo.Extract(extractor, entries[i], irregular)
			}
			return read
		}
	})
	for i, entry := range entries {
		for j, problem := range problems[i] {
			// An unreadable skill fails the run, but an unreadable command or agent only gets a warning.
			if entry.Kind != corpus.Skill && problem.IsError() {
				problems[i][j].Level = corpus.Warning
				problems[i][j].Message += "; skipped"
			}
		}
	}
	return pools, problems
}

// readFeatures reads the feature files in files, stores their scenarios in x, and returns the
// problems of each file. It calls proceed before each file, and skips the file if the result is
// false.
func (r Reader) readFeatures(x *index.Index, files []corpus.File, isCandidate map[string]bool, proceed func() bool) [][]corpus.Problem {
	fingerprints, problems := make([][]scenario.Fingerprint, len(files)), make([][]corpus.Problem, len(files))
	parallel.For(len(files), func(i int) {
		if !proceed() {
			return
		}
		scenarios, ofReading := r.Config.Stages.ReadFeature(files[i], r.Config.Language)
		fingerprints[i] = scenario.Fingerprints(scenarios)
		for j := range fingerprints[i] {
			fingerprints[i][j].IsCandidate = isCandidate[files[i].Path]
		}
		scenario.SetApart(fingerprints[i], r.Config.DistinctTags)
		problems[i] = slices.Concat(ofReading, scenario.LimitRuns(fingerprints[i]))
	})
	x.Fingerprints = slices.Concat(fingerprints...)
	x.AsideFeatures = map[string]bool{}
	for _, file := range lists.Filter(files, func(f corpus.File) bool { return f.Aside != "" }) {
		x.AsideFeatures[file.Path] = true
	}
	return problems
}

// NewKeyReader returns a reader that computes the keys (hashes of text, actions and names) by which
// similar entries are looked up. It does not look for mentions of other skills, so that an entry's
// keys do not depend on which other entries exist.
func (r Reader) NewKeyReader() *nearby.Reader {
	return nearby.NewReader(r.Config.Stages, facts.Depth{Actions: true, Names: handoff.NewNames(nil)})
}

// Among loads newcomers, the new files to check, together with only those entries of catalog that
// could be in a finding with them. That is faster than loading a whole catalog. It is used with a
// stored index, and by calibrate, which checks many generated duplicates.
func (r Reader) Among(ctx context.Context, newcomers corpus.Listing, catalog nearby.Catalog, limits nearby.Limits) (Loaded, error) {
	isCandidate, listing := pathsOf(newcomers, everyRoot), newcomers
	near, whole := nearby.Around(catalog, newcomers.Entries, r.NewKeyReader(), r.Config, limits)
	r.Config.Whole = whole
	// A new entry replaces the catalog's entry at the same path.
	old := slices.DeleteFunc(slices.Concat(near, catalog.Others()), func(e corpus.Entry) bool { return isCandidate[e.Main.Path] })
	listing.Entries = slices.Concat(newcomers.Entries, old)
	slices.SortFunc(listing.Entries, func(a, b corpus.Entry) int { return strings.Compare(a.Main.Path, b.Main.Path) })
	if whole == nil || len(newcomers.Features) > 0 {
		old := slices.DeleteFunc(slices.Clone(catalog.Features()), func(f corpus.File) bool { return isCandidate[f.Path] })
		listing.Features = slices.Concat(newcomers.Features, old)
		slices.SortFunc(listing.Features, func(a, b corpus.File) int { return strings.Compare(a.Path, b.Path) })
	}
	loaded, err := r.load(ctx, listing, isCandidate)
	if whole != nil {
		loaded.Among = catalog.Len()
	}
	return loaded, err
}
