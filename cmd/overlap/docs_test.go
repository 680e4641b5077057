package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/detector"
)

var (
	example   = regexp.MustCompile("(?s)```console\n\\$ overlap ([^\n]*)\n(.*?)```")
	ruleTable = regexp.MustCompile(`(?m)^\| rule \| finds \| highest level \|\n(\|.*\n)*`)
	link      = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

// TestDocs runs each console example. One may end in "| head -N" or "| tail -N".
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	examples := 0
	for _, page := range append(pages, "../../README.md") {
		data, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		fresh := example.ReplaceAllStringFunc(string(data), func(block string) string {
			line := example.FindStringSubmatch(block)[1]
			if examples++; testing.Short() && strings.HasPrefix(line, "mutants") {
				return block
			}
			command, filter, _ := strings.Cut(line, " | ")
			return "```console\n$ overlap " + line + "\n" + filtered(t, run(t, t.TempDir(), strings.Fields(command)...), filter) + "```"
		})
		fresh = ruleTable.ReplaceAllLiteralString(fresh, tableOfRules())
		if *update {
			if err := os.WriteFile(page, []byte(fresh), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if diff := cmp.Diff(string(data), fresh); diff != "" {
			t.Errorf("%s is out of date; run make docs:\n%s", page, diff)
		}
		for _, match := range link.FindAllStringSubmatch(fresh, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if examples == 0 {
		t.Error("no example was found")
	}
}

func tableOfRules() string {
	var table strings.Builder
	table.WriteString("| rule | finds | highest level |\n|---|---|---|\n")
	for _, rule := range detector.Rules() {
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", rule.Name, rule.Summary, rule.Level)
	}
	return table.String()
}

func filtered(t *testing.T, output, filter string) string {
	t.Helper()
	if filter == "" {
		return output
	}
	end, count, _ := strings.Cut(filter, " -")
	n, err := strconv.Atoi(count)
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(output))
	if n = min(n, len(lines)); end == "tail" {
		return strings.Join(lines[len(lines)-n:], "")
	}
	return strings.Join(lines[:n], "")
}

func TestTheCIPageShowsTheWorkflowThatIsLinted(t *testing.T) {
	page, errPage := os.ReadFile("../../docs/ci.md")
	workflow, errWorkflow := os.ReadFile("../../docs/workflow.yml")
	if errPage != nil || errWorkflow != nil || !strings.Contains(string(page), string(workflow)) {
		t.Errorf("docs/ci.md lacks docs/workflow.yml (%v, %v)", errPage, errWorkflow)
	}
}
