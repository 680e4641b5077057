// Command mutatesource flips operators in the source, one at a time, and lists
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
	"strings"
)

func main() {
	log.SetFlags(0)
	sample := flag.Int("n", 200, "mutants that compile to try")
	seed := flag.Uint64("seed", 1, "seed of the sample")
	least := flag.Float64("least", 90, "percentage that must be killed")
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

	counts := map[verdict]int{}
	tried := func() int { return counts[killed] + counts[hung] + counts[survived] }
	for _, m := range mutations {
		result, err := t.try(ctx, m)
		if err != nil {
			return 0, err
		}
		if counts[result]++; result == survived || result == hung {
			fmt.Printf("%s %s\n", result, m)
		}
		if tried() == sample {
			break
		}
	}
	percent = 100 * float64(counts[killed]+counts[hung]) / float64(max(1, tried()))
	fmt.Printf("%d of %d mutants killed (%.1f%%), %d of them by hanging; %d more did not compile; drawn from %d with seed %d\n",
		counts[killed]+counts[hung], tried(), percent, counts[hung], counts[uncompiled], len(mutations), seed)
	return percent, nil
}

// collect takes files and folders. It leaves out tests, and the oracles, which are the tests' side.
func collect(targets []string) (all []mutation, err error) {
	for _, target := range targets {
		err := filepath.WalkDir(target, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && entry.Name() == "oracle":
				return filepath.SkipDir
			case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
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
