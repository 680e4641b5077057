package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/oracle"
)

// liveChecks returns the checks that run on the user's own catalog, which are also called probes.
// Most add a known duplicate to the catalog, in memory, and run the gate with the user's own
// arguments. The content of the added skills does not depend on any setting.
func liveChecks() []Check {
	return []Check{
		{ID: "live-copy", Doc: "a renamed copy of one of your skills blocks", Live: true, Run: probing(detector.Copy, probeCopy)},
		{ID: "live-subsumed", Doc: "a skill with every action of another blocks", Live: true, Run: probing(detector.Subsumed, probeSubsumed)},
		{ID: "live-hand-off", Doc: "two skills with nearly the same actions pass if one names the other", Live: true, Run: probing(detector.Undeclared, probeHandOff)},
		{ID: "live-pair", Doc: "two skills with nearly the same actions block if neither names the other", Live: true, Run: probing(detector.Undeclared, probePair)},
		{ID: authoredProbe, Doc: "enough of your skills are neither imported nor set aside for a duplicate among them to block", Live: true, Run: probeAuthored},
		{ID: "live-index", Doc: "the hand-off index agrees with a plain scan of your skills", Live: true, Run: probeIndex},
		{ID: "live-scenario", Doc: "a copy of one of your features in another folder blocks", Live: true, Run: probeScenario},
	}
}

// unlessLowered returns an error that wraps ErrSkipped if the user's settings stop rule from blocking.
// A check that expects the rule to block cannot be run then.
func unlessLowered(policy detector.Policy, rule detector.Rule) error {
	if _, readsSkills := policy.KindNamed(corpus.Skill); !readsSkills && rule != detector.ExactDuplicate {
		return fmt.Errorf("%w: kinds leaves out skills", ErrSkipped)
	}
	if level := policy.LevelOf(rule); level != corpus.Error {
		return fmt.Errorf("%w: levels sets %s to %s", ErrSkipped, rule, level)
	}
	return nil
}

func probing(rule detector.Rule, probe func(*detector.Index, planting) error) func(context.Context, *Subject) error {
	return func(ctx context.Context, subject *Subject) error {
		if err := unlessLowered(subject.Gate.Policy, rule); err != nil {
			return err
		}
		p, err := subject.planting(ctx)
		if err != nil {
			return err
		}
		index, _ := subject.Index(ctx) // The catalog was read without error when the skills were planted.
		return probe(index, p)
	}
}

func probeCopy(_ *detector.Index, p planting) error {
	if p.copied[0] == "" {
		return fmt.Errorf("%w: no skill has a body of 20 words to copy", ErrSkipped)
	}
	if levelIn(p.report, detector.Copy, p.copied) != corpus.Error || p.report.Outcome == detector.Passed {
		return fmt.Errorf("a copy of %s did not block", p.copied[0])
	}
	return nil
}

func probeSubsumed(_ *detector.Index, p planting) error {
	if levelIn(p.report, detector.Subsumed, p.subsumed) != corpus.Error {
		return errors.New("two skills with the same commands and flags did not block")
	}
	return nil
}

func probeHandOff(_ *detector.Index, p planting) error {
	if levelIn(p.report, detector.Undeclared, p.declared) != "" {
		return errors.New("the pair was reported though one names the other")
	}
	return nil
}

func probePair(index *detector.Index, p planting) error {
	policy, byDefault := index.Policy(), detector.DefaultPolicy().MinShared
	switch level := levelIn(p.report, detector.Undeclared, p.undeclared); {
	case level == "":
		return fmt.Errorf("two skills that share %d of %d actions were not reported", plantedShared, plantedActions)
	case level == corpus.Note:
		return fmt.Errorf("two skills that share %d of %d actions got only a note", plantedShared, plantedActions)
	case level == corpus.Warning && policy.Advisory:
		return fmt.Errorf("%w: under --advisory it only warns", ErrSkipped)
	case level == corpus.Warning:
		return errors.New("the pair got only a warning")
	}
	// The rule "undeclared" applies only to skills with more than min-shared actions. If a skill has
	// exactly that many, the other must share them all, and the rule "subsumed" reports the pair
	// instead. So fail if the user has raised min-shared so far that no real skill has more actions.
	if largest := index.LargestSignature(); largest > byDefault && largest <= policy.MinShared {
		return fmt.Errorf("min-shared is %d, and none of your skills has more than %d actions", policy.MinShared, largest)
	}
	return nil
}

