// Command mutatesource flips operators and takes out statements and branches, one at a time, and lists
// the changes that no test notices. It never edits a file: go test reads each
// change from an overlay.
package main

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	sample := flag.Int("n", 200, "mutants that compile to try")
	seed := flag.Uint64("seed", 1, "seed of the sample")
	least := flag.Float64("least", 70, "percentage that must be killed")
	tests := flag.String("tests", "./...", "packages to test after the mutant's own, in order")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	score, err := run(ctx, flag.Args(), strings.Fields(*tests), *sample, *seed)
	stop()
	if err != nil {
		log.Fatal(err)
	}
	if score < *least {
		log.Fatalf("that is under %v%%", *least)
	}
}

func run(ctx context.Context, targets, packages []string, sample int, seed uint64) (percent float64, err error) {
	mutations, err := collect(targets)
	if err != nil {
		return 0, err
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(mutations), func(i, j int) { mutations[i], mutations[j] = mutations[j], mutations[i] })
	scratch, err := os.MkdirTemp("", "mutate-source-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	t := tester{scratch: scratch, packages: packages}
	if err := t.prove(ctx, mutations[0].at.Filename); err != nil {
		return 0, err
	}

	tests, selfTests := tally{}, tally{}
	for _, m := range mutations {
		result, err := t.try(ctx, m)
		if err != nil {
			return 0, err
		}
		tests[result.tests]++
		if !decidesNothing.MatchString(filepath.ToSlash(m.at.Filename)) {
			selfTests[result.selfTest]++
		}
		if result.selfTest == survived || result.selfTest == hung {
			fmt.Printf("tests %s, self-test %s: %s\n", result.tests, result.selfTest, m)
		}
		if tests.tried() == sample {
			break
		}
	}
	fmt.Printf("unit tests: %s\nself-test alone, in code that decides findings: %s\n", tests, selfTests)
	fmt.Printf("%d more did not compile; drawn from %d with seed %d\n", tests[uncompiled], len(mutations), seed)
	return tests.percent(), nil
}

// A tally counts verdicts. A time-out is no kill.
type tally map[verdict]int

func (t tally) tried() int { return t[killed] + t[hung] + t[survived] }

func (t tally) percent() float64 { return 100 * float64(t[killed]) / float64(max(1, t.tried())) }

func (t tally) String() string {
	return fmt.Sprintf("%d of %d killed (%.1f%%), %d timed out, %d survived", t[killed], t.tried(), t.percent(), t[hung], t[survived])
}

// decidesNothing is the code that decides no finding: it ranks, plans, calibrates, stores, makes test data or runs a command.
var decidesNothing = regexp.MustCompile(`^(cmd|calibrate|corpus/(plant|sample|synth|parallel)|detector/internal/(ranking|decide|stored|nearby|yamlmap))/|^detector/(explain|prose|decide|newcomer)\.go|labelfile\.go`)

// collect takes files and folders. It leaves out tests, and the oracles and test data, which are the tests' side.
func collect(targets []string) (all []mutation, err error) {
	for _, target := range targets {
		err := filepath.WalkDir(target, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && slices.Contains([]string{"oracle", "synth", "sample"}, entry.Name()):
				return filepath.SkipDir
			case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_other.go") || strings.HasSuffix(name, "_test.go"):
				return nil
			}
			mutations, err := mutationsOf(name)
			all = append(all, mutations...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("nothing to mutate in %v", targets)
	}
	return all, nil
}
