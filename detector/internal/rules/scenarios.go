package rules

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// This file has the helpers for the rules about equal scenarios.

func (p *Pass) scenarioFindings(kind scenario.Kind) (findings []finding.Finding) {
	conventional := p.conventionalTitles()
	hasOwnTitle := func(s scenario.Fingerprint) bool { return !conventional[s.Source] }
	for _, group := range p.ScenarioGroups() {
		// If a suite uses one title by convention, its scenarios test their Backgrounds, and equal
		// steps are expected.
		if group.Kind != kind || kind == scenario.SameSteps && !slices.ContainsFunc(group.Members, hasOwnTitle) {
			continue
		}
		first := group.Members[0]
		f := finding.Finding{
			Score: 1, Members: scenarioMembers(group.Members...), Evidence: finding.Items("title: " + first.Title),
			Message: fmt.Sprintf("%d scenarios have %s", len(group.Members), ScenarioDetail(kind, first)),
			Content: ScenarioContent(group), FormerContents: formerContents(group), Weight: float64(len(group.Members) * first.Length),
			SameFiles: p.sameFiles(group.Members...),
		}
		switch kind {
		case scenario.ExactDuplicate:
			f.Evidence, f.Fix = stepsOf(first), tagAdvice(f.Members)
		case scenario.SameSteps:
			other := max(0, slices.IndexFunc(group.Members, func(s scenario.Fingerprint) bool { return s.Background != first.Background }))
			f.Evidence = append(stepsOf(first), backgroundLines(first, group.Members[other])...)
			f.Between = []finding.Member{f.Members[0], f.Members[other]}
		case scenario.TitleOverlap:
		}
		if kind != scenario.ExactDuplicate && len(group.Members) >= minConvention {
			f.Message += ", by the suite's convention"
			f.Fix = "A convention needs no change."
		}
		findings = append(findings, f)
	}
	return findings
}

// minConvention is the number of scenarios with one title from which the title counts as a
// convention, and not as an accident.
const minConvention = 25

func (p *Pass) conventionalTitles() map[*corpus.Scenario]bool {
	conventional := map[*corpus.Scenario]bool{}
	for _, group := range p.ScenarioGroups() {
		if group.Kind == scenario.TitleOverlap && len(group.Members) >= minConvention {
			for _, member := range group.Members {
				conventional[member.Source] = true
			}
		}
	}
	return conventional
}

func scenarioMembers(fingerprints ...scenario.Fingerprint) []finding.Member {
	members := make([]finding.Member, len(fingerprints))
	for i, s := range fingerprints {
		members[i] = finding.Member{
			Kind: "scenario", Name: s.Title, Path: s.Path, Line: s.Line, Tags: s.Tags(), IsScenario: true, ScenarioLine: s.Line,
		}
		if s.Source != nil {
			members[i].Spans = s.Source.Spans
		}
	}
	return members
}

// tagAdvice returns advice for duplicates whose tags differ, or "" if the tags are the same.
// Deleting such a scenario would remove it from the test runs that select its tags.
func tagAdvice(members []finding.Member) string {
	sorted := func(m finding.Member) []string { return slices.Sorted(slices.Values(m.Tags)) }
	if !slices.ContainsFunc(members, func(m finding.Member) bool { return !slices.Equal(sorted(m), sorted(members[0])) }) {
		return ""
	}
	return "Where the tags differ, merge them onto one scenario before you delete the others. If a tag changes how it runs, list it under distinct-tags."
}

// stepsOf lists a scenario's steps, without their tables and doc strings.
func stepsOf(s scenario.Fingerprint) (steps []finding.Evidence) {
	if s.Source != nil {
		for _, step := range s.Source.Steps {
			steps = append(steps, finding.Evidence{Text: step.Keyword + step.Text})
		}
	}
	return steps
}

