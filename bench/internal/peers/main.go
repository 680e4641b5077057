//go:build linux

// Command peers times overlap beside other tools, and beside itself on larger
// catalogs. The commands take turns, so a slow spell of the machine hits all alike.
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/overlap-lint/overlap/detector"
)

//go:embed cosine.py
var cosineScript string

var (
	overlap = flag.String("overlap", "", "absolute path of the overlap binary")
	jscpd   = flag.String("jscpd", "", "absolute path of jscpd")
	python  = flag.String("python", "", "absolute path of a Python that has scikit-learn")
	growth  = flag.Bool("growth", false, "time synthetic catalogs, kept in FOLDER, instead of peers")
	rounds  = flag.Int("rounds", 7, "timings of each command, after one to warm up")
)

// A job is one command. Its time is given as a multiple of that of the job it is measured against.
type job struct {
	name, against, folder string
	command               []string
	seconds               []float64
	peakKiB               int64
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 || *rounds < 1 {
		log.Fatal("usage: peers [flags] FOLDER")
	}
	run := comparePeers
	if *growth {
		run = compareSizes
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func comparePeers(folder string) error {
	cosine := []string{*python, "-c", cosineScript, "."}
	err := race([]job{
		{name: "floor", folder: folder, command: []string{"find", ".", "-name", "*.md", "-exec", "cat", "{}", "+"}},
		{name: "gate", against: "floor", folder: folder, command: []string{*overlap}},
		{name: "jscpd", against: "gate", folder: folder, command: []string{*jscpd, "--silent", "."}},
		{name: "prose", against: "floor", folder: folder, command: []string{*overlap, "prose"}},
		{name: "scikit-learn", against: "gate prose", folder: folder, command: cosine},
	})
	if err != nil {
		return err
	}
	theirs, _, errTheirs := execute(folder, append(cosine, "--pairs"), true)
	ours, _, errOurs := execute(folder, []string{*overlap, "prose", "--json"}, true)
	var ranking struct{ Candidates []detector.Resemblance }
	if err := errors.Join(errTheirs, errOurs, json.Unmarshal(ours, &ranking)); err != nil {
		return err
	}
	onlyTheirs, onlyOurs := map[string]bool{}, 0
	for pair := range strings.Lines(string(theirs)) {
		onlyTheirs[pair] = true
	}
	for _, c := range ranking.Candidates {
		pair := min(c.APath, c.BPath) + "\t" + max(c.APath, c.BPath) + "\n"
		if !onlyTheirs[pair] {
			onlyOurs++
		}
		delete(onlyTheirs, pair)
	}
	fmt.Printf("\nprose lists %d pairs; %d are only its own, and %d only scikit-learn's\n", len(ranking.Candidates), onlyOurs, len(onlyTheirs))
	return nil
}

func compareSizes(folder string) error {
	jobs := []job{
		{name: "ordinary-1000"}, {name: "ordinary-10000", against: "ordinary-1000"}, {name: "ordinary-100000", against: "ordinary-10000"},
		{name: "template-10000", against: "ordinary-10000"},
		{name: "scenarios-10000"}, {name: "scenarios-100000", against: "scenarios-10000"}, {name: "one-scenario-10000", against: "scenarios-10000"},
	}
	for i := range jobs {
		j := &jobs[i]
		j.folder, j.command = filepath.Join(folder, j.name), []string{*overlap}
		if _, err := os.Stat(j.folder); err == nil {
			continue
		}
		dash := strings.LastIndexByte(j.name, '-')
		write := []string{*overlap, "bench", "--write-corpus", j.folder, "--shape", j.name[:dash], "--sizes", j.name[dash+1:]}
		if _, _, err := execute(".", write, false); err != nil {
			return err
		}
	}
	return race(jobs)
}

func race(jobs []job) error {
	for round := range *rounds + 1 {
		for i := range jobs {
			j, start := &jobs[i], time.Now()
			_, peak, err := execute(j.folder, j.command, false)
			if err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
			if round > 0 {
				j.seconds, j.peakKiB = append(j.seconds, time.Since(start).Seconds()), max(j.peakKiB, peak)
			}
		}
	}
	medians := map[string]float64{}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "command\tmedian\trange\tpeak memory\tratio")
	for _, j := range jobs {
		slices.Sort(j.seconds)
		medians[j.name] = j.seconds[len(j.seconds)/2]
		var ratios []string
		for other := range strings.FieldsSeq(j.against) {
			ratios = append(ratios, strconv.FormatFloat(medians[j.name]/medians[other], 'f', 1, 64)+" × "+other)
		}
		fmt.Fprintf(table, "%s\t%.2f s\t%.2f-%.2f\t%d MiB\t%s\n", j.name, medians[j.name], j.seconds[0],
			j.seconds[len(j.seconds)-1], j.peakKiB>>10, strings.Join(ratios, ", "))
	}
	return table.Flush()
}

// execute takes exit status 1 from overlap, which means findings, as success.
func execute(folder string, arguments []string, keepOutput bool) (output []byte, peakKiB int64, err error) {
	command := exec.Command(arguments[0], arguments[1:]...)
	command.Dir, command.Stderr = folder, os.Stderr
	if keepOutput {
		output, err = command.Output()
	} else {
		err = command.Run()
	}
	if err != nil && (arguments[0] != *overlap || command.ProcessState.ExitCode() != 1) {
		return nil, 0, err
	}
	return output, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss, nil
}
