package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/detector"
)

// commonFlags come first in help, in this order.
var commonFlags = []string{
	"installed", "candidate", "base", "staged", "baseline", "write-baseline", "self-test", "history", "evals", "keep", "list", "pairs", "from", "prune", "reason", "judge",
	"check", "write", "diff", "format", "top", "demo",
}

func (s *session) help(c command, title string, flags *pflag.FlagSet) {
	fmt.Fprintf(s.out, "%s\n\nUsage:    %s\nExample:  %s\n", c.summary, strings.TrimSpace(title+" [flags] "+c.arguments), c.example)
	var common, others []*pflag.Flag
	for _, name := range commonFlags {
		if flag := flags.Lookup(name); flag != nil {
			common = append(common, flag)
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(common, flag) {
			others = append(others, flag)
		}
	})
	s.listFlags("Flags", common)
	if c.name == "" {
		fmt.Fprint(s.out, "\nCommands:\n")
		for _, other := range commands()[1:] {
			fmt.Fprintf(s.out, "  %-10s %s\n", other.name, other.summary)
		}
	}
	s.listFlags("More flags", others)
	if c.name == "" {
		var names []string
		for _, rule := range detector.Rules() {
			names = append(names, string(rule.Name))
		}
		fmt.Fprint(s.out, "\nRules:\n")
		for line := range slices.Chunk(names, 10) {
			fmt.Fprintf(s.out, "  %s\n", strings.Join(line, " "))
		}
	}
	fmt.Fprint(s.out, "\nExit status: 0 nothing blocks, 1 something blocks, 2 bad usage or input, 3 overlap itself failed.\n")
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
