// Command mutatesource flips operators and takes out statements and branches, one at a time, and lists
// the changes that no test notices. It never edits a file: Go reads the
// changes from an overlay.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A trial says which changes to try, and against what.
type trial struct {
	targets, packages []string
	sample            int
	seed              uint64
	selfTestOnly      bool
	words             bool
}

func main() {
	log.SetFlags(0)
	var t trial
	flag.IntVar(&t.sample, "n", 200, "changes that compile to try")
	flag.Uint64Var(&t.seed, "seed", 1, "seed of the sample")
	flag.BoolVar(&t.selfTestOnly, "self-test-only", false, "leave out the unit tests, which take most of the time")
	flag.BoolVar(&t.words, "words", false, "swap true and false, min and max, break and continue, 0 and 1, in place of the usual changes")
	least := flag.Float64("least", 70, "percentage that must be killed")
	tests := flag.String("tests", "", "packages to test after the change's own, in order")
	flag.Parse()
	t.targets, t.packages = flag.Args(), strings.Fields(*tests)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	score, err := t.run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
	if score < *least {
		log.Fatalf("that is under %v%%", *least)
	}
}

func (t trial) run(ctx context.Context) (percent float64, err error) {
	all, err := collect(t.targets)
	if err != nil {
		return 0, err
	}
	all = slices.DeleteFunc(all, func(m mutation) bool { return m.swapsWord() != t.words })
	if len(all) == 0 {
		return 0, fmt.Errorf("nothing to mutate in %v", t.targets)
	}
	rand.New(rand.NewPCG(t.seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	scratch, err := os.MkdirTemp("", "mutate-source-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	// About one change in fifty does not compile, so twice the sample is plenty.
	built, err := build(ctx, scratch, all[:min(len(all), 2*t.sample)])
	if err != nil {
		return 0, err
	}
	judge := tester{program: built, packages: t.packages, selfTestOnly: t.selfTestOnly}
	folders := map[string]bool{}
	for _, m := range built.mutations {
		folders[m.folder()] = true
	}
	if control, err := judge.try(ctx, unchanged, slices.Sorted(maps.Keys(folders))...); err != nil || control.tests != survived {
		return 0, errors.Join(err, errors.New("the tests must pass on the unchanged source"))
	}

	tests, selfTests := tally{}, tally{}
	for _, id := range slices.Sorted(maps.Keys(built.mutations))[:min(t.sample, len(built.mutations))] {
		m := built.mutations[id]
		result, err := judge.try(ctx, id, m.folder())
		if err != nil {
			return 0, err
		}
		tests[result.tests]++
		if !decidesNothing.MatchString(filepath.ToSlash(m.at.Filename)) {
			selfTests[result.selfTest]++
		}
		if result.selfTest != killed {
			fmt.Printf("tests %s, self-test %s: %s\n", result.tests, result.selfTest, m)
		}
	}
	fmt.Printf("all changes: %s\nself-test alone, in code that decides findings: %s\n", tests, selfTests)
	fmt.Printf("drawn from %d with seed %d\n", len(all), t.seed)
	return tests.percent(), nil
}

// A tally counts verdicts. A time-out does not count as a kill.
type tally map[verdict]int

func (t tally) tried() int { return t[killed] + t[hung] + t[survived] }

func (t tally) percent() float64 { return 100 * float64(t[killed]) / float64(max(1, t.tried())) }

func (t tally) String() string {
	return fmt.Sprintf("%d of %d killed (%.1f%%), %d timed out, %d survived", t[killed], t.tried(), t.percent(), t[hung], t[survived])
}

// decidesNothing matches the code that has no effect on findings: code that ranks, plans,
// calibrates, stores, generates test data or runs a command.
var decidesNothing = regexp.MustCompile(`^(cmd|calibrate|corpus/(plant|sample|synth|parallel)|detector/internal/(ranking|decide|stored|nearby|yamlmap))/|^detector/(explain|prose|decide|newcomer)\.go|labelfile\.go`)

// collect returns the mutations in the given files and folders. It skips tests, oracles and test
// data.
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
	return all, nil
}
