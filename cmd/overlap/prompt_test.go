//go:build unix

package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/overlap-lint/overlap/corpus/plant"
)

func TestThePromptInATerminal(t *testing.T) {
	files := plant.Files{}
	for _, name := range []string{"a", "b", "c"} {
		files[name+"-one/SKILL.md"], files[name+"-two/SKILL.md"] = plant.Skill(name,
			plant.Words(name, 60)+"Always.\n"), plant.Skill(name, plant.Words(name, 60)+"Never.\n")
	}
	folder := onDisk(t, files)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "overlap", "review")
	command.Dir = folder
	terminal, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	// answer types a line, and returns what is shown up to the next prompt.
	answer := func(line string) (shown string) {
		fmt.Fprint(terminal, line)
		for !strings.HasSuffix(shown, "q quit:") {
			more, err := screen.ReadString(':')
			if shown += more; err != nil {
				t.Fatalf("%v after:\n%s", err, shown)
			}
		}
		return shown
	}
	labels := func() string {
		data, _ := os.ReadFile(filepath.Join(folder, ".overlap-labels.yaml"))
		return string(data)
	}
	for _, step := range []struct{ typed, shown, saved string }{
		{"", "Pair 1 of ", ""}, {"v\n", "+Never.", ""}, {"what\n", "1 duplicate", ""},
		{"3 one: is careful\n", "Pair 2 of ", "reason: 'one: is careful'"}, {"s\n", "Pair 3 of ", "label: distinct"},
	} {
		if shown := answer(step.typed); !strings.Contains(shown, step.shown) || !strings.Contains(labels(), step.saved) {
			t.Fatalf("after %q the screen has\n%s\nand the file\n%s", step.typed, shown, labels())
		}
	}
	fmt.Fprint(terminal, "q\n")
	if err := command.Wait(); err != nil || strings.Count(labels(), "label:") != 1 {
		t.Errorf("%v, and the file has\n%s", err, labels())
	}
}