// probeAuthored fails if at least nine in ten skills are imported from other authors, or set aside
// as test data, examples or archives. Findings about such skills never block, so the gate would
// guard almost nothing.
func probeAuthored(ctx context.Context, subject *Subject) error {
	index, err := subject.Index(ctx)
	if err := cmp.Or(err, unlessLowered(subject.Gate.Policy, detector.Copy)); err != nil {
		return err
	}
	skills := index.Skills()
	if subject.MayBeImported || len(subject.Input.Candidates) > 0 || len(skills) < 2 {
		return fmt.Errorf("%w: it is for a catalog of your own", ErrSkipped)
	}
	all := len(skills)
	if authored := lists.Count(skills, isAuthored); 10*authored <= all {
		return fmt.Errorf("%d of %d skills are imported or set aside, so no copy among them blocks", all-authored, all)
	}
	return nil
}

// probeIndex checks the gate's hand-offs (mentions of one skill by another) against a plain scan of
// the text. That scan is slow, so it reads only sampledSkills skills, and searches each for
// sampledNames names in addition to those that the gate found.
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
		// A skill most often mentions the skills next to it in path order, so search for their
		// names: a mention that the gate missed is most likely to be one of them.
		names, from := index.HandOffs(s), max(0, min(s-sampledNames/2, len(skills)-sampledNames))
		for _, other := range skills[from:min(len(skills), from+sampledNames)] {
			names = append(names, strings.ToLower(other.Name))
		}
		own, _ := corpus.ReadEntry(corpus.Entry{Main: skills[s].Main})
		names = slices.DeleteFunc(names, func(name string) bool {
			return strings.EqualFold(name, skills[s].Name) || strings.EqualFold(name, own.DeclaredName)
		})
		named, unnamed := oracle.Bounds(skills[s], names)
		for _, name := range slices.Concat(named, unnamed) {
			if isIndexed := slices.Contains(index.HandOffs(s), name); isIndexed != slices.Contains(named, name) {
				return fmt.Errorf("that %s names %s is %t by the index, and %t by the scan", skills[s].Main.Path, name, isIndexed, !isIndexed)
			}
		}
	}
	return nil
}

func probeScenario(ctx context.Context, subject *Subject) error {
	if err := unlessLowered(subject.Gate.Policy, detector.ExactDuplicate); err != nil {
		return err
	}
	listing, err := subject.Gate.List(ctx, subject.Catalog)
	if err != nil {
		return err
	}
	for _, i := range seeded(len(listing.Features)) {
		file := listing.Features[i]
		scenarios, _ := corpus.ReadFeature(file, subject.Gate.Policy.Language)
		if file.Aside != "" || !slices.ContainsFunc(scenarios, func(s corpus.Scenario) bool { return len(s.Steps) > 0 && !s.RunsNothing }) {
			continue
		}
		text, _ := file.Text() // It has just been read.
		at := subject.siteOf(file, path.Dir(path.Dir(file.Name)))
		folder, isOpen := at.name(subject.Gate, path.Base(file.Name))
		if !isOpen {
			at.folder = path.Dir(file.Name)
		}
		name := path.Join(folder, path.Base(file.Name))
		report, err := subject.Gate.Scenarios(ctx, detector.Input{
			Roots: subject.Catalog, Candidates: []corpus.Root{at.with(plant.Files{name: text})},
		})
		pair := [2]string{file.Path, path.Join(at.root.Dir, at.folder, name)}
		if err == nil && levelIn(report.Report, detector.ExactDuplicate, pair) != corpus.Error {
			err = fmt.Errorf("a copy of %s did not block", file.Path)
		}
		return err
	}
	return fmt.Errorf("%w: no live scenario has steps", ErrSkipped)
}

const authoredProbe = "live-authored"

// isLive reports whether e is in real use, and not set aside as test data, an example, an archive or
// the like.
func isLive(e corpus.Entry) bool { return e.Main.Aside == "" }

// isAuthored reports whether e is the user's own working entry: it is neither imported from another
// author nor set aside, as test data and archives are.
func isAuthored(e corpus.Entry) bool { return isLive(e) && !e.Imported }

// Index reads and indexes the user's catalog with s.Gate. Later calls return the same result.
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

// siteOf returns the site for folder, which is relative to the root (the scanned directory) in which
// file was found. If no root of the catalog has file, it returns the folder ".".
func (s *Subject) siteOf(file corpus.File, folder string) site {
	at := slices.IndexFunc(s.Catalog, func(root corpus.Root) bool { return path.Join(root.Dir, file.Name) == file.Path })
	if at < 0 {
		return site{folder: "."}
	}
	return siteIn(s.Catalog[at], folder)
}

// siteIn returns the site at a folder of root. Its root has root's names, but none of its files.
func siteIn(root corpus.Root, folder string) site {
	return site{corpus.Root{Dir: root.Dir, Name: root.Name, Anchor: root.Anchor}, folder}
}

