package selftest

import (
	"context"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// Index returns the user's catalog as the gate reads it. It is read once.
func (s *Subject) Index(ctx context.Context) (*detector.Index, error) {
	return s.read.index.do(func() (*detector.Index, error) {
		return s.Gate.Index(ctx, detector.Input{Roots: s.Catalog, Labels: s.Input.Labels})
	})
}

// A site is a folder of the user's catalog where a new skill would be added.
type site struct {
	root   corpus.Root
	folder string
}

// siteOf returns a folder in the root that a file was found under.
func (s *Subject) siteOf(file corpus.File, folder string) site {
	at := slices.IndexFunc(s.Catalog, func(root corpus.Root) bool { return path.Join(root.Dir, file.Name) == file.Path })
	if at < 0 {
		return site{folder: "."}
	}
	return site{corpus.Root{Dir: s.Catalog[at].Dir, Anchor: s.Catalog[at].Anchor}, folder}
}

// with returns a root that contains only the given files, placed at the site. The user's globs
// apply to them as they would to real files.
func (s site) with(plants plant.Files) corpus.Root {
	placed := plant.Files{}
	for name, text := range plants {
		placed[path.Join(s.folder, name)] = text
	}
	s.root.FS = placed.Root().FS
	return s.root
}

// name returns a random skill name, so that it cannot already be in the catalog. The name is never
// printed. It tries many names, so that a glob fails a probe only if it matches every name.
func (s site) name(gate detector.Gate, file string) (name string, isOpen bool) {
	const tries, length = 64, 16
	platform := gate.Policy.PlatformPatterns()
	for try := range tries {
		letters := rand.Perm(26)[:4]
		spelt := make([]byte, length)
		for i := range spelt {
			spelt[i] = 'a' + byte(letters[rand.IntN(len(letters))])
		}
		name = string(spelt)
		main := path.Join(s.folder, name, file)
		isImported := s.root.Placed(corpus.Entry{Main: corpus.File{Name: main}}, gate.Policy.Options).Imported
		isIgnored := try < tries/2 && platform.Match("cmd:"+name)
		if s.root.Reaches(path.Join(s.root.Dir, main), gate.Policy.Options) && !isImported && !isIgnored {
			return name, true
		}
	}
	return name, false
}

// skillSite returns a site next to an active, locally maintained skill if there is one, in a place
// where the settings do not mark a new skill as imported.
func (s *Subject) skillSite(skills []corpus.Entry) site {
	const mostTried = 20
	skills = slices.Concat(lists.Filter(skills, isAuthored), lists.Filter(skills, isLive), skills)
	var tried []site
	for _, skill := range skills {
		at := s.siteOf(skill.Main, path.Dir(path.Dir(skill.Main.Name)))
		if len(tried) == mostTried || slices.ContainsFunc(tried, func(other site) bool { return other.root.Dir == at.root.Dir && other.folder == at.folder }) {
			continue
		}
		if _, isOpen := at.name(s.Gate, "SKILL.md"); isOpen {
			return at
		}
		tried = append(tried, at)
	}
	switch {
	case len(tried) > 0:
		return tried[0]
	case len(s.Catalog) > 0:
		return site{corpus.Root{Dir: s.Catalog[0].Dir, Anchor: s.Catalog[0].Anchor}, "."}
	default:
		return site{folder: "."}
	}
}

// A planting is the result of judging the user's catalog with known duplicates added in memory.
type planting struct {
	// the skill names of the pairs that are planted for each of these outcomes
	undeclared, declared, subsumed [2]string
	copied                         [2]string // the path of the source, if one could be copied, and the copy's name
	report                         detector.Report
}

// The planted pair shares 24 of its 25 actions, whatever the settings are. That is above 0.95, the
// highest threshold that calibrate can recommend.
const plantedActions, plantedShared = 25, 24

// plantedShell is a command with n-1 flags, spelt as real ones are.
func plantedShell(tool string, n int) string {
	return strings.ReplaceAll(plant.Shell(tool, n), " --"+tool, " --"+tool+"-option")
}

// judgeWith runs the user's own command line with the planted skills added to the catalog.
func (s *Subject) judgeWith(ctx context.Context, plants corpus.Root) (detector.Report, error) {
	input := s.Input
	input.Roots = s.Catalog
	if len(input.Candidates) > 0 {
		input.Candidates = append(slices.Clone(input.Candidates), plants)
	} else {
		input.Roots = append(slices.Clone(input.Roots), plants)
	}
	if s.Judge == nil {
		return s.Gate.Run(ctx, input)
	}
	return s.Judge(ctx, s.Gate, input)
}

// Unjudged lists the files that would make the user's own run fail.
func (s *Subject) Unjudged(ctx context.Context) ([]corpus.Problem, error) {
	p, err := s.planting(ctx)
	return lists.Filter(p.report.Problems, corpus.Problem.IsError), err
}

func (s *Subject) planting(ctx context.Context) (planting, error) {
	return s.read.planted.do(func() (p planting, err error) {
		index, err := s.Index(ctx)
		if err != nil {
			return p, err
		}
		at, plants := s.skillSite(index.Skills()), plant.Files{}
		name := func() string {
			name, _ := at.name(s.Gate, "SKILL.md")
			return name
		}
		pair := func(shared int, handsOff bool) [2]string {
			names := [2]string{name(), name()}
			for i, own := range names {
				// Add enough different prose that the shared code does not make the skills copies.
				body := plant.Words(own, 4*plantedActions) + "\n" + plantedShell(names[0], shared)
				if shared < plantedActions {
					body += plantedShell(name(), plantedActions-shared)
				}
				if handsOff && i == 0 {
					body += "\nFor the rest, use the `" + names[1] + "` skill.\n"
				}
				plants[own+"/SKILL.md"] = header(own) + "\n" + body
			}
			return names
		}
		p.undeclared = pair(plantedShared, false)
		p.declared = pair(plantedShared, true)
		p.subsumed = pair(plantedActions, true)
		if source, found := copyable(index); found {
			p.copied = [2]string{source.Body.Path, name()}
			maps.Copy(plants, plant.Copy(source, p.copied[1]))
		}
		p.report, err = s.judgeWith(ctx, at.with(plants))
		return p, err
	})
}

// seeded returns the numbers below n, in the same shuffled order on every run.
func seeded(n int) []int { return rand.New(rand.NewPCG(1, 1)).Perm(n) }

// copyable picks a skill that is long enough to be compared, and short enough to be copied within the limits.
func copyable(index *detector.Index) (corpus.Source, bool) {
	skills := index.Skills()
	for _, s := range seeded(len(skills)) {
		if index.IsCompared(s) && skills[s].Main.Aside == "" {
			skills[s].Bundle, skills[s].Others = nil, nil
			if source, _ := corpus.ReadEntry(skills[s]); len(source.FrontMatter)+len(source.Body.Text) < 1<<19 {
				return source, true
			}
		}
	}
	return corpus.Source{}, false
}

// levelIn returns the level of a rule's finding that has two members, each given by name or path, or "".
func levelIn(report detector.Report, rule detector.Rule, names [2]string) corpus.Level {
	for _, f := range report.Findings {
		lacks := func(name string) bool {
			return !slices.ContainsFunc(f.Members, func(m detector.Member) bool { return m.Name == name || m.Path == name })
		}
		if f.Rule == rule && !slices.ContainsFunc(names[:], lacks) {
			return f.Level
		}
	}
	return ""
}
