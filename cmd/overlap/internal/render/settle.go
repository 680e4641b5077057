package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// AsArgument keeps a path from being read as a flag.
func AsArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

// commandLine returns an overlap command that can be pasted into a shell. catalog holds the
// arguments that select the catalog.
func commandLine(catalog []string, words ...string) string {
	return "overlap " + shellquote.Join(slices.Concat(words, catalog)...)
}

func idArgument(main string) string { return AsArgument(corpus.IDOf(main)) }

// settling returns the command that helps to resolve a finding, and a short description of it. Both
// are empty if there is no such command.
func (r Report) settling(f detector.Finding) (purpose, command string) {
	pair := f.Compared()
	a, b := f.Members[pair[0]], f.Members[pair[1]]
	place := func(m detector.Member) string { return fmt.Sprintf("%s:%d", AsArgument(m.Path), m.ScenarioLine) }
	switch {
	case f.Level == corpus.Note || f.ClearedBy != "" || a.Path == b.Path && a.ScenarioLine == b.ScenarioLine:
		return "", ""
	case a.IsScenario:
		return "compare them", commandLine(r.Arguments, "explain", place(a), place(b))
	case f.Rule == detector.Copy || f.Rule == detector.Labelled && f.Level == corpus.Error:
		return "see whether one can go", commandLine(r.Arguments, "cleanup")
	case !detector.Define(f.Rule).IsAboutPair || f.Rule == detector.SameName || f.Rule == detector.Labelled || slices.Contains(r.Arguments, "--demo"):
		return "compare them", commandLine(r.Arguments, "explain", idArgument(a.Path), idArgument(b.Path))
	default:
		return "if they do different jobs", commandLine(r.Arguments, "label", idArgument(a.Path), idArgument(b.Path), "distinct")
	}
}
