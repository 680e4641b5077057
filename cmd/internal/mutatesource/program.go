package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A program holds every mutation at once, so that it is compiled once: each function starts with a switch over its changed bodies.
type program struct {
	scratch   string
	mutations map[int]mutation
}

// unchanged is the mutation number that selects the original code.
const unchanged = -1

func (p program) overlay() string { return filepath.Join(p.scratch, "overlay.json") }
func (p program) binary() string  { return filepath.Join(p.scratch, "overlap") }

// choice is the file that names the active mutation. An environment variable would not reach test
// scripts, which clear the environment.
func (p program) choice() string { return filepath.Join(p.scratch, "choice") }

func (p program) choose(id int) error {
	return os.WriteFile(p.choice(), []byte(strconv.Itoa(id)), 0o600)
}

var blamedMutation = regexp.MustCompile(`(?m)^\S*mutation-(\d+):`)

// build compiles the command, without the mutations that the compiler refuses.
func build(ctx context.Context, scratch string, mutations []mutation) (program, error) {
	p := program{scratch, maps.Collect(slices.All(mutations))}
	for {
		if err := p.writeOverlay(); err != nil {
			return p, err
		}
		output, err := exec.CommandContext(ctx, "go", "build", "-overlay", p.overlay(), allErrors, "-o", p.binary(), "./cmd/overlap").CombinedOutput()
		if err == nil {
			return p, p.checkOverlay()
		}
		blamed := blamedMutation.FindAllStringSubmatch(string(output), -1)
		if len(blamed) == 0 {
			return p, fmt.Errorf("%w: %s", err, output)
		}
		for _, match := range blamed {
			id, _ := strconv.Atoi(match[1]) // The pattern takes only digits.
			delete(p.mutations, id)
		}
	}
}

// checkOverlay shows that the overlay took effect: Go ignores one whose paths are wrong.
func (p program) checkOverlay() error {
	binary, err := os.ReadFile(p.binary())
	if err == nil && !bytes.Contains(binary, []byte(p.choice())) {
		return errors.New("no change was compiled into the command")
	}
	return err
}

// allErrors is the flag that makes the compiler report more than ten errors.
const allErrors = "-gcflags=./...=-e"

func (p program) writeOverlay() error {
	replacements := map[string]string{}
	for name, text := range p.sources() {
		absolute, err := filepath.Abs(name)
		replacements[absolute] = filepath.Join(p.scratch, fmt.Sprint(len(replacements), ".go"))
		if err := errors.Join(err, os.WriteFile(replacements[absolute], []byte(text), 0o600)); err != nil {
			return err
		}
	}
	description, err := json.Marshal(map[string]map[string]string{"Replace": replacements})
	return errors.Join(err, os.WriteFile(p.overlay(), description, 0o600))
}

const choiceReader = `package %s

import ("os"; "strconv")

var chosenMutation = func() int {
	text, _ := os.ReadFile(%q)
	id, _ := strconv.Atoi(string(text))
	return id
}()
`

// sources returns the text of each file that differs from the one on disk.
func (p program) sources() map[string]string {
	cases := map[*function][]int{}
	for _, id := range slices.Sorted(maps.Keys(p.mutations)) {
		cases[p.mutations[id].in] = append(cases[p.mutations[id].in], id)
	}
	texts := map[string]string{}
	// Rewrite from the end of the file, so that earlier offsets stay valid.
	for _, f := range slices.SortedFunc(maps.Keys(cases), func(a, b *function) int { return b.brace.Offset - a.brace.Offset }) {
		name := f.brace.Filename
		if texts[name] == "" {
			texts[name] = f.file.text
			texts[filepath.Join(filepath.Dir(name), "chosenmutation.go")] = fmt.Sprintf(choiceReader, f.file.packageName, p.choice())
		}
		texts[name] = texts[name][:f.brace.Offset+1] + p.switchOver(f, cases[f]) + texts[name][f.brace.Offset+1:]
	}
	return texts
}

// switchOver names each case in a line directive, which is how an error is traced to it.
func (p program) switchOver(f *function, ids []int) string {
	call := "func() %s %s(); return\n"
	if f.results != "" {
		call = "return func() %s %s()\n"
	}
	var text strings.Builder
	text.WriteString("switch chosenMutation {\n")
	for _, id := range ids {
		fmt.Fprintf(&text, "/*line mutation-%d:1*/ case %[1]d: ", id)
		fmt.Fprintf(&text, call, f.results, p.mutations[id].changedBody())
	}
	fmt.Fprintf(&text, "}; /*line %s:%d*/", filepath.Base(f.brace.Filename), f.brace.Line)
	return text.String()
}
