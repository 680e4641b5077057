package known

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

func randomFinding(random *rand.Rand) finding.Finding {
	f := finding.Finding{Rule: rules.Copy, Level: corpus.Error, PlainLevel: corpus.Error}
	paths := []string{"a/SKILL.md", "b/SKILL.md", "x/a/SKILL.md", "x/b/SKILL.md", "y/x/a/SKILL.md", "y/c/SKILL.md", "SKILL.md"}
	for _, i := range random.Perm(len(paths))[:2+random.IntN(2)] {
		sketch := finding.Sketch([]string{fmt.Sprint(random.IntN(3))})
		f.Members = append(f.Members,
			finding.Member{Name: path.Base(path.Dir(paths[i])), Path: paths[i], Line: 5, Sketch: func() string { return sketch }})
	}
	return f
}

func TestTheIndexesOfWaiversAndEntriesAgreeWithAskingEach(t *testing.T) {
	spellings := []string{"a", "b", "c", "x/a", "./x/b/", "a/SKILL.md", "SKILL.md", "top/x/a", "top/b/SKILL.md", "y/c/SKILL.md:5", "nobody"}
	waived, known := 0, 0
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 4))
		findings, waivers := []finding.Finding{randomFinding(random)}, make([]Waiver, 3)
		for i := range waivers {
			waivers[i].Rule = rules.Copy
			for range 1 + random.IntN(4) {
				waivers[i].Members = append(waivers[i].Members, spellings[random.IntN(len(spellings))])
			}
		}
		_, isUsed := Waive(waivers, findings, func(w, f int) bool { return waivers[w].Covers(findings[f]) })
		for i, waiver := range waivers {
			if isUsed[i] != waiver.Covers(findings[0]) {
				t.Fatalf("seed %d: %v is used: %t", seed, waiver, isUsed[i])
			}
			if isUsed[i] {
				waived++
			}
		}

		entries := BaselineOf([]finding.Finding{randomFinding(random), randomFinding(random), randomFinding(random)}).Records
		covers := func(e Record) bool { return e.Covers(findings[0], presenceIn(findings), nil) }
		isKnown, _ := Match(entries, findings, presenceIn(findings), func(e, _ int) bool { return covers(entries[e]) })
		if isKnown[0] != slices.ContainsFunc(entries, covers) {
			t.Fatalf("seed %d: the finding is known: %t", seed, isKnown[0])
		}
		if isKnown[0] {
			known++
		}
	}
	if waived < 100 || known < 100 {
		t.Errorf("only %d were waived, and %d known", waived, known)
	}
}

func TestAWaiverSeatsEachMemberOnce(t *testing.T) {
	f := finding.Finding{Rule: rules.Copy, Members: []finding.Member{{Name: "a", Path: "x/a/SKILL.md"}, {Name: "a", Path: "y/a/SKILL.md"}}}
	for members, want := range map[string]bool{"a x/a": true, "a": true, "x/a b": false, "a b": false, "x/a": false} {
		if got := (Waiver{Rule: rules.Copy, Members: strings.Fields(members)}).Covers(f); got != want {
			t.Errorf("[%s] covers it: %t", members, got)
		}
	}
}

// With a skill in every entry and waiver, asking each would be quadratic.
func TestOneBusySkillCostsAFewQuestionsForEachFinding(t *testing.T) {
	const n = 50
	var findings, renamed []finding.Finding
	var waivers []Waiver
	for i := range n {
		member := func(name string) finding.Member {
			return finding.Member{Name: name, Path: name + "/SKILL.md", Sketch: func() string {
				return finding.Sketch([]string{strings.ToLower(name)})
			}}
		}
		pair := func(a, b string) finding.Finding {
			return finding.Finding{Rule: rules.Copy, Level: corpus.Error, PlainLevel: corpus.Error, Members: []finding.Member{member(a), member(b)}}
		}
		findings, renamed = append(findings, pair("busy", fmt.Sprint("s", i))), append(renamed, pair("BUSY", fmt.Sprint("S", i)))
		waivers = append(waivers, Waiver{Rule: rules.Copy, Members: []string{fmt.Sprint("s", i), "busy"}}, Waiver{
			Rule: rules.Copy, Members: []string{"busy", fmt.Sprint("t", i)},
		})
	}
	entries, asked := BaselineOf(findings).Records, 0
	for _, now := range [][]finding.Finding{findings, renamed} {
		exists := presenceIn(now)
		isKnown, _ := Match(entries, now, exists, func(e, f int) bool {
			asked++
			return entries[e].Covers(now[f], exists, nil)
		})
		if slices.Contains(isKnown, false) {
			t.Errorf("known are %v", isKnown)
		}
	}
	Waive(waivers, findings, func(w, f int) bool {
		asked++
		return waivers[w].Covers(findings[f])
	})
	if asked != 3*n {
		t.Errorf("%d questions were asked", asked)
	}
}

// presenceIn takes the members of findings for all the files that there are.
func presenceIn(findings []finding.Finding) func(path string) Presence {
	return func(path string) Presence {
		if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Has(path) }) {
			return Read
		}
		return Gone
	}
}
