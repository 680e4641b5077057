package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus/plant"
)

var (
	shellBlock    = regexp.MustCompile("(?ms)^( *)```sh\n(.*?)^ *```")
	inlineCommand = regexp.MustCompile("`(overlap [^`]*)`")
)

// TestThePluginsCommandsRunAsWritten runs each skill's commands in order, in a catalog that has the two skills of its examples.
func TestThePluginsCommandsRunAsWritten(t *testing.T) {
	_, err := exec.LookPath("sh")
	need(t, "sh", err == nil)
	skills, _ := filepath.Glob("../plugin/skills/*/SKILL.md")
	if len(skills) != 2 {
		t.Fatalf("the plugin has the skills %q", skills)
	}
	for _, skill := range skills {
		text, err := os.ReadFile(skill)
		if err != nil {
			t.Fatal(err)
		}
		catalog, temporary := onDisk(t, plant.Files{
			"skills/late-invoices/SKILL.md": "---\ndescription: Chases overdue bills.\n---\n" + plant.Words("late", 40),
			"skills/dunning-run/SKILL.md":   "---\ndescription: Sends reminders to debtors.\n---\n" + plant.Words("dunning", 40),
		}), t.TempDir()
		var scripts []string
		for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
			scripts = append(scripts, strings.ReplaceAll("\n"+block[2], "\n"+block[1], "\n"))
		}
		for _, span := range inlineCommand.FindAllStringSubmatch(string(text), -1) {
			scripts = append(scripts, strings.Replace(span[1], " A B", " late-invoices dunning-run", 1))
		}
		for _, script := range scripts {
			// Exit status 1 only says that there are findings.
			command := exec.CommandContext(t.Context(), "sh", "-ec", `overlap() { command overlap "$@" || test $? = 1; }`+"\n"+script)
			command.Dir, command.Env = catalog, append(os.Environ(), "TMPDIR="+temporary)
			if output, err := command.CombinedOutput(); err != nil || strings.Contains(string(output), "problem") {
				t.Errorf("%s: %v%s\n%s", skill, err, script, output)
			}
		}
		if len(scripts) < 2 {
			t.Errorf("%s has only the commands %q", skill, scripts)
		}
	}
}
