package selftest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/oracle"
)

// The probes assert on plants only, so nothing that is added to a catalog can turn them red.
func liveChecks() []Check {
	return []Check{
		{ID: "live-copy", Doc: "a renamed copy of one of your skills blocks", Live: true, Run: probeCopy},
		{ID: "live-hand-off", Doc: "a hand-off silences a planted pair", Live: true, Run: probePair(true)},
		{ID: "live-pair", Doc: "without the hand-off, the planted pair is reported", Live: true, Run: probePair(false)},
		{ID: "live-index", Doc: "the hand-off index agrees with a plain scan of your skills", Live: true, Run: probeIndex},
	}
}

// Index returns the user's catalog as the gate reads it. It is read once.
func (s *Subject) Index(ctx context.Context) (*detector.Index, error) {
	return s.index.do(func() (*detector.Index, error) { return s.Gate.Index(ctx, detector.Input{Roots: s.Catalog}) })
}

// maxPlantedActions is more than any real skill has, so a min-shared above it is blind.
const maxPlantedActions = 2000

// A planting is the user's catalog, judged with plants laid over it in memory.
type planting struct {
	tool   string // the plants' names and actions start with it
	source string // the path of the skill that was copied, if one could be
	report detector.Report
}

func (s *Subject) planting(ctx context.Context, declared bool) (planting, error) {
	shared := &s.planted[0]
	if declared {
		shared = &s.planted[1]
	}
	return shared.do(func() (planting, error) {
		index, err := s.Index(ctx)
		if err != nil {
			return planting{}, err
		}
		// With a name that nobody can foresee, the plants cannot be in the catalog. It is never printed.
		p := planting{tool: fmt.Sprintf("probe%016x", rand.Uint64())}
		size := min(max(40, s.Gate.Policy.MinShared+1), maxPlantedActions)
		plants := pair(p.tool, size-1, size)
		for name, text := range plants {
			plants[name] = text + plant.Words(name, 2*size) // Enough prose that the code makes them no copies.
		}
		if declared {
			plants[p.tool+"-a/SKILL.md"] += "\nFor the rest, use " + p.tool + "-b.\n"
		} else if source, found := copyable(index); found {
			p.source, plants = source.Body.Path, files(plants, plant.Copy(source, p.tool+"-c"))
		}
		root := plants.Root()
		root.Dir = p.tool
		p.report, err = s.Gate.Run(ctx, detector.Input{Roots: s.Catalog, Candidates: []corpus.Root{root}})
		return p, err
	})
}

// seeded returns the numbers below n, in the same shuffled order on every run.
func seeded(n int) []int { return rand.New(rand.NewPCG(1, 1)).Perm(n) }

// copyable picks a skill that is long enough to be compared, and short enough to be copied within the limits.
func copyable(index *detector.Index) (corpus.Skill, bool) {
	skills := index.Skills()
	for _, s := range seeded(len(skills)) {
		if index.IsCompared(s) {
			skills[s].Bundle = nil
			if source, _ := corpus.ReadSkill(skills[s]); len(source.FrontMatter)+len(source.Body.Text) < 1<<19 {
				return source, true
			}
		}
	}
	return corpus.Skill{}, false
}

func (p planting) finding(rule detector.Rule, names ...string) (detector.Finding, bool) {
	for _, f := range p.report.Findings {
		lacks := func(name string) bool {
			return !slices.ContainsFunc(f.Members, func(m detector.Member) bool { return m.Name == name || m.Path == name })
		}
		if f.Rule == rule && !slices.ContainsFunc(names, lacks) {
			return f, true
		}
	}
	return detector.Finding{}, false
}

func probeCopy(ctx context.Context, subject *Subject) error {
	p, err := subject.planting(ctx, false)
	if err != nil {
		return err
	}
	if p.source == "" {
		return fmt.Errorf("%w: no skill has a body of 20 words to copy", ErrSkipped)
	}
	if f, found := p.finding(detector.Copy, p.source, p.tool+"-c"); !found || f.Level != corpus.Error || p.report.Outcome == detector.Passed {
		return fmt.Errorf("a copy of %s did not block; look at exclude and imported", p.source)
	}
	return nil
}

func probePair(declared bool) func(context.Context, *Subject) error {
	return func(ctx context.Context, subject *Subject) error {
		p, err := subject.planting(ctx, declared)
		if err != nil {
			return err
		}
		switch _, found := p.finding(detector.Undeclared, p.tool+"-a", p.tool+"-b"); {
		case found && declared:
			return errors.New("the pair was reported though one names the other")
		case !found && !declared:
			return errors.New("two skills with the same commands and flags were not reported; look at platform, min-shared, max-spread and exclude")
		default:
			return nil
		}
	}
}

// The plain scan is quadratic, so it gets a sample.
const sampledSkills, sampledNames = 24, 64

func probeIndex(ctx context.Context, subject *Subject) error {
	index, err := subject.Index(ctx)
	if err != nil {
		return err
	}
	skills := index.Skills()
	if len(skills) < 2 {
		return fmt.Errorf("%w: it needs two skills", ErrSkipped)
	}
	order := seeded(len(skills))
	for _, s := range order[:min(len(order), sampledSkills)] {
		// Neighbours by path are the likeliest to be named, so a missed hand-off is likeliest among them.
		names, from := index.HandOffs(s), max(0, min(s-sampledNames/2, len(skills)-sampledNames))
		for _, other := range skills[from:min(len(skills), from+sampledNames)] {
			names = append(names, strings.ToLower(other.Name))
		}
		slices.Sort(names)
		if err := sameSet(index.HandOffs(s), oracle.HandOffs(skills[s], slices.Compact(names))); err != nil {
			return fmt.Errorf("hand-offs of %s: %w", skills[s].Main.Path, err)
		}
	}
	return nil
}
