package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

const everyAgent = "all"

// withAgentJoined rewrites "--installed claude" to "--installed=claude". The flag's value is
// optional, so pflag would otherwise take the agent's name for a PATH.
func withAgentJoined(arguments []string) []string {
	at := slices.Index(arguments, "--installed")
	if at < 0 || at+1 == len(arguments) {
		return arguments
	}
	if _, isAgent := agent.Named(arguments[at+1]); !isAgent {
		return arguments
	}
	return slices.Concat(arguments[:at], []string{"--installed=" + arguments[at+1]}, arguments[at+2:])
}

// findInstalled finds the skills, commands and agents that each coding agent loads, and stores them
// in w.sets. It also adds all of them to w.input.Roots, so that any one can be looked up by path.
func (w *workspace) findInstalled() error {
	among := agent.All()
	named, isKnown := agent.Named(w.installed)
	if len(w.paths) > 0 || !isKnown && w.installed != everyAgent {
		return fmt.Errorf("--installed replaces PATH, and takes one of %s, or nothing", strings.Join(agent.IDs(), ", "))
	} else if isKnown {
		among = []agent.Agent{named}
	}
	working := fspath.Absolute(cmp.Or(w.working, "."))
	machine := agent.Machine{
		Working: working, Repository: fspath.Repository(working), Home: cmp.Or(w.getenv("HOME"), w.getenv("USERPROFILE")), Getenv: w.getenv,
	}
	judged, err := machine.Found(among)
	others, _ := machine.Found(agent.All()) // If it finds no agent, the call above has failed too.
	for i, a := range lists.UniqueBy(slices.Concat(judged, others), func(a agent.Agent) string { return a.ID }) {
		set := w.Steps.Load(machine, a)
		w.input.OnMachine = append(w.input.OnMachine, lists.Map(set.Roots, installationOf)...)
		if i < len(judged) {
			w.sets = append(w.sets, set)
			w.input.Roots = append(w.input.Roots, set.Roots...)
			w.paths = append(w.paths, "what "+a.Name+" loads")
		}
	}
	w.common = fspath.FromWorkingFolder(working)
	w.out.Names = shortNames(lists.Map(w.input.Roots, installationOf))
	return err
}

func installationOf(root corpus.Root) *corpus.Installation { return root.Installed }

// shortNames returns a replacer that shortens the paths of installed entries in text output. Those
// paths lead deep into a plugin cache, or far up to the user's home. A plugin's entry gets the name
// that the agent uses, unless another entry has that name too. A personal entry gets a path that
// starts with "~".
func shortNames(entries []*corpus.Installation) *strings.Replacer {
	type agentsName struct{ agent, name string }
	nameOf := func(e *corpus.Installation) agentsName {
		return agentsName{e.Agent, e.Plugin + ":" + strings.TrimPrefix(e.Called, e.Plugin+":")}
	}
	uses := lists.Counts(lists.Map(entries, nameOf))
	names := map[string]string{}
	for _, e := range entries {
		switch {
		case e.From != nil && uses[nameOf(e)] == 1:
			names[corpus.IDOf(e.Main)] = nameOf(e).name
		case e.From != nil, !e.IsLocal && strings.HasPrefix(e.Main, "../"):
			names[corpus.IDOf(e.Main)] = e.Place
		}
	}
	var pairs []string
	// A Replacer uses the first pair that matches, so "a/bc" must come before its prefix "a/b".
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(names))) {
		pairs = append(pairs, path, names[path])
	}
	return strings.NewReplacer(pairs...)
}

// A catalog is a set of entries that are checked together: everything under the PATH arguments or,
// with --installed, what one coding agent loads.
type catalog struct {
	set   agent.Set // the zero value if the input is PATH and not --installed
	gate  detector.Gate
	input detector.Input
}

func (w *workspace) catalogs() (catalogs []catalog) {
	for _, set := range w.sets {
		c := catalog{set, w.gate, w.input}
		c.gate.Policy.Agent, c.gate.Policy.DescriptionCut = set.Agent.ID, set.Agent.Cut
		c.input.Roots, c.input.Problems = set.Roots, set.Problems
		catalogs = append(catalogs, c)
	}
	if catalogs == nil {
		return []catalog{{gate: w.gate, input: w.input}}
	}
	return catalogs
}

// judgeEach applies every rule to each catalog separately.
func (w *workspace) judgeEach() (detector.Runs, error) {
	runs, err := w.openEach(w.Steps.Open)
	for i := range runs {
		runs[i].Report = runs[i].Index.Report()
	}
	return runs, err
}

// openEach builds an index of each catalog by calling open. There is one catalog for each agent with
// --installed, and otherwise just one. The Report field of each result is left empty.
func (w *workspace) openEach(open func(detector.Gate, context.Context, detector.Input) (*detector.Index, error)) (runs detector.Runs, err error) {
	for _, c := range w.catalogs() {
		index, err := open(c.gate, w.ctx, c.input)
		if err != nil {
			return nil, err
		}
		runs = append(runs, detector.Run{Agent: c.set.Agent.Name, Index: index, Budget: c.set.Budget})
	}
	return runs, nil
}

// indexWith returns the index of the first catalog that contains the entries left and right, each
// given by name or path. (With --installed there is one catalog for each agent.) If no catalog has
// both, it returns the index of the last catalog.
func (w *workspace) indexWith(left, right string) (index *detector.Index, err error) {
	for _, c := range w.catalogs() {
		if index, err = c.gate.Index(w.ctx, c.input); err != nil {
			return nil, err
		}
		if index.Has(left, right) {
			break
		}
	}
	return index, nil
}
