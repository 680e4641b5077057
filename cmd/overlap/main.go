// Command overlap finds what is written twice in a catalog of agent skills or a Gherkin suite.
package main

import (
	"os"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/cli"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/proof"
)

// version is set by the Makefile.
var version string

func main() {
	program := cli.New(version)
	// If the path is unknown, the self-test omits the steps that start overlap as a new process.
	program.File, _ = os.Executable()
	program.Mutants = proof.Mutants()
	os.Exit(program.Main(os.Args[1:], os.Stdout, os.Stderr))
}
