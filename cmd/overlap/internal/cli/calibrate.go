package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/chart"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
)

var calibrateCommand = command{
	name:      "calibrate",
	arguments: "[PATH]",
	summary:   "Find the max-overlap that suits a catalog, and what it would catch.",
	example:   "overlap calibrate --write skills",
	formats:   dataFormats,
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.thresholdFlags(flags)
		s.outcomeFlags(flags)
		s.labelsFlag(flags)
		var commits int
		flags.Var(count{&commits, 1, maxCount}, "history",
			"only report which of the last `N` commits to the catalog the gate would have blocked")
		options := calibrate.DefaultOptions()
		flags.Var(sizes{&options.Sizes, 2, maxCount}, "sizes", "sizes of the random subsets (default 12,20,33, then doubling, then the whole)")
		flags.Var(count{&options.Trials, 1, calibrate.MaxTrials}, "trials", "subsets to draw at each size")
		seed := countFlag(flags, "seed", int(options.Seed), "seed of the subsets, and of the sample for reach")
		check := flags.Bool("check", false, "compute only the band, and exit 1 if max-overlap is outside it")
		write := flags.Bool("write", false, "set the recommended value in "+store.SettingsName)
		plot := flags.String("plot", "", "draw the ceiling by size, and the sweep, in `FILE`.svg")
		return func(paths []string) (Status, error) {
			if err := errors.Join(s.openWithLabels(paths), exclusive(flags, "write", "demo", "check")); err != nil {
				return 0, err
			}
			if flags.Changed("history") {
				return statusPassed, s.writeHistory(commits)
			}
			index, err := s.gate.Index(s.ctx, s.input)
			if err != nil {
				return 0, err
			}
			outcome := s.warnOfUnjudged(index)
			if index.IsEmpty() && !s.gate.Policy.AllowEmpty {
				return 0, s.nothingRead(skillFile)
			}
			if *check && !flags.Changed("plot") {
				advice := calibrate.Advise(index)
				return s.checkBand(advice, outcome), s.emit(struct {
					Schema int `json:"schema"`
					calibrate.Advice
				}{render.Schema, advice}, func() { s.out.BandCheck(advice) })
			}
			options.Seed, options.Progress = uint64(*seed), s.progress.stage("planting duplicates", "")
			result, err := calibrate.Run(s.ctx, index, options)
			if err != nil {
				return 0, err
			}
			if flags.Changed("plot") {
				err = s.writer().Plot(*plot, chart.Stacked(render.CeilingChart(result), render.SweepChart(result)))
			}
			written := ""
			if *write && err == nil {
				written, err = s.writeThreshold(result, outcome)
			}
			if *check {
				outcome = s.checkBand(result.Advice, outcome)
			}
			return outcome, errors.Join(err, s.emit(struct {
				Schema int `json:"schema"`
				calibrate.Result
			}{render.Schema, result}, func() { s.out.Calibration(result, written) }))
		}
	},
}

// checkBand returns the exit status of --check, given the status of reading the catalog.
func (s *session) checkBand(advice calibrate.Advice, outcome Status) Status {
	if outcome == statusPassed && advice.NeedsChange() && !s.demo {
		return statusBlocked
	}
	return outcome
}

// writeThreshold saves the recommended max-overlap in the settings file. It returns the file's
// name, or "" if there is no value to recommend.
func (s *session) writeThreshold(result calibrate.Result, outcome Status) (string, error) {
	if outcome != statusPassed {
		return "", errors.New("nothing was written: the ceiling may be in a file that could not be judged")
	}
	if result.Recommended == nil {
		s.log.Linef("overlap: nothing was written: there is no value to recommend")
		return "", nil
	}
	name := s.config
	if name == "" {
		// Settings in the working folder apply to every PATH below it, so prefer that folder.
		folder := s.common
		if filepath.IsLocal(folder) && store.FindRepository(folder) == store.FindRepository(".") {
			folder = "."
		}
		name = filepath.Join(folder, store.SettingsName)
	}
	if len(s.input.Roots) == 1 && s.input.Roots[0].Anchor != "." {
		s.log.Linef("overlap: the value was measured on %s alone, and applies to everything that %s governs", s.paths[0], name)
	}
	if err := s.writer().MaxOverlap(name, *result.Recommended); err != nil {
		return "", err
	}
	return name, nil
}

func (s *session) writeHistory(commits int) error {
	if err := exclusive(s.flags, "history", "demo", "write", "check", "plot"); err != nil {
		return err
	}
	history, err := s.replay(commits)
	if err != nil {
		return fmt.Errorf("--history: %w", err)
	}
	return s.emit(struct {
		Schema  int               `json:"schema"`
		History calibrate.History `json:"history"`
	}{render.Schema, history}, func() { s.out.History(history) })
}
