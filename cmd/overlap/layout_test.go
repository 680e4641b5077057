package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/overlap-lint/overlap/"

// layers lists, for each package, those of the project that it may import. A final / takes in all below.
var layers = map[string]string{
	"corpus":             "",
	"corpus/sample":      "corpus",
	"corpus/plant":       "corpus",
	"corpus/synth":       "corpus/plant",
	"detector/internal/": "detector/internal/",
	"detector/action":    "corpus detector/internal/",
	"detector/handoff":   "",
	"detector/prose":     "corpus detector/internal/",
	"detector/scenario":  "corpus",
	"detector":           "corpus detector/internal/ " + signals,
	"detector/oracle":    "corpus detector/internal/ " + signals,
	"calibrate":          "corpus corpus/plant detector",
	"mutants/selftest":   "corpus corpus/plant corpus/sample detector detector/oracle detector/scenario calibrate",
	"mutants":            "corpus corpus/plant corpus/sample detector mutants/selftest " + signals,
	"bench":              "corpus corpus/synth detector detector/oracle",
	"cmd/":               "corpus corpus/ detector detector/ calibrate mutants mutants/ bench cmd/",
}

const signals = "detector/action detector/handoff detector/prose detector/scenario"

func within(name, pattern string) bool {
	return name == pattern || strings.HasSuffix(pattern, "/") && strings.HasPrefix(name, pattern)
}

func TestImportsRunOneWay(t *testing.T) {
	top, checked := os.DirFS("../.."), 0
	err := fs.WalkDir(top, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && entry.Name()[0] == '.' {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		var allowed []string
		for layer, below := range layers {
			if within(path.Dir(name), layer) {
				allowed = strings.Fields(below)
			}
		}
		for _, spec := range file.Imports {
			imported, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if checked++; isOurs && !slices.ContainsFunc(allowed, func(pattern string) bool { return within(imported, pattern) }) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("%d imports were checked: %v", checked, err)
	}
}
