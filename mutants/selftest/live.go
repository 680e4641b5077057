package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/oracle"
)

// A probe plants a known duplicate in the user's catalog and runs the gate with the user's own
// arguments. The planted skills have a fixed shape that does not depend on any setting.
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

// unlessLowered skips the probe of a rule that the user has decided must not block.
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
	// A pair that shares all of one's actions is subsumed, so an undeclared one needs one more.
	if largest := index.LargestSignature(); largest > byDefault && largest <= policy.MinShared {
		return fmt.Errorf("min-shared is %d, and none of your skills has more than %d actions", policy.MinShared, largest)
	}
	return nil
}

// probeAuthored is red where nine skills in ten are imported or set aside, since those never block.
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

// The reference scan is quadratic, so it runs on a sample.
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
		if file.Aside != "" || !slices.ContainsFunc(scenarios, func(s corpus.Scenario) bool { return len(s.Steps) > 0 }) {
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

// isLive reports whether an entry is not set aside.
func isLive(e corpus.Entry) bool { return e.Main.Aside == "" }

// isAuthored reports whether an entry is neither imported nor set aside.
func isAuthored(e corpus.Entry) bool { return isLive(e) && !e.Imported }
