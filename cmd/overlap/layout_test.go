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
// Any may import corpus/lists, corpus/parallel, corpus/fspath and corpus/save.
var layers = map[string]string{
	"corpus":                       "",
	"corpus/sample":                "corpus",
	"corpus/agent":                 "corpus",
	"detector/internal/route":      "corpus detector/internal/finding detector/prose",
	"corpus/plant":                 "corpus",
	"corpus/synth":                 "corpus/plant",
	"detector/action":              "corpus " + joins,
	"detector/handoff":             "",
	"detector/prose":               "corpus " + joins,
	"detector/scenario":            "corpus " + joins,
	"detector/internal/shape":      "corpus detector/internal/facts " + joins + signals,
	"detector/internal/facts":      "corpus " + joins + signals,
	"detector/internal/index":      "corpus detector/internal/facts detector/internal/route " + joins + signals,
	"detector/internal/finding":    "corpus " + joins,
	"detector/internal/likelihood": "corpus detector/internal/facts detector/internal/index detector/internal/finding detector/internal/shape detector/prose " + joins,
	"detector/internal/nearby":     "corpus detector/internal/facts detector/internal/index " + joins + signals,
	"detector/internal/stored":     "corpus detector/internal/facts detector/internal/index detector/internal/nearby",
	"detector/internal/load":       "corpus detector/internal/facts detector/internal/index detector/internal/nearby detector/internal/stored " + joins + signals,
	"detector/internal/rules":      "corpus corpus/agent detector/internal/facts detector/internal/index detector/internal/likelihood detector/internal/finding detector/internal/route " + joins + signals,
	"detector/internal/known":      "corpus detector/scenario detector/internal/index detector/internal/finding detector/internal/rules detector/internal/yamlmap",
	"detector/internal/decide":     "corpus detector/internal/route detector/internal/index detector/internal/likelihood detector/internal/finding detector/internal/rules detector/internal/known detector/internal/shape",
	"detector":                     "corpus corpus/agent detector/internal/ " + signals,
	"detector/oracle":              "corpus " + joins + signals,
	"calibrate":                    "corpus corpus/plant detector detector/action",
	"mutants/selftest":             "corpus corpus/plant corpus/sample detector detector/oracle detector/scenario calibrate",
	"mutants":                      "corpus corpus/plant corpus/sample detector mutants/selftest " + signals,
	"bench":                        "corpus corpus/plant corpus/synth detector detector/oracle",
	"bench/":                       "corpus corpus/plant detector bench/ " + signals,
	"cmd/":                         "corpus corpus/ detector detector/ calibrate mutants mutants/ bench bench/ cmd/",
}

const joins = "detector/internal/intern detector/internal/join "

const signals = "detector/internal/shape detector/action detector/handoff detector/prose detector/scenario"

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
		allowed := []string{"corpus/lists", "corpus/parallel", "corpus/fspath", "corpus/save"}
		for layer, below := range layers {
			if within(path.Dir(name), layer) {
				allowed = append(allowed, strings.Fields(below)...)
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