// backgroundLines shows the Backgrounds of two scenarios, starting at the first step in which they
// differ.
func backgroundLines(pair ...scenario.Fingerprint) []finding.Evidence {
	if pair[0].Source == nil || pair[1].Source == nil {
		return nil
	}
	steps := [2][]corpus.Step{slices.Concat(pair[0].Source.Backgrounds[:]...), slices.Concat(pair[1].Source.Backgrounds[:]...)}
	same := 0
	for same < min(len(steps[0]), len(steps[1])) && reflect.DeepEqual(unplaced(steps[0][same]), unplaced(steps[1][same])) {
		same++
	}
	var sides [2]string
	for i := range pair {
		var texts []string
		for _, step := range steps[i][same:] {
			texts = append(texts, step.Keyword+step.Text)
		}
		sides[i] = cmp.Or(Cut(strings.Join(texts, " / "), maxQuotedRunes), "nothing")
	}
	return []finding.Evidence{finding.Linef("where the Backgrounds start to differ, one has: %s; the other: %s", sides[0], sides[1])}
}

func unplaced(step corpus.Step) corpus.Step {
	step.Line, step.EndLine = 0, 0
	return step
}

func formerContents(group scenario.Group) func() []string {
	return sync.OnceValue(func() (contents []string) {
		for _, key := range group.FormerKeys() {
			contents = append(contents, contentOf(key))
		}
		return contents
	})
}

// sameFiles returns a digest of the scenarios' paths if each is in a different file, and all those
// files have the same scenarios. Otherwise it returns "".
func (p *Pass) sameFiles(fingerprints ...scenario.Fingerprint) string {
	paths := make([]string, len(fingerprints))
	for i, s := range fingerprints {
		if p.featureDigests()[s.Path] != p.featureDigests()[fingerprints[0].Path] || i > 0 && s.Path == paths[i-1] {
			return ""
		}
		paths[i] = s.Path
	}
	slices.Sort(paths)
	return finding.Digest(paths...)
}

func (p *Pass) digestFeatures() map[string]uint64 {
	digests := map[string]uint64{}
	for _, s := range p.Fingerprints {
		digests[s.Path] += intern.Mix(binary.LittleEndian.Uint64(s.Steps[:]) + intern.Mix(binary.LittleEndian.Uint64(s.Background[:])))
	}
	return digests
}

func contentOf(key scenario.Digest) string { return hex.EncodeToString(key[:8]) }

// ScenarioContent returns the value of Finding.Content for a group of scenarios.
func ScenarioContent(group scenario.Group) string { return contentOf(group.Key) }

// ScenarioDetail says what the scenarios of a group have in common.
func ScenarioDetail(kind scenario.Kind, first scenario.Fingerprint) string {
	steps := fmt.Sprintf("the same %d steps", first.Length)
	if first.Length == 1 {
		steps = "the same step"
	}
	switch {
	case kind == scenario.TitleOverlap:
		return "the same title and different steps"
	case kind == scenario.SameSteps:
		return steps + " after different Backgrounds"
	case first.Background != scenario.Digest{}:
		return steps + " after the same Background"
	default:
		return steps
	}
}

// ScenariosAt returns the scenarios that contain the lines of left and right.
func ScenariosAt(fingerprints []scenario.Fingerprint, left, right finding.Member) (pair [2]finding.Member, err error) {
	for i, place := range []finding.Member{left, right} {
		at := slices.IndexFunc(fingerprints, func(s scenario.Fingerprint) bool {
			own := s.Source.Spans[len(s.Source.Spans)-1]
			return s.Path == place.Path && own[0] <= place.Line && place.Line <= own[1]
		})
		if at < 0 {
			return pair, fmt.Errorf("no scenario was read at %s:%d", place.Path, place.Line)
		}
		pair[i] = scenarioMembers(fingerprints[at])[0]
	}
	if pair[0].Path == pair[1].Path && pair[0].Line == pair[1].Line {
		return pair, errors.New("those are one scenario")
	}
	return pair, nil
}
