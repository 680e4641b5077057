package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "f.yaml")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestVersion1SettingsOpenWhole(t *testing.T) {
	want := detector.DefaultPolicy()
	want.MaxOverlap, want.MinShared, want.MaxSpread = 0.8, 6, 1
	want.Options = corpus.Options{Exclude: []string{"skills/draft"}, Imported: []string{"skills/up-*"}}
	want.Platform, want.Identity = []string{"flag:--ours"}, []string{"flag:--??"}
	want.Allow = []detector.Waiver{{Rule: detector.Copy, Members: []string{"fork-a", "skills/fork-b"}, Reason: "Each team keeps its own."}}
	got, err := readSettings("../../testdata/v1/.overlap.yaml")
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestSettingsErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "<nil>",
		"# only a comment\n":                  "<nil>",
		"\ufeffexclude: old\r\nimported:\r\n": "<nil>",
		"new-key: 1\nversion: 2":              "f.yaml:2: version 2 is newer",
		"version: 0":                          "f.yaml:1: version must be 1",
		"\nmax_overlap: 0.5":                  `f.yaml:2: unknown key "max_overlap"; the nearest is "max-overlap"`,
		"max-overlap: 0,75":                   `f.yaml:1: max-overlap must be a number such as 0.75, not "0,75"`,
		"max-overlap: NaN":                    "f.yaml:1: max-overlap must be above 0",
		"max-spread: 1\nmin-shared: 4":        "f.yaml:2: min-shared must be 5 or more",
		"max-spread: 1\nmax-spread: 2":        "f.yaml:2: max-spread is set twice",
		"platform:\n- cmd:a\n- cmd: b":        "f.yaml:3: each item must be text",
		"platform: [helm]":                    `f.yaml:1: "helm" matches no action`,
		"allow:\n- rule: copy\n  members: a":  "f.yaml:2: allow: a waiver needs a reason",
		"allow:\n- rule: copy\n  member: a":   `f.yaml:3: unknown key "member"; the nearest is "members"`,
		"- a":                                 "f.yaml:1: expected lines",
		"a: [":                                "line 1",
		"exclude: a\n---\nexclude: b":         "more than one YAML document",
	} {
		if _, err := readSettings(fileWith(t, text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: err = %v, want %q", text, err, want)
		}
	}
}

func TestSetMaxOverlapKeepsEverythingElse(t *testing.T) {
	for before, want := range map[string]string{
		"":                                    "max-overlap: 0.8\n",
		"# é":                                 "# é\nmax-overlap: 0.8\n",
		"# a\r\nexclude: [x] # b\r\n":         "# a\r\nexclude: [x] # b\r\nmax-overlap: 0.8\r\n",
		"max-overlap: '0.5'  # max-overlap\n": "max-overlap: 0.8  # max-overlap\n",
		"{exclude: é, max-overlap: .5}":       "{exclude: é, max-overlap: 0.8}",
		"{exclude: x}":                        "{max-overlap: 0.8, exclude: x}",
		"---\n  version: 1\n...\n":            "---\n  version: 1\n  max-overlap: 0.8\n...\n",
	} {
		name := fileWith(t, before)
		err := Writer{}.MaxOverlap(name, 0.8)
		got, _ := os.ReadFile(name)
		left, _ := os.ReadDir(filepath.Dir(name))
		if string(got) != want || err != nil || len(left) != 1 {
			t.Errorf("%q becomes %q, want %q (%v, %d files)", before, got, want, err, len(left))
		}
	}
}

func TestABaselineIsWrittenAsItWasRead(t *testing.T) {
	const stored = "../../testdata/v1/baseline.json"
	baseline, err := ReadBaseline(stored)
	if err != nil {
		t.Fatal(err)
	}
	name := fileWith(t, "")
	if err := (Writer{}).Baseline(name, baseline); err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile(stored)
	got, _ := os.ReadFile(name)
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestADamagedBaselineIsNeverEmpty(t *testing.T) {
	with := func(finding string) string { return `{"version": 1, "findings": [` + finding + `]}` }
	for text, want := range map[string]string{
		with(""):                           "<nil>",
		"":                                 "unexpected end",
		"{\n<<<<<<< ours":                  "f.yaml:2: not a usable baseline",
		with("") + "x":                     "invalid character",
		`{"findings": []}`:                 "version must be 1",
		`{"version": 2, "findings": {}}`:   "version 2 is newer",
		`{"version": 1}`:                   "must be a list",
		`{"version": 1, "findings": null}`: "must be a list",
		with(`{"rule": "cpy"}`):            `unknown rule "cpy"`,
		with(`{"rule": "copy"}`):           "unknown level",
		with(`{"rule": "copy", "level": "note"}`): "needs members",
	} {
		if _, err := ReadBaseline(fileWith(t, text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: err = %v, want %q", text, err, want)
		}
	}
}

func readSettings(name string) (detector.Policy, error) {
	data, err := Read(name, MaxSettingsBytes)
	if err != nil {
		return detector.Policy{}, err
	}
	return detector.ParseSettings(name, data)
}
