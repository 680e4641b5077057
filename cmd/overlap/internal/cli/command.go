package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// A command is a subcommand of overlap, or the gate: the check that runs when no subcommand is given.
type command struct {
	name      string // empty for the gate
	arguments string
	summary   string
	example   string
	formats   []string // the values that --format accepts; the first is the default
	shared    []flagGroup
	// unused lists the shared flags that the command accepts, but that have no effect on it.
	unused []string
	// writesLabels is true if the command may create the labels file, which then need not exist.
	writesLabels bool
	// declare adds the command's own flags to flags, and returns the function that runs the command
	// once they are parsed.
	declare func(flags *pflag.FlagSet) runner
}

type runner func(s session, arguments []string) (Status, error)

// commandGroups lists the subcommands under their headings in --help, the most often needed first.
func commandGroups() []commandGroup {
	return []commandGroup{
		{"Act on findings", []command{explainCommand, reviewCommand, labelCommand, cleanupCommand}},
		{"Look closer", []command{routeCommand, scenariosCommand, actionsCommand, proseCommand}},
		{"Tune and test the gate", []command{calibrateCommand, scoreCommand, indexCommand, mutantsCommand, benchCommand}},
	}
}

type commandGroup struct {
	title    string
	commands []command
}

// commandIn returns the command that the first argument names, and the remaining arguments. If it
// names none, commandIn returns the gate and all the arguments. "help X" means "X --help".
func commandIn(arguments []string) (command, []string) {
	if len(arguments) == 0 {
		return gateCommand, nil
	} else if arguments[0] == "help" {
		return commandIn(append(slices.Clone(arguments[1:]), "--help"))
	}
	all := lists.FlatMap(commandGroups(), func(group commandGroup) []command { return group.commands })
	if c, isNamed := lists.Find(all, func(c command) bool { return c.name == arguments[0] }); isNamed {
		return c, arguments[1:]
	}
	return gateCommand, arguments
}

// dispatch picks the command, parses its flags into the session's options, and runs it.
func (s *session) dispatch(arguments []string) (Status, error) {
	c, arguments := commandIn(arguments)
	s.command = c
	title := strings.TrimSpace("overlap " + c.name)
	flags := pflag.NewFlagSet(title, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	s.options = options{flags: flags, asked: detector.DefaultPolicy()}
	s.asked.Levels = map[detector.Rule]corpus.Level{}
	for _, declare := range c.shared {
		declare(&s.options, flags)
	}
	run := c.declare(flags)
	flags.StringVar(&s.format, "format", c.formats[0], "`FORMAT` of the report: "+strings.Join(c.formats, ", "))
	asJSON := flags.Bool("json", false, "the same as --format json")
	help := flags.BoolP("help", "h", false, "show this help")
	version := flags.Bool("version", false, "print the version")
	if err := s.Steps.Parse(flags, withAgentJoined(arguments)); err != nil {
		return 0, fmt.Errorf("%w%s (see %s --help)", err, nearestFlag(flags, err), title)
	}
	if later, _ := commandIn([]string{flags.Arg(0)}); later.name != "" && c.name == "" && flags.ArgsLenAtDash() != 0 {
		return 0, fmt.Errorf("put the command first: overlap %s ... (or write ./%[1]s for a folder)", later.name)
	}
	if *asJSON && flags.Changed("format") && s.format != "json" {
		return 0, fmt.Errorf("--json and --format %s disagree", s.format)
	} else if *asJSON {
		s.format = "json"
	}
	switch clash := s.checkExclusive(); {
	case *help:
		s.help(c, title, flags)
		return statusPassed, nil
	case *version:
		s.out.Linef("overlap %s", s.Version)
		return statusPassed, nil
	case !slices.Contains(c.formats, s.format):
		return 0, fmt.Errorf("--format must be one of %s, not %q", strings.Join(c.formats, ", "), s.format)
	case clash != nil:
		return 0, clash
	}
	return run(*s, flags.Args())
}

func nearestFlag(flags *pflag.FlagSet, err error) string {
	typed, isUnknown := strings.CutPrefix(err.Error(), "unknown flag: --")
	if !isUnknown {
		return ""
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	nearest, _ := edlib.FuzzySearch(typed[:min(len(typed), 64)], names, edlib.OSADamerauLevenshtein) // It fails only for an unknown algorithm.
	if nearest == "" {
		return ""
	}
	return "; the nearest is --" + nearest
}

// commonFlags are the flags that --help lists under "Flags", in this order. A command's other flags
// follow under "More flags".
var commonFlags = []string{
	"installed", "candidate", "base", "staged", "baseline", "write-baseline", "self-test", "history", "evals", "keep", "list", "pairs", "from", "prune", "reason", "judge",
	"check", "write", "diff", "format", "top", "demo",
}

// help prints the usage of a command.
func (s *session) help(cmd command, title string, flags *pflag.FlagSet) {
	fmt.Fprintf(s.out, "%s\n\nUsage:    %s\nExample:  %s\n", cmd.summary, strings.TrimSpace(title+" [flags] "+cmd.arguments), cmd.example)
	common := lists.Filter(lists.Map(commonFlags, flags.Lookup), func(flag *pflag.Flag) bool { return flag != nil })
	var others []*pflag.Flag
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(common, flag) && !slices.Contains(cmd.unused, flag.Name) {
			others = append(others, flag)
		}
	})
	if cmd.name == "" {
		s.listCommands()
	}
	s.listFlags("Flags", common)
	s.listFlags("More flags", others)
	if cmd.unused != nil {
		fmt.Fprintf(s.out, "\nAccepted, but with no effect on this command: --%s\n", strings.Join(cmd.unused, " --"))
	}
	if cmd.name == "" {
		names := lists.Map(detector.Rules(), func(rule *detector.Definition) string { return string(rule.Name) })
		fmt.Fprint(s.out, "\nRules:\n")
		for line := range slices.Chunk(names, 10) {
			fmt.Fprintf(s.out, "  %s\n", strings.Join(line, " "))
		}
	}
	fmt.Fprint(s.out, "\nExit status: 0 nothing blocks, 1 something blocks, 2 bad usage or input, 3 overlap itself failed.\n")
}

func (s *session) listCommands() {
	for _, group := range commandGroups() {
		fmt.Fprintf(s.out, "\n%s:\n", group.title)
		for _, cmd := range group.commands {
			fmt.Fprintf(s.out, "  %-10s %s\n", cmd.name, cmd.summary)
		}
	}
}

func (s *session) listFlags(heading string, flags []*pflag.Flag) {
	fmt.Fprintf(s.out, "\n%s:\n", heading)
	for _, flag := range flags {
		value, usage := pflag.UnquoteUsage(flag)
		switch {
		case flag.Value.Type() == "bool":
			value = ""
		case flag.NoOptDefVal != "":
			value = "[" + value + "]"
		case !slices.Contains([]string{"", "[]", "0"}, flag.DefValue):
			usage += " (default " + flag.DefValue + ")"
		}
		fmt.Fprintf(s.out, "  %-22s %s\n", "--"+flag.Name+" "+value, usage)
	}
}
