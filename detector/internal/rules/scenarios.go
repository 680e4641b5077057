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
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// This file has the rules exact-duplicate, same-steps and title-overlap. Each reports the groups of
// matching scenarios that have the corresponding scenario.Kind.

func (p *Pass) scenarioFindings(kind scenario.Kind) (findings []finding.Finding) {
	conventional := p.groupsOf(scenario.TitleOverlap, minConvention)
	hasOwnTitle := func(s scenario.Fingerprint) bool { return conventional[s.Source] == scenario.Digest{} }
	for _, group := range p.ScenarioGroups() {
		// Skip a same-steps group if all its titles are ones that the suite uses by convention (at
		// least minConvention times). Such scenarios test their Backgrounds, so equal steps are
		// expected.
		if group.Kind != kind || kind == scenario.SameSteps && !slices.ContainsFunc(group.Members, hasOwnTitle) {
			continue
		}
		first := group.Members[0]
		f := finding.Finding{
			Score: 1, Members: lists.Map(group.Members, scenarioMember), Evidence: finding.Items("title: " + first.Title),
			Message: fmt.Sprintf("%d scenarios have %s", len(group.Members), ScenarioDetail(kind, first)),
			Content: ScenarioContent(group), Weight: float64(len(group.Members) * first.Length), SameFiles: p.sameFiles(group.Members...),
			FormerContents: sync.OnceValue(func() []string { return lists.Map(group.FormerKeys(), contentOf) }),
		}
		switch kind {
		case scenario.ExactDuplicate:
			f.Evidence, f.Fix = stepsOf(first.Source.Steps), tagAdvice(f.Members)
		case scenario.SameSteps:
			other := max(0, slices.IndexFunc(group.Members, func(s scenario.Fingerprint) bool { return s.Background != first.Background }))
			f.Evidence = append(stepsOf(first.Source.Steps), backgroundLines(first, group.Members[other]))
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

// minConvention is how many scenarios must have the same title, or the same steps, for that to
// count as a convention of the suite and not as an accident.
const minConvention = 25

// groupsOf maps each scenario that is in a group of the given kind, such as a set of exact
// duplicates, to that group's key. The parameter least is the smallest group size to include.
func (p *Pass) groupsOf(kind scenario.Kind, least int) map[*corpus.Scenario]scenario.Digest {
	keys := map[*corpus.Scenario]scenario.Digest{}
	for _, group := range lists.Filter(p.ScenarioGroups(), func(g scenario.Group) bool { return g.Kind == kind && len(g.Members) >= least }) {
		for _, member := range group.Members {
			keys[member.Source] = group.Key
		}
	}
	return keys
}

// tagAdvice returns advice for duplicates whose tags differ, or "" if the tags are the same.
// Deleting such a scenario would remove it from the test runs that select its tags.
func tagAdvice(members []finding.Member) string {
	sorted := func(m finding.Member) []string { return slices.Sorted(slices.Values(m.Tags)) }
	if lists.All(members, func(m finding.Member) bool { return slices.Equal(sorted(m), sorted(members[0])) }) {
		return ""
	}
	return "Where the tags differ, merge them onto one scenario before you delete the others. If a tag changes how it runs, list it under distinct-tags."
}

// stepsOf lists steps as evidence, without their tables and doc strings.
func stepsOf(steps []corpus.Step) []finding.Evidence {
	return finding.Items(lists.Map(steps, stepText)...)
}

func stepText(step corpus.Step) string { return step.Keyword + step.Text }

// backgroundLines shows the Backgrounds of two scenarios, starting at the first step in which they
// differ.
func backgroundLines(a, b scenario.Fingerprint) finding.Evidence {
	left, right := slices.Concat(a.Source.Backgrounds[:]...), slices.Concat(b.Source.Backgrounds[:]...)
	for len(left) > 0 && len(right) > 0 && reflect.DeepEqual(unplaced(left[0]), unplaced(right[0])) {
		left, right = left[1:], right[1:]
	}
	quote := func(steps []corpus.Step) string {
		return cmp.Or(Cut(strings.Join(lists.Map(steps, stepText), " / "), maxQuotedRunes), "nothing")
	}
	return finding.Linef("where the Backgrounds start to differ, one has: %s; the other: %s", quote(left), quote(right))
}

func unplaced(step corpus.Step) corpus.Step {
	step.Line, step.EndLine = 0, 0
	return step
}

// sameFiles returns a digest of the scenarios' paths if each is in a different file, and all those
// files have the same scenarios. Otherwise it returns "".
func (p *Pass) sameFiles(fingerprints ...scenario.Fingerprint) string {
	paths, digests := lists.Map(fingerprints, func(s scenario.Fingerprint) string { return s.Path }), p.featureDigests()
	if len(lists.Set(paths)) < len(paths) || !lists.All(paths, func(path string) bool { return digests[path] == digests[paths[0]] }) {
		return ""
	}
	return finding.Digest(lists.Set(paths)...)
}

func (p *Pass) digestFeatures() map[string]uint64 {
	digests := map[string]uint64{}
	for _, s := range p.Fingerprints {
		digests[s.Path] += intern.Mix(binary.LittleEndian.Uint64(s.Steps[:]) + intern.Mix(binary.LittleEndian.Uint64(s.Background[:])))
	}
	return digests
}

func contentOf(key scenario.Digest) string { return hex.EncodeToString(key[:8]) }

// ScenarioContent returns a short hash of what the scenarios in group have in common. A finding
// about the group has it as its Content.
func ScenarioContent(group scenario.Group) string { return contentOf(group.Key) }

// ScenarioDetail says what the scenarios of a group have in common.
func ScenarioDetail(kind scenario.Kind, first scenario.Fingerprint) string {
	steps := "the same " + plural(first.Length, "step")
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

// ScenariosAt returns the two scenarios at the locations left and right. Only their Path and Line
// are used, and Line may be any line of the scenario. It is an error if either location is in no
// scenario, or both are in the same one.
func ScenariosAt(fingerprints []scenario.Fingerprint, left, right finding.Member) (pair [2]finding.Member, err error) {
	for i, place := range []finding.Member{left, right} {
		at := slices.IndexFunc(fingerprints, func(s scenario.Fingerprint) bool {
			own := s.Source.Spans[len(s.Source.Spans)-1]
			return s.Path == place.Path && own[0] <= place.Line && place.Line <= own[1]
		})
		if at < 0 {
			return pair, fmt.Errorf("no scenario was read at %s:%d", place.Path, place.Line)
		}
		pair[i] = scenarioMember(fingerprints[at])
	}
	if pair[0].Path == pair[1].Path && pair[0].Line == pair[1].Line {
		return pair, errors.New("those are one scenario")
	}
	return pair, nil
}

// ExactDuplicate is the name of the rule.
const ExactDuplicate finding.Rule = "exact-duplicate"

var exactDuplicateRule = Definition{
	Name:           ExactDuplicate,
	Summary:        "The same scenario is in two places",
	Fix:            "If the folders share their step definitions, decide which owns the behaviour, and delete the scenario from the others.",
	Level:          corpus.Error,
	IsAboutContent: true,
	find:           func(p *Pass) []finding.Finding { return p.scenarioFindings(scenario.ExactDuplicate) },
}

// SameSteps is the name of the rule.
const SameSteps finding.Rule = "same-steps"

var sameStepsRule = Definition{
	Name:           SameSteps,
	Summary:        "Scenarios have the same steps after different Backgrounds",
	Fix:            "If the Background does not change the outcome, keep one; if it does, say so in the titles.",
	Level:          corpus.Note,
	IsAboutContent: true,
	find:           func(p *Pass) []finding.Finding { return p.scenarioFindings(scenario.SameSteps) },
}

// TitleOverlap is the name of the rule.
const TitleOverlap finding.Rule = "title-overlap"

var titleOverlapRule = Definition{
	Name:           TitleOverlap,
	Summary:        "Scenarios have one title and different steps",
	Fix:            "If they specify one behaviour, keep one; if not, give them titles that tell them apart.",
	Level:          corpus.Note,
	IsAboutContent: true,
	find:           func(p *Pass) []finding.Finding { return p.scenarioFindings(scenario.TitleOverlap) },
}

func scenarioMember(s scenario.Fingerprint) finding.Member {
	return finding.Member{
		Kind: "scenario", Name: s.Title, Path: s.Path, Line: s.Line, Tags: s.Tags(), IsScenario: true, ScenarioLine: s.Line,
		Spans: s.Source.Spans,
	}
}
