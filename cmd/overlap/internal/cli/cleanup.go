package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

var cleanupCommand = command{
	name:      "cleanup",
	arguments: "[PATH...]",
	summary:   "Say which skills can go, which to keep, and what would be lost. It edits nothing.",
	example:   "overlap cleanup --demo",
	formats:   append(slices.Clone(dataFormats), "brief"),
	shared:    []flagGroup{catalogFlags, installedFlag, thresholdFlags, labelsFlag},
	declare: func(flags *pflag.FlagSet) runner {
		top := countFlag(flags, "top", 20, "groups to show as text; 0 is all")
		keep := flags.StringArray("keep", nil, "never drop what matches `GLOB`, and keep it first; may be repeated")
		return func(s session, paths []string) (Status, error) {
			if at := slices.IndexFunc(*keep, func(glob string) bool { return !doublestar.ValidatePattern(glob) }); at >= 0 {
				return 0, fmt.Errorf("--keep: %q is not a valid glob", (*keep)[at])
			}
			w, runs, err := s.openAndJudge(paths)
			if err != nil {
				return 0, err
			}
			advice := runs.Cleanup(w.matcher(*keep))
			advice.FindReferences(w.input.Roots)
			plan := render.NewPlan(advice).WithCommands(w.catalogArguments())
			plan.IsInstalled = w.sets != nil
			result, empty := w.concludeUnblocked(runs.Report())
			if w.format == "brief" {
				w.out.BriefPlan(plan)
				return result, empty
			}
			return result, errors.Join(empty, w.emit(plan, func() { w.out.Plan(plan, *top) }))
		}
	},
}

// matcher returns a function that reports whether one of globs names the entry with a given main file.
// A glob may match the entry's path, relative or absolute, or any name that is shown for an installed
// entry, such as "money:bill-chaser" or "~/.claude/skills/x".
func (w *workspace) matcher(globs []string) func(main string) bool {
	for _, glob := range lists.Filter(globs, filepath.IsAbs) {
		globs = append(globs, filepath.ToSlash(fspath.FromWorkingFolder(glob)))
	}
	isNamed := map[string]bool{}
	for _, e := range w.input.OnMachine {
		for _, name := range []string{e.Called, e.Plugin + ":" + e.Called, e.Place} {
			isNamed[e.Main] = isNamed[e.Main] || corpus.Matches(nil, globs, name)
		}
	}
	return func(main string) bool { return isNamed[main] || corpus.Matches(w.input.Roots, globs, main) }
}

// openAndJudge opens a catalog, and applies every rule to it.
func (s *session) openAndJudge(paths []string) (*workspace, detector.Runs, error) {
	w, err := s.open(paths)
	if err != nil {
		return nil, nil, err
	}
	runs, err := w.judgeEach()
	return w, runs, err
}
