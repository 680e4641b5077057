package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// A Program is the command line as a value. A mutant of the command line is a copy with one of its
// Steps wrapped, in the same way as for a detector.Gate.
type Program struct {
	Version string
	// File is the path of the running executable, if it is known.
	File        string
	Environment []string
	working     string // replaces the working folder when looking for installed agents
	// Gate is the one that every command starts from. The settings and flags give it its policy.
	Gate  detector.Gate
	Steps Steps
	// Mutants are the mutants of the command line. They are listed together with those of package
	// mutants.
	Mutants []mutants.Mutant
}

// Steps are the replaceable steps between the arguments and the gate, and between the gate's report
// and the exit status.
type Steps struct {
	Parse        func(flags *pflag.FlagSet, arguments []string) error
	FindSettings func(folder string) (string, error)
	FindLabels   func(folder string) (string, error)
	// Overlay applies the flags that were given on top of the settings.
	Overlay      func(settings, flags detector.Policy, isGiven func(flag string) bool) detector.Policy
	Roots        func(git *gitfs.Git, paths []string, settingsFolder string, readsIgnored bool) ([]corpus.Root, error)
	Load         func(agent.Machine, agent.Agent) agent.Set
	ReadBaseline func(name string) (detector.Baseline, error)
	MergeBases   func(git *gitfs.Git, top, ref string) (commits []string, err error)
	Open         func(detector.Gate, context.Context, detector.Input) (*detector.Index, error)
	Store        func(detector.Gate, context.Context, string, detector.Input) (detector.IndexChanges, error)
	LookUp       func(detector.Gate, context.Context, string, detector.Input) (detector.Report, error)
	Render       func(out render.Printer, format string, report render.Report) error
	Status       func(detector.Outcome) Status
	// Exit chooses the exit status, given a command's result.
	Exit func(Status, error) Status
}

// New returns the program that main runs. version may be empty.
func New(version string) Program {
	return Program{
		Version: buildVersion(version), Environment: os.Environ(), Gate: detector.New(detector.DefaultPolicy()),
		Steps: Steps{
			Parse:        (*pflag.FlagSet).Parse,
			FindSettings: store.FindSettings,
			FindLabels:   store.FindLabels,
			Overlay:      overlay,
			Roots:        rootsOf,
			Load:         agent.Machine.Load,
			ReadBaseline: store.ReadBaseline,
			MergeBases:   (*gitfs.Git).MergeBases,
			Open:         detector.Gate.Open,
			Store:        detector.Gate.Store,
			LookUp:       detector.Gate.LookUp,
			Render:       render.Printer.Report,
			Status:       statusOf,
			Exit:         exitStatus,
		},
	}
}

// Run runs one command line to its end. main and the self-test's command checks both come through here.
func (p Program) Run(ctx context.Context, arguments []string, stdout, stderr io.Writer) Status {
	s := p.newSession(ctx, stdout, stderr)
	defer s.git.Close()
	return s.finish(s.guarded(arguments))
}

func (p Program) newSession(ctx context.Context, stdout, stderr io.Writer) *session {
	bar := newProgress(stderr)
	return &session{
		Program: p, ctx: ctx, git: gitfs.New(ctx, p.Environment),
		progress: bar, out: p.newPrinter(stdout, bar), log: p.newPrinter(stderr, bar),
	}
}

// Call implements selftest.Command. A call cannot change the working folder, so PWD says where it looks for agents.
func (p Program) Call(ctx context.Context, call selftest.Call) int {
	p.Gate, p.Environment = call.Gate, call.Environment
	p.working = p.getenv("PWD")
	return int(p.Run(ctx, call.Arguments, call.Stdout, io.Discard))
}

// Executable implements selftest.Command.
func (p Program) Executable() string { return p.File }

func (p Program) getenv(name string) string {
	for _, setting := range slices.Backward(p.Environment) {
		if value, isSet := strings.CutPrefix(setting, name+"="); isSet {
			return value
		}
	}
	return ""
}
