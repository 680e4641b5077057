// Package load reads the files of a listing in parallel, and builds indexes from them. It can load
// a whole catalog, or only some new entries together with their neighbours from a stored index.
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
	Skills   bool // read the skills' words
	HandOffs bool
	Actions  bool // read their actions and bundled files
	Features bool
}

// The usual depths.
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
	Memo     *facts.Memo           // may be nil
	Progress func(done, total int) // may be nil
}

// Loaded is the result of reading a catalog: its indexes, and the problems with its files.
type Loaded struct {
	Pools        []*index.Index // the first has the skills and the scenarios
	Problems     []corpus.Problem
	Features     int
	Unfollowed   int
	BytesScanned int64
	// Among is set if only the candidates' neighbours were read from a larger catalog. It is the
	// number of skills in that catalog.
	Among int
	// Listed has the path of every entry and feature file that was found, including those that
	// could not be read.
	Listed map[string]bool
}

// Reaches reports whether a path is below one of some roots, and not excluded.
func Reaches(roots []corpus.Root, name string, options corpus.Options) bool {
	return slices.ContainsFunc(roots, func(root corpus.Root) bool { return root.Reaches(name, options) })
}

// List finds the files under roots and candidates, and keeps those of the kinds that r.Need asks for.
func (r Reader) List(ctx context.Context, roots, candidates []corpus.Root) (corpus.Listing, error) {
	// List the candidates first. A file is listed under the first root that has it, so a candidate
	// inside the catalog's folder is still known as one.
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

// Read lists and reads the roots and the candidates, all of them.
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

// everyRoot can be passed to pathsOf to get the paths under all roots.
const everyRoot = math.MaxInt

// pathsOf returns the paths of the entries and feature files that were found under the first roots.
func pathsOf(listing corpus.Listing, roots int) map[string]bool {
	paths := map[string]bool{}
	for _, entry := range listing.Entries {
		if entry.Main.Root < roots {
			paths[entry.Main.Path] = true
		}
	}
	for _, feature := range listing.Features {
		if feature.Root < roots {
			paths[feature.Path] = true
		}
	}
	return paths
}

// load reads the files of a listing. If there are candidates, problems in other files are not
// reported.
func (r Reader) load(ctx context.Context, listing corpus.Listing, isCandidate map[string]bool) (Loaded, error) {
	l := loading{Reader: r, ctx: ctx, isCandidate: isCandidate, total: len(listing.Entries) + len(listing.Features)}
	l.Loaded = Loaded{Problems: append([]corpus.Problem{}, listing.Problems...), Unfollowed: listing.Unfollowed, Listed: pathsOf(listing, everyRoot)}
	l.readEntries(listing.Entries)
	l.readFeatures(listing.Features)
	slices.SortFunc(l.Problems, corpus.Problem.Compare)
	return l.Loaded, ctx.Err()
}

type loading struct {
	Reader
	Loaded
	ctx         context.Context
	isCandidate map[string]bool // by path; nil if there are none
	done        atomic.Int64
	total       int
}

func (l *loading) proceed() bool {
	if l.Progress != nil {
		l.Progress(int(l.done.Add(1)), l.total)
	}
	return l.ctx.Err() == nil
}

func (l *loading) report(path string, problems []corpus.Problem) {
	if l.isCandidate == nil || l.isCandidate[path] {
		l.Problems = append(l.Problems, problems...)
	}
}

// depthFor returns what to extract from each entry. entries supplies the names to look for as
// hand-offs.
func (r Reader) depthFor(entries []corpus.Entry) facts.Depth {
	depth := facts.Depth{Actions: r.Need.Actions}
	if r.Need.HandOffs {
		depth.Names = handoff.AnyName(namesOf(entries))
	}
	return depth
}

func namesOf(entries []corpus.Entry) []string {
	return lists.Map(entries, func(e corpus.Entry) string { return e.Name })
}

// extraction returns the function that extracts the facts of one of entries, through the memo if there is one.
func (r Reader) extraction(entries []corpus.Entry) func(*facts.Extractor, corpus.Entry) (*facts.Facts, []corpus.Problem) {
	if r.Memo == nil {
		return (*facts.Extractor).Extract
	}
	irregular := strings.Join(handoff.Irregular(namesOf(entries)), "/")
	return func(e *facts.Extractor, entry corpus.Entry) (*facts.Facts, []corpus.Problem) {
		return r.Memo.Extract(e, entry, irregular)
	}
}

func (l *loading) readEntries(found []corpus.Entry) {
	problems, depth := make([][]corpus.Problem, len(found)), l.depthFor(found)
	extract := l.extraction(found)
	var scanned atomic.Int64
	l.Pools = index.Build(l.Config, len(found), func(words *intern.Strings) func(int) index.Loaded {
		extractor := facts.NewExtractor(l.Config.Stages, depth, words)
		return func(i int) index.Loaded {
			entry := index.Loaded{Files: found[i], IsCandidate: l.isCandidate[found[i].Main.Path]}
			if before := extractor.BytesScanned; l.proceed() {
				entry.Facts, problems[i] = extract(extractor, found[i])
				scanned.Add(extractor.BytesScanned - before)
			}
			return entry
		}
	})
	for i, entry := range found {
		for j := range problems[i] {
			// An unreadable skill fails the run, but an unreadable command or agent only gets a
			// warning.
			if problem := &problems[i][j]; entry.Kind != corpus.Skill && problem.Level == corpus.Error {
				problem.Level, problem.Message = corpus.Warning, problem.Message+"; skipped"
			}
		}
		l.report(entry.Main.Path, problems[i])
	}
	l.BytesScanned = scanned.Load()
}

func (l *loading) readFeatures(files []corpus.File) {
	fingerprints, problems := make([][]scenario.Fingerprint, len(files)), make([][]corpus.Problem, len(files))
	parallel.For(len(files), func(i int) {
		if !l.proceed() {
			return
		}
		var scenarios []corpus.Scenario
		scenarios, problems[i] = l.Config.Stages.ReadFeature(files[i], l.Config.Language)
		fingerprints[i] = scenario.Fingerprints(scenarios)
		for j := range fingerprints[i] {
			fingerprints[i][j].IsCandidate = l.isCandidate[files[i].Path]
		}
		scenario.SetApart(fingerprints[i], l.Config.DistinctTags)
		problems[i] = append(problems[i], scenario.LimitRuns(fingerprints[i])...)
	})
	l.Pools[0].AsideFeatures = map[string]bool{}
	for i, list := range problems {
		if files[i].Aside != "" {
			l.Pools[0].AsideFeatures[files[i].Path] = true
		}
		l.report(files[i].Path, list)
		if !facts.IsRefused(list) {
			l.Features++
		}
	}
	l.Pools[0].Fingerprints = slices.Concat(fingerprints...)
}

// NewKeyReader returns a reader that computes the look-up keys of entries. It skips hand-offs, so
// that an entry's keys do not depend on which other entries exist.
func (r Reader) NewKeyReader() *nearby.Reader {
	stages := r.Config.Stages
	stages.Mentions = func(*handoff.Names, string, []handoff.Mention) []handoff.Mention { return nil }
	return nearby.NewReader(stages, r.depthFor(nil))
}

// Among loads newcomers together with the entries of catalog that could be in a finding with them.
// It is used for look-ups in a stored index, and for the many trials of a calibration.
func (r Reader) Among(ctx context.Context, newcomers corpus.Listing, catalog nearby.Catalog, limits nearby.Limits) (Loaded, error) {
	isCandidate, listing := pathsOf(newcomers, everyRoot), newcomers
	near := nearby.Around(catalog, newcomers.Entries, r.NewKeyReader, r.Config, limits)
	r.Config.Whole = near.Whole
	// A newcomer replaces what the catalog has at its path.
	old := slices.DeleteFunc(slices.Concat(near.Skills, catalog.Others()), func(e corpus.Entry) bool { return isCandidate[e.Main.Path] })
	listing.Entries = slices.Concat(newcomers.Entries, old)
	slices.SortFunc(listing.Entries, func(a, b corpus.Entry) int { return strings.Compare(a.Main.Path, b.Main.Path) })
	if near.Whole == nil || len(newcomers.Features) > 0 {
		old := slices.DeleteFunc(slices.Clone(catalog.Features()), func(f corpus.File) bool { return isCandidate[f.Path] })
		listing.Features = slices.Concat(newcomers.Features, old)
		slices.SortFunc(listing.Features, func(a, b corpus.File) int { return strings.Compare(a.Path, b.Path) })
	}
	loaded, err := r.load(ctx, listing, isCandidate)
	if near.Whole != nil {
		loaded.Among = catalog.Len()
	}
	return loaded, err
}
