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
	"github.com/overlap-lint/overlap/corpus/fspath"
)

var calibrateCommand = command{
	name:      "calibrate",
	arguments: "[PATH]",
	summary:   "Find the max-overlap that suits a catalog, and what it would catch.",
	example:   "overlap calibrate --write skills",
	formats:   dataFormats,
	shared:    []flagGroup{catalogFlags, thresholdFlags, outcomeFlags, labelsFlag},
	declare: func(flags *pflag.FlagSet) runner {
		c := calibration{Options: calibrate.DefaultOptions()}
		var commits int
		flags.Var(count{&commits, 1, maxCount}, "history",
			"only report which of the last `N` commits to the catalog the gate would have blocked")
		flags.Var(sizes{&c.Sizes, 2, maxCount}, "sizes", "sizes of the random subsets (default 12,20,33, then doubling, then the whole)")
		flags.Var(count{&c.Trials, 1, calibrate.MaxTrials}, "trials", "subsets to draw at each size")
		seed := countFlag(flags, "seed", int(c.Seed), "seed of the subsets, and of the sample for reach")
		flags.BoolVar(&c.checks, "check", false, "compute only the band, and exit 1 if max-overlap is outside it")
		flags.BoolVar(&c.writes, "write", false, "set the recommended value in "+store.SettingsName)
		flags.StringVar(&c.plot, "plot", "", "draw the ceiling by size, and the sweep, in `FILE`.svg")
		return func(s session, paths []string) (Status, error) {
			c.Seed, c.Progress = uint64(*seed), s.progress.stage("planting duplicates", "")
			switch w, err := s.open(paths); {
			case err != nil:
				return 0, err
			case flags.Changed("history"):
				return statusPassed, w.writeHistory(commits)
			default:
				return w.calibrate(c)
			}
		}
	},
}

// A calibration holds the flags of the calibrate command.
type calibration struct {
	calibrate.Options
	checks, writes bool
	plot           string
}

func (w *workspace) calibrate(c calibration) (Status, error) {
	index, outcome, err := w.index()
	if err != nil {
		return 0, err
	}
	if index.IsEmpty() && !w.gate.Policy.AllowEmpty {
		return 0, w.nothingRead(skillFile)
	}
	if c.checks {
		advice := calibrate.Advise(index)
		if outcome == statusPassed && advice.NeedsChange() && !w.demo {
			outcome = statusBlocked
		}
		if !w.flags.Changed("plot") {
			return outcome, w.emit(advice, func() { w.out.BandCheck(advice) })
		}
	}
	result, err := calibrate.Run(w.ctx, index, c.Options)
	if err != nil {
		return 0, err
	}
	if w.flags.Changed("plot") {
		err = w.writer().Plot(c.plot, chart.Stacked(render.CeilingChart(result), render.SweepChart(result)))
	}
	written := ""
	if c.writes && err == nil {
		written, err = w.writeThreshold(result, outcome)
	}
	return outcome, errors.Join(err, w.emit(result, func() { w.out.Calibration(result, written) }))
}

func (w *workspace) writeHistory(commits int) error {
	history, err := w.replay(commits)
	if err != nil {
		return fmt.Errorf("--history: %w", err)
	}
	return w.emit(struct {
		History calibrate.History `json:"history"`
	}{history}, func() { w.out.History(history) })
}

// writeThreshold saves the recommended max-overlap in the settings file. It returns the file's
// name, or "" if there is no value to recommend.
func (w *workspace) writeThreshold(result calibrate.Result, outcome Status) (string, error) {
	if outcome != statusPassed {
		return "", errors.New("nothing was written: the ceiling may be in a file that could not be judged")
	}
	if result.Recommended == nil {
		w.log.Linef("overlap: nothing was written: there is no value to recommend")
		return "", nil
	}
	name := w.settings.name
	if name == "" {
		// There is no settings file yet. Create it in the working folder if that contains the PATHs
		// and is in the same repository, since it then applies to every PATH below that folder.
		folder := w.common
		if filepath.IsLocal(folder) && fspath.Repository(folder) == fspath.Repository(".") {
			folder = "."
		}
		name = filepath.Join(folder, store.SettingsName)
	}
	if len(w.input.Roots) == 1 && w.input.Roots[0].Anchor != "." {
		w.log.Linef("overlap: the value was measured on %s alone, and applies to everything that %s governs", w.paths[0], name)
	}
	if err := w.writer().MaxOverlap(name, *result.Recommended); err != nil {
		return "", err
	}
	return name, nil
}