// with returns an in-memory tree for the gate to scan, which holds only the files in plants, placed
// in the site's folder. The path patterns in the user's settings, such as exclude, apply to them as
// they would to real files there.
func (s site) with(plants plant.Files) corpus.Root {
	placed := plant.Files{}
	for name, text := range plants {
		placed[path.Join(s.folder, name)] = text
	}
	s.root.FS = placed.Root().FS
	return s.root
}

// name returns a name for the folder of a planted duplicate whose main file is called file. The name
// is random, so that it is not already in the catalog, and is never printed. A pattern in the user's
// exclude, imported or platform setting could match one name by chance and hide the duplicate, so up
// to 64 are tried. isOpen is false if all were excluded or marked as imported.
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

// skillSite chooses the folder in which to plant duplicate skills. It prefers one that already holds
// a skill of the user's own (not imported or set aside), and in which the settings would not exclude
// a new skill or mark it as imported.
func (s *Subject) skillSite(skills []corpus.Entry) site {
	const mostTried = 20
	skills = slices.Concat(lists.Filter(skills, isAuthored), lists.Filter(skills, isLive))
	sites := lists.Map(skills, func(skill corpus.Entry) site { return s.siteOf(skill.Main, path.Dir(path.Dir(skill.Main.Name))) })
	tried, _ := lists.First(lists.UniqueBy(sites, func(at site) [2]string { return [2]string{at.root.Dir, at.folder} }), mostTried)
	for _, at := range tried {
		if _, isOpen := at.name(s.Gate, "SKILL.md"); isOpen {
			return at
		}
	}
	switch {
	case len(tried) > 0:
		return tried[0]
	case len(s.Catalog) > 0:
		return siteIn(s.Catalog[0], ".")
	default:
		return site{folder: "."}
	}
}

// A planting is the result of judging the user's catalog with known duplicates added in memory.
type planting struct {
	// These are the names of three planted pairs of skills. The undeclared pair shares nearly all
	// its actions. So does the declared pair, but one of its skills mentions the other. The subsumed
	// pair shares every action.
	undeclared, declared, subsumed [2]string
	copied                         [2]string // the copied skill's path and the copy's name; empty if none was copied
	report                         detector.Report
}

// Each planted skill has 25 actions, and a pair of near duplicates shares 24 of them, whatever the
// settings are. That overlap of 0.96 is above 0.95, the highest threshold that calibrate can
// recommend.
const plantedActions, plantedShared = 25, 24

// plantedShell returns a Markdown code fence with n actions: a command whose name is the argument
// tool, and n-1 flags. The flags are named to look like real ones, as in "x --x-option1
// --x-option2".
func plantedShell(tool string, n int) string {
	return strings.ReplaceAll(plant.Shell(tool, n), " --"+tool, " --"+tool+"-option")
}

// judgeWith runs the gate with the user's own settings and input, plus plants, which holds generated
// duplicate skills. They are added to the candidates if there are any, and otherwise to the catalog.
// If s.Judge is set, it is called in place of s.Gate.Run.
func (s *Subject) judgeWith(ctx context.Context, plants corpus.Root) (detector.Report, error) {
	input := s.Input
	input.Roots = s.Catalog
	// A baseline would take a planted copy for the new name of a recorded copy that the user has
	// deleted. So its records are left out, and only the base commit's list of entries is kept.
	input.Baselines = lists.Map(input.Baselines, func(b detector.Baseline) detector.Baseline { return detector.Baseline{Earlier: b.Earlier} })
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

// Unjudged returns the error-level problems, such as an unreadable file, that the gate meets in the
// user's catalog. They would make the user's own run fail.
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

// seeded returns the numbers from 0 to n-1, in the same shuffled order on every run.
func seeded(n int) []int { return rand.New(rand.NewPCG(1, 1)).Perm(n) }

// copyable picks a skill of the user's catalog to plant a copy of, and reports whether it found one.
// The skill must not be set aside. Its body must be long enough for the copy rule, and its main file
// under 512 KiB, so that the copy stays within the gate's size limits.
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

// levelIn returns the level of the first finding of rule in report that involves both of names, each
// of which is a member's name or path. It returns "" if there is no such finding.
func levelIn(report detector.Report, rule detector.Rule, names [2]string) corpus.Level {
	f, _ := lists.Find(report.Findings, func(f detector.Finding) bool {
		return f.Rule == rule && lists.All(names[:], func(name string) bool {
			return slices.ContainsFunc(f.Members, func(m detector.Member) bool { return m.Name == name || m.Path == name })
		})
	})
	return f.Level
}
