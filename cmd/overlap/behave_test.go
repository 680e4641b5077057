package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// nearlyEqualFeature has one scenario. Features with one text seed differ only where the other seed picks a rare variant.
func nearlyEqualFeature(pair int, text, variant *rand.Rand) string {
	pick := func(choices ...string) string {
		if usual := text.IntN(len(choices)); variant.IntN(8) > 0 {
			return choices[usual]
		}
		return choices[variant.IntN(len(choices))]
	}
	value := func() string { return pick("fin", "ﬁn", "Fin", "f n", "f\u00a0n", "f  n", "10²", "102") }
	argument := func() string { return pick("", "", "| "+value()+" |\n", "\"\"\"\n"+value()+"\n\"\"\"\n") }
	background := pick("", "Background:\nGiven a shop\n", "Background:\nWhen a shop\n")
	first := pick("Given", "When", "Then")
	if background != "" && variant.IntN(4) == 0 {
		first = "And"
	}
	steps := fmt.Sprintf("%s pair %d\n%s%s the name \"<v>\"\n%s", first, pair, argument(), pick("And", "But", "Given", "Then"), argument())
	rows := "| " + value() + " |\n"
	return "Feature: F\n" + background + pick(
		"Scenario: S\n"+strings.ReplaceAll(steps, "<v>", value()),
		"Scenario Outline: S\n"+steps+"Examples:\n| v |\n"+rows,
		"Scenario Outline: S\n"+steps+"Examples:\n| v |\n"+rows+"| "+value()+" |\n",
		"Scenario Outline: S\n"+steps+"Examples:\n| v |\n")
}

// ranByBehave returns the steps that were run for each scenario or row, by its place.
func ranByBehave(t *testing.T, behave, folder string) map[string][]string {
	t.Helper()
	command := exec.CommandContext(t.Context(), behave, "--format", "null", "--no-summary")
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	lines, err := os.ReadFile(filepath.Join(folder, "ran.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	ran := map[string][]string{}
	for line := range strings.Lines(string(lines)) {
		var step [2]string
		if err := json.Unmarshal([]byte(line), &step); err != nil {
			t.Fatal(err)
		}
		ran[step[0]] = append(ran[step[0]], step[1])
	}
	return ran
}

// Case and spacing outside quotes, and "*", are left out: the gate joins those on purpose.
func TestNoErrorOrWarningJoinsWhatBehaveRunsDifferently(t *testing.T) {
	const pairs = 600
	behave, err := filepath.Abs("../../.tools/behave/bin/behave")
	_, missing := os.Stat(behave)
	need(t, "behave", err == nil && missing == nil)
	steps, err := os.ReadFile("testdata/behave/steps.py")
	if err != nil {
		t.Fatal(err)
	}
	files := plant.Files{"features/steps/steps.py": string(steps)}
	for pair := range pairs {
		for side, node := range []string{"a", "b"} {
			text, variant := rand.New(rand.NewPCG(uint64(pair), 9)), rand.New(rand.NewPCG(uint64(pair), uint64(side)))
			files[fmt.Sprintf("features/%s/%d.feature", node, pair)] = nearlyEqualFeature(pair, text, variant)
		}
	}
	folder := onDisk(t, files)
	ran := ranByBehave(t, behave, folder)
	// runsOf takes a scenario's line for all of its rows.
	runsOf := func(m detector.Member) (runs []string) {
		for line := m.Line; line < 30 && (line == m.Line || ran[fmt.Sprint(m.Path, ":", m.Line)] == nil); line++ {
			if steps := ran[fmt.Sprint(m.Path, ":", line)]; steps != nil {
				runs = append(runs, strings.Join(steps, "\n"))
			}
		}
		return runs
	}
	var report struct {
		Findings []struct {
			Level, Rule string
			Members     []detector.Member
		}
	}
	if err := json.Unmarshal([]byte(run(t, folder, "--json")), &report); err != nil {
		t.Fatal(err)
	}
	joined := 0
	for _, f := range report.Findings {
		if f.Level == "note" {
			continue
		}
		joined++
		own, theirs := runsOf(f.Members[0]), runsOf(f.Members[1])
		if len(own) == 0 || slices.ContainsFunc(own, func(run string) bool { return !slices.Contains(theirs, run) }) {
			t.Errorf("%s joins\n%s\nand\n%s", f.Rule, files[f.Members[0].Path], files[f.Members[1].Path])
		}
	}
	if t.Logf("%d errors and warnings among %d pairs", joined, pairs); joined < pairs/10 {
		t.Error("too few were compared")
	}
}
