package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/detector"
)

const everyAgent = "all"

func (s *session) installedFlag(flags *pflag.FlagSet) {
	flags.StringVar(&s.installed, "installed", "",
		"read what an agent loads here, in place of PATH; `AGENT` is one of "+strings.Join(agent.IDs(), ", "))
	flags.Lookup("installed").NoOptDefVal = everyAgent
}

// withAgentJoined lets --installed take its value as other flags do, though it needs none.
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

// findInstalled fills s.sets. The input gets the roots of them all, so that any path can be spelt and read.
func (s *session) findInstalled(paths []string) error {
	among := agent.All()
	named, isKnown := agent.Named(s.installed)
	if len(paths) > 0 || !isKnown && s.installed != everyAgent {
		return fmt.Errorf("--installed stands in for PATH, and takes one of %s, or nothing", strings.Join(agent.IDs(), ", "))
	} else if isKnown {
		among = []agent.Agent{named}
	}
	working, err := filepath.Abs(cmp.Or(s.working, "."))
	if err := cmp.Or(err, exclusive(s.flags, "installed", "demo", "base", "index")); err != nil {
		return err
	}
	machine := agent.Machine{
		Working: working, Repository: store.FindRepository(working), Home: cmp.Or(s.getenv("HOME"), s.getenv("USERPROFILE")), Getenv: s.getenv,
	}
	found, err := machine.Found(among)
	for _, a := range found {
		s.sets = append(s.sets, s.Steps.Load(machine, a))
		s.input.Roots = append(s.input.Roots, s.sets[len(s.sets)-1].Roots...)
		s.paths = append(s.paths, "what "+a.Name+" loads")
	}
	s.common = fromWorkingFolder(working)
	return err
}

// A catalog is one run of the gate: all of PATH, or what one agent loads.
type catalog struct {
	agent agent.Agent // the zero value for PATH
	gate  detector.Gate
	input detector.Input
}

func (s *session) catalogs() (catalogs []catalog) {
	for _, set := range s.sets {
		c := catalog{set.Agent, s.gate, s.input}
		c.gate.Policy.DescriptionCut, c.input.Roots, c.input.Problems = set.Agent.Cut, set.Roots, set.Problems
		catalogs = append(catalogs, c)
	}
	if catalogs == nil {
		return []catalog{{gate: s.gate, input: s.input}}
	}
	return catalogs
}

// judgeEach applies every rule to each catalog apart.
func (s *session) judgeEach() (runs detector.Runs, err error) {
	for _, c := range s.catalogs() {
		index, err := s.Steps.Open(c.gate, s.ctx, c.input)
		if err != nil {
			return nil, err
		}
		runs = append(runs, detector.Run{Agent: c.agent.Name, Index: index, Report: index.Report()})
	}
	return runs, nil
}

// indexWith reads the first catalog that has two entries, each given by name or path. If none has, it is the last.
func (s *session) indexWith(left, right string) (index *detector.Index, err error) {
	for _, c := range s.catalogs() {
		if index, err = c.gate.Index(s.ctx, c.input); err != nil {
			return nil, err
		}
		if index.Has(left, right) {
			break
		}
	}
	return index, nil
}
