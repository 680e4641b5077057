package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

func TestAKilledUpdateLeavesTheOldOrTheNewState(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	write := func(name, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Join(folder, name), 0o755),
			os.WriteFile(filepath.Join(folder, name, "SKILL.md"), []byte(plant.Skill(name, text)), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 200 {
		write(fmt.Sprint("skills/s", i), plant.Words(fmt.Sprint(i), 200))
	}
	write("candidate", plant.Words("wanted", 200))
	update := []string{"index", "skills", "--index", "db"}
	start := time.Now()
	run(t, folder, update...)
	whole := time.Since(start)
	// Each update moves the wanted text to two other skills, so half an update would show.
	holders := func(round int) string { return fmt.Sprintf("[s%d s%d]", 10+round, 50+round) }
	lookUp := func() string {
		var report struct{ Findings []detector.Finding }
		if err := json.Unmarshal([]byte(run(t, folder, "--index", "db", "--candidate", "candidate", "--json")), &report); err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, f := range report.Findings {
			for _, member := range f.Members[1:] {
				if f.Rule == detector.Copy {
					names = append(names, member.Name)
				}
			}
		}
		return fmt.Sprint(names)
	}
	for round, old := 0, "[]"; round < 12; round, old = round+1, holders(round) {
		for _, first := range []int{10, 50} {
			write(fmt.Sprint("skills/s", first+round-1), plant.Words(fmt.Sprint("was", first, round), 200))
			write(fmt.Sprint("skills/s", first+round), plant.Words("wanted", 200))
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.Float64()*float64(whole)))
		killed := exec.CommandContext(ctx, "overlap", update...)
		killed.Dir = folder
		_ = killed.Run() // It may or may not have finished.
		cancel()
		if got := lookUp(); got != old && got != holders(round) {
			t.Fatalf("round %d: the copies are %s", round, got)
		}
		if run(t, folder, update...); lookUp() != holders(round) {
			t.Fatalf("round %d: the next update gives %s", round, lookUp())
		}
	}
}
