// Command overlap finds what is written twice in a catalog of agent skills or a Gherkin suite.
package main

import (
	"os"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/cli"
)

// version is set by the Makefile.
var version string

func main() {
	os.Exit(cli.Main(version, os.Args[1:], os.Stdout, os.Stderr))
}
