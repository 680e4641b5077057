package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// commonFlags come first in help, in this order.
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
