package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/bench"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus/synth"
	"github.com/overlap-lint/overlap/detector"
)

const maxBenchSize = 1_000_000

var benchCommand = command{
	name:      "bench",
	arguments: "[PATH]",
	summary:   "Measure how the gate's speed scales with the size of a catalog.",
	example:   "overlap bench --sizes 33,300 --plot growth.svg",
	formats:   []string{"text", "json", "toon", "benchfmt"},
	shared:    []flagGroup{catalogFlags},
	unused:    []string{"allow-empty"},
	declare: func(flags *pflag.FlagSet) runner {
		var options bench.Options
		flags.Var(sizes{&options.Sizes, 2, maxBenchSize}, "sizes", "numbers of skills (default 33,300,600,3000)")
		flags.Var(count{&options.Samples, 1, 1000}, "samples", "timings of each side (default 6, or fewer where that takes over 8 s)")
		seed := countFlag(flags, "seed", 1, "seed of the synthetic catalogs")
		plot := flags.String("plot", "", "draw time by size in `FILE`.svg")
		folder := flags.String("write-corpus", "", "write a synthetic catalog of --sizes N into `DIR`, and exit")
		shape := flags.String("shape", string(synth.Ordinary), "`SHAPE` for --write-corpus: ordinary, template, scenarios or one-scenario")
		return func(s session, paths []string) (Status, error) {
			options.Seed, options.Progress = uint64(*seed), s.progress.stage("timing sizes", "")
			gate := detector.New(detector.DefaultPolicy())
			switch isReal := len(paths) > 0 || s.demo; {
			case flags.Changed("write-corpus") && (len(options.Sizes) != 1 || isReal || *folder == ""):
				return 0, errors.New("--write-corpus needs a folder and one size, such as --sizes 1000, and no PATH")
			case flags.Changed("write-corpus"):
				return statusPassed, s.writeCorpus(*folder, synth.Catalog{Shape: synth.Shape(*shape), Size: options.Sizes[0], Seed: options.Seed})
			case flags.Changed("shape"):
				return 0, errors.New("--shape goes with --write-corpus; give that folder as PATH to time it")
			case isReal:
				w, err := s.open(paths)
				if err != nil {
					return 0, err
				}
				gate, options.Roots = w.gate, w.input.Roots
			}
			return statusPassed, s.bench(gate, options, *plot)
		}
	},
}

func (s *session) bench(gate detector.Gate, options bench.Options, plot string) error {
	result, err := bench.Run(s.ctx, gate, options)
	if errors.Is(err, bench.ErrWrong) {
		return ours(err)
	} else if err != nil {
		return err
	}
	if plot != "" {
		err = s.writer().Plot(plot, render.GrowthChart(result).SVG())
	}
	if s.format == "benchfmt" {
		return errors.Join(err, ours(result.WriteBenchfmt(s.out)))
	}
	return errors.Join(err, s.emit(result, func() { s.out.Bench(result) }))
}

func (s *session) writeCorpus(folder string, catalog synth.Catalog) error {
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		return fmt.Errorf("%s is not empty", folder)
	}
	if err := catalog.Write(s.ctx, folder); err != nil {
		return err
	}
	answers := []byte("version: 1\nlabels:\n")
	for _, p := range catalog.Plants() {
		if p.Folders[0] != "" {
			answers = fmt.Appendf(answers, "  - {left: %s, right: %s, label: duplicate, reason: A planted %s.}\n", p.Folders[0], p.Folders[1], p.Rule)
		}
	}
	return s.writer().Labels(filepath.Join(folder, "answers.yaml"), func([]byte) ([]byte, error) { return answers, nil })
}
