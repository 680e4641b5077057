package detector

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A newcomerIndex is what Judge needs besides the Index, built on first use.
type newcomerIndex struct {
	reading reading
	bodies  *prose.Lookup
	holders join.Postings // of each action
	byName  map[string][]int
}

func (x *Index) indexForNewcomers() *newcomerIndex {
	n := &newcomerIndex{
		reading: x.newReading(readSkills, x.names),
		bodies:  x.shingles.Lookup(),
		holders: join.Invert(x.signatures, x.actions.Len()),
		byName:  map[string][]int{},
	}
	for i := range x.skills {
		name := plainName(x.skills[i].name)
		n.byName[name] = append(n.byName[name], i)
	}
	return n
}

// ErrRefused is what Judge wraps for a newcomer that is unreadable or past a limit.
var ErrRefused = errors.New("could not be judged")

// Judge returns the copy, subsumed, undeclared and same-name findings that one
// more skill would be part of, as Input.Candidates would, but without reading
// or joining the catalog again. It cannot know of hand-offs to a name that the
// catalog did not have.
func (x *Index) Judge(ctx context.Context, newcomer corpus.Root) ([]Finding, error) {
	listing, err := x.gate.Stages.Find(ctx, []corpus.Root{newcomer}, corpus.Options{})
	if err != nil {
		return nil, err
	}
	if len(listing.Skills) != 1 {
		return nil, errors.New("a newcomer is one folder with a SKILL.md")
	}
	n := x.newcomers()
	reader := n.reading.newReader(x.words.Extend(), x.actions.Extend())
	read := reader.read(listing.Skills[0])
	if read.reader == nil {
		refusal := slices.MinFunc(read.problems, corpus.Problem.Compare)
		return nil, fmt.Errorf("%s %w: %s", refusal.Path, ErrRefused, refusal.Message)
	}
	read.skill.isCandidate = true
	copies := n.bodies.Copies(&read.text, copyPercent)

	// The real rules then run on a small catalog: the newcomer, and all that can bear on it.
	small := &Index{catalog: &catalog{gate: x.gate, input: Input{Candidates: []corpus.Root{newcomer}}, words: reader.words, actions: reader.actions, meter: &join.Meter{}}}
	position := map[int]int{}
	for _, s := range x.neighbours(&read.skill, copies) {
		position[s] = len(small.skills)
		small.skills, small.texts = append(small.skills, x.skills[s]), append(small.texts, x.texts[s])
	}
	position[len(x.skills)] = len(small.skills)
	small.skills, small.texts = append(small.skills, read.skill), append(small.texts, read.text)
	var links []prose.Link
	for _, link := range slices.Concat(x.copies, copies) {
		if a, isNear := position[link.A]; isNear {
			link.A, link.B = a, position[link.B]
			links = append(links, link)
		}
	}
	small.join(links)
	findings, _ := small.identityFindings()
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !f.involvesCandidate() })
	sortFindings(findings)
	return findings, nil
}

// Involves reports whether a finding names the skill at a path, or a copy or mirror that stands for it.
func (x *Index) Involves(f Finding, path string) bool {
	s, found := slices.BinarySearchFunc(x.skills, path, func(s skill, path string) int { return strings.Compare(s.path, path) })
	return found && slices.ContainsFunc(x.groups[x.groupOf[s]], func(twin int) bool { return f.has(x.skills[twin].path) })
}

// neighbours returns the newcomer's copies and namesakes, and enough holders of
// each of its actions to tell whether that is distinctive; each with its whole group.
func (x *Index) neighbours(newcomer *skill, copies []prose.Link) (skills []int) {
	n, policy := x.newcomers(), x.gate.Policy
	near := map[int]bool{}
	for _, link := range copies {
		near[x.groupOf[link.B]] = true
	}
	for _, s := range n.byName[plainName(newcomer.name)] {
		near[x.groupOf[s]] = true
	}
	// The newcomer's own group may merge these into one, so they prove nothing.
	enough := policy.MaxSpread + len(near) + 1
	for _, id := range newcomer.actions {
		groups := map[int]bool{}
		for _, holder := range n.holders.Of(id) {
			if groups[x.groupOf[holder]] = true; len(groups) == enough && !x.table.IsDistinctive(id) {
				break
			}
		}
		maps.Copy(near, groups)
	}
	for group := range near {
		skills = append(skills, x.groups[group]...)
	}
	slices.Sort(skills)
	return skills
}
