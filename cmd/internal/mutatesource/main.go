// Command mutatesource makes small changes to the source, one at a time, and lists those that no
// test notices. It never edits a file: it passes the changed text to the go command with -overlay.
//
// All the changes of a run are compiled into one program. Each has a number, and takes effect only
// if that number is chosen at run time. So the source is compiled only once, and trying a change
// means choosing its number and running the tests.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/overlap-lint/overlap/corpus/lists"
)

var (
	sample       = flag.Int("n", 200, "changes to try")
	seed         = flag.Uint64("seed", 1, "seed of the sample")
	selfTestOnly = flag.Bool("self-test-only", false, "leave out the unit tests, which take most of the time")
	least        = flag.Float64("least", 70, "percentage that must be killed")
	packages     = flag.String("tests", "", "packages to test after the change's own, in order")
)

// A verdict is the result of running the tests with one change to the source. The change is "killed"
// if a test fails. A time-out does not count as that.
type verdict string

const (
	killedBySelfTest verdict = "killed by the self-test"
	killedByTests    verdict = "killed by the unit tests"
	timedOut         verdict = "timed out"
	survived         verdict = "survived"
)

// These time limits are several times the usual duration of the self-test and of the slowest
// package's tests.
const (
	selfTestTime = 15 * time.Second
	testTime     = 2 * time.Minute
)

// memoryKiB limits memory, so that a change that appends forever cannot exhaust the machine.
const memoryKiB = "4000000"

func main() {
	log.SetFlags(0)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	percent, err := run(ctx, flag.Args())
	stop()
	if err != nil {
		log.Fatal(err)
	}
	if percent < *least {
		log.Fatalf("that is under %v%%", *least)
	}
}

// run tries a random sample of the possible changes to the files and folders in targets. It returns
// the percentage of them that were killed, that is, made the self-test or a unit test fail.
func run(ctx context.Context, targets []string) (percent float64, err error) {
	all, err := collect(targets)
	if err != nil || len(all) == 0 {
		return 0, errors.Join(err, fmt.Errorf("nothing to mutate in %v", targets))
	}
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	chosen := all[:min(len(all), *sample)]

	scratch, err := os.MkdirTemp("", "mutate-source-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	built := program{scratch}
	if err := built.build(ctx, chosen); err != nil {
		return 0, err
	}
	folders := lists.Map(chosen, func(m mutation) string { return "./" + filepath.Dir(m.at.Filename) })
	if result, err := built.try(ctx, noMutation, lists.Set(folders)...); result != survived {
		return 0, errors.Join(err, errors.New("the tests must pass on the unchanged source"))
	}

	counts := map[verdict]int{}
	for id, m := range chosen {
		result, err := built.try(ctx, id, folders[id])
		if err != nil {
			return 0, err
		}
		counts[result]++
		if result != killedBySelfTest {
			fmt.Printf("%s: %s: %s\n", result, m.at, m.about)
		}
	}
	percent = 100 * float64(counts[killedBySelfTest]+counts[killedByTests]) / float64(len(chosen))
	fmt.Printf("%.1f%% of %d changes killed, drawn from %d with seed %d: %v\n", percent, len(chosen), len(all), *seed, counts)
	return percent, nil
}

// try turns on mutation id, and runs the self-test. If that passes, it runs the unit tests until one
// fails: those of the packages in the parameter first, and then those named by -tests.
func (p program) try(ctx context.Context, id int, first ...string) (verdict, error) {
	if err := os.WriteFile(p.choice(), []byte(strconv.Itoa(id)), 0o600); err != nil {
		return "", err
	}
	result := test(ctx, selfTestTime, killedBySelfTest, p.binary(), "--self-test", "--demo")
	for _, name := range slices.Concat(first, strings.Fields(*packages)) {
		if result != survived || *selfTestOnly {
			break
		}
		result = test(ctx, testTime, killedByTests, "go", "test", "-overlay", p.overlay(), "-vet=off", "-count=1", "-short", "-failfast", name)
	}
	return result, ctx.Err()
}

// test runs a command within limits of time and memory. It returns ifFailed if the command fails.
func test(ctx context.Context, limit time.Duration, ifFailed verdict, words ...string) verdict {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	command := exec.CommandContext(ctx, "sh", append([]string{"-c", `ulimit -d "$0"; exec "$@"`, memoryKiB}, words...)...)
	// "go test" passes an interrupt on to the test. A kill would leave the test running.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 5 * time.Second
	switch err := command.Run(); {
	case ctx.Err() != nil:
		return timedOut
	case err != nil:
		return ifFailed
	default:
		return survived
	}
}
