package detector_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

func adviceFor(t *testing.T, input detector.Input) detector.Advice {
	t.Helper()
	index := must(gate.Open(t.Context(), input))
	return detector.Runs{{Index: index, Report: index.Report()}}.Cleanup(nil)
}

// nearCopies returns skills that are made from two texts, with lines and files added, lost and edited at random.
func nearCopies(random *rand.Rand) plant.Files {
	files := plant.Files{}
	folders := []string{"skills", "skills", "skills", "skills/s0", "loose", ".claude/skills", "tests/skills"}
	bundled := []string{"notes.md", "run.sh", "logo.png", ".env", "flow.feature", "dist/cli.js"}
	for range 3 + random.IntN(6) {
		folder := fmt.Sprintf("%s/s%d", folders[random.IntN(len(folders))], random.IntN(8))
		lines := slices.Collect(strings.Lines(words(fmt.Sprint("text", random.IntN(2)), 300)))
		switch at := random.IntN(len(lines)); random.IntN(6) {
		case 0:
			lines = slices.Delete(lines, at, at+1)
		case 1:
			lines = append(lines, words(fmt.Sprint("extra", random.IntN(3)), 10))
		case 2:
			lines[at] = "Never " + lines[at]
		}
		files[folder+"/SKILL.md"] = plant.Skill("''", strings.Join(lines, ""))
		for range random.IntN(2) {
			files[folder+"/"+bundled[random.IntN(len(bundled))]] = fmt.Sprintln("# version", random.IntN(2))
		}
	}
	return files
}

// contentOf returns each line of a SKILL.md, and each other file with its name within its skill, by skills/ folder.
func contentOf(files plant.Files) map[string]bool {
	content := map[string]bool{}
	for name, text := range files {
		folder := path.Dir(name)
		for files[folder+"/SKILL.md"] == "" {
			folder = path.Dir(folder)
		}
		pieces := []string{strings.TrimPrefix(name, folder) + text}
		if path.Base(name) == "SKILL.md" {
			pieces = slices.Collect(strings.Lines(text))
		}
		for _, piece := range pieces {
			content[piece] = true
			if top, _, isInstalled := strings.Cut(name, "skills/"); isInstalled {
				content[top+"skills: "+piece] = true
			}
		}
	}
	return content
}

func TestFollowingACleanUpLosesNothing(t *testing.T) {
	drops := 0
	for seed := range uint64(300) {
		before := nearCopies(rand.New(rand.NewPCG(seed, 29)))
		after := maps.Clone(before)
		for _, group := range adviceFor(t, detector.Input{Roots: []corpus.Root{before.Root()}}).Groups {
			for _, drop := range group.Drop {
				drops++
				maps.DeleteFunc(after, func(name, _ string) bool { return strings.HasPrefix(name, path.Dir(drop.Path)+"/") })
			}
		}
		kept := contentOf(after)
		for piece := range contentOf(before) {
			if !kept[piece] {
				t.Fatalf("seed %d: lost %q", seed, piece)
			}
		}
	}
	if drops < 100 {
		t.Errorf("only %d drops were advised", drops)
	}
}

func TestALabelledDropListsWhatToCarryOver(t *testing.T) {
	input := catalog{"a": words("a", 30), "b": words("a", 20) + "Only here.\n", "b/run.sh": "true\n", "c": "Use the `a` skill."}.input()
	input.Labels = []detector.Label{{Left: "a", Right: "b", Label: "duplicate"}}
	group := adviceFor(t, input).Groups[0]
	expect(t, "a/SKILL.md: more entries name it", group.Keep+": "+group.Why)
	expect(t, []string{"b/run.sh", "b/SKILL.md:7: Only here."}, group.Drop[0].OnlyHere)

	input.Labels[0].By = "judge"
	advice := adviceFor(t, input)
	expect(t, [2]int{0, 1}, [2]int{len(advice.Groups), len(advice.Review)})
}

func TestAnEntryWithASettingOfItsOwnIsNotDropped(t *testing.T) {
	skill := func(front string) string { return "---\n" + front + "\n---\n" + words("text", 50) }
	for front, drops := range map[string]int{"description: >\n  Other\n\n  words.\nmodel: small": 1, "description: Other.\nmodel: large": 0} {
		files := catalog{"a/SKILL.md": skill("description: One.\nmodel: small"), "b/SKILL.md": skill(front)}
		expect(t, drops, len(adviceFor(t, files.input()).Groups))
	}
}
