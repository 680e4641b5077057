package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

// A session is one run of one command: its options, and where it writes. Commands get it by value,
// after the flags are parsed.
type session struct {
	Program
	options
	command  command
	ctx      context.Context
	git      *gitfs.Git
	out, log render.Printer // stdout and stderr
	progress *progress
}

// emit prints document as JSON or TOON if one of those formats was chosen, and otherwise calls
// text.
func (s *session) emit(document any, text func()) error {
	if s.format == "json" || s.format == "toon" {
		return ours(s.out.Data(s.format, document))
	}
	text()
	return nil
}

// announce writes a line to stderr at once, for a command that may now take a while.
func (s *session) announce(format string, arguments ...any) {
	s.log.Linef("overlap: "+format, arguments...)
	_ = s.log.Flush() // The last Flush reports it.
}

func (s *session) writer() store.Writer {
	return store.Writer{Waiting: func(name string) { s.announce("waiting for another overlap that is writing %s", name) }}
}

// A workspace is the catalog that a command works on, with its settings and labels. session.open
// returns it complete.
type workspace struct {
	session

	paths  []string
	common string // the folder that contains all the paths; the search for settings and labels starts here
	gate   detector.Gate
	input  detector.Input
	sets   []agent.Set // what each agent loads; set only with --installed

	settingsFile, labelsFile string // empty if there is none
	// writtenLabels are the labels of labelsFile with their paths as written there. In input.Labels
	// they have the paths that reports use.
	writtenLabels []detector.Label
	// kept, if set, supplies the text of the settings and labels by path, instead of the disk. It
	// is used for a stored index and for the base commit.
	kept map[string][]byte

	// absentSubmodules has the reported paths of the submodules below PATH that are not checked
	// out.
	absentSubmodules []string
	// repositories are those around the paths, with their merge bases. It is nil without --base.
	repositories []*repositoryOfRoots
	realFolders  map[string]string // the cache of realFolder
}

// open finds the folders, the settings and the labels, and builds the gate. If flags limit the
// report to a change, it also reads what the change is compared with.
func (s *session) open(paths []string) (*workspace, error) {
	w := &workspace{session: *s, paths: paths, settingsFile: s.config, labelsFile: s.labels, realFolders: map[string]string{}}
	w.input.Progress = s.progress.stage("reading files", "comparing")
	for _, step := range []func() error{w.adoptOrigin, w.findCatalog, w.findUserFiles, w.findRoots, w.applyUserFiles, w.narrow} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// findCatalog works out which folders the arguments mean.
func (w *workspace) findCatalog() (err error) {
	switch {
	case w.flags.Changed("installed"):
		err = w.findInstalled()
	case w.demo && len(w.paths) > 0:
		return errors.New("--demo replaces PATH; give one or the other")
	case w.demo:
		w.input.Roots = []corpus.Root{sample.Demo()}
		return nil
	case len(w.paths) == 0:
		w.paths = []string{"."}
	}
	if w.input.Exists = fspath.Exists; w.common == "" {
		w.common = commonFolder(w.paths)
	}
	return err
}

// findUserFiles searches for the settings and the labels, unless flags have named them.
func (w *workspace) findUserFiles() error {
	if w.demo || w.kept != nil {
		return nil
	}
	var errSettings, errLabels error
	if w.settingsFile == "" {
		w.settingsFile, errSettings = w.Steps.FindSettings(w.common)
		w.settingsFile = fspath.FromWorkingFolder(w.settingsFile)
	}
	if w.labelsFile == "" && w.flags.Lookup("labels") != nil && !w.flags.Changed("labels") {
		w.labelsFile, errLabels = w.Steps.FindLabels(w.common)
		w.labelsFile = fspath.FromWorkingFolder(w.labelsFile)
	}
	return cmp.Or(errSettings, errLabels, w.checkNoneLeftOut())
}

func (w *workspace) findRoots() (err error) {
	if !w.demo && w.sets == nil {
		w.input.Roots, err = w.roots(w.paths)
	}
	if err == nil {
		w.input.Candidates, err = w.roots(w.candidates)
	}
	return err
}

// applyUserFiles reads the settings and the labels. The flags override the settings.
func (w *workspace) applyUserFiles() (err error) {
	policy := detector.DefaultPolicy()
	if w.settingsFile != "" {
		if policy, err = readKept(w, w.settingsFile, store.ReadSettings, detector.ParseSettings); err != nil {
			return err
		}
	}
	w.gate = w.Gate
	w.gate.Policy = w.Steps.Overlay(policy, w.asked, w.flags.Changed)
	return cmp.Or(w.gate.Policy.Validate(), w.applyLabels())
}

func (w *workspace) roots(paths []string) ([]corpus.Root, error) {
	return w.Steps.Roots(w.git, paths, filepath.Dir(w.settingsFile), w.noIgnore)
}

func rootsOf(git *gitfs.Git, paths []string, settingsFolder string, readsIgnored bool) (roots []corpus.Root, err error) {
	for _, path := range paths {
		root, err := corpus.OnDisk(path)
		if err != nil {
			return nil, err
		}
		root.Anchor = anchorOf(settingsFolder, root.Dir)
		if !readsIgnored {
			root.Ignored = git.Ignored(filepath.FromSlash(root.Dir))
		}
		roots = append(roots, root)
	}
	return roots, nil
}

// anchorOf returns the path of folder relative to settingsFolder, or "" if it is not inside it.
func anchorOf(settingsFolder, folder string) string {
	if anchor := fspath.Relative(settingsFolder, folder); filepath.IsLocal(anchor) {
		return filepath.ToSlash(anchor)
	}
	return ""
}

// conclude returns the exit status for a report. If nothing was read, it also returns an error that
// names the wanted kind of file.
func (w *workspace) conclude(report detector.Report, wanted string) (Status, error) {
	if report.Outcome == detector.Incomplete && report.Coverage.IsEmpty() {
		return statusBadInput, w.nothingRead(wanted)
	}
	if w.demo && report.Outcome == detector.Blocked {
		return statusPassed, nil
	}
	return w.Steps.Status(report.Outcome), nil
}

func (w *workspace) nothingRead(wanted string) error {
	return fmt.Errorf("no %s could be read in %s%s; pass --allow-empty if there is none yet", wanted, strings.Join(w.paths, ", "), w.kindsHint())
}

func (w *workspace) kindsHint() string {
	if len(w.gate.Policy.KindsRead()) < len(corpus.Kinds()) {
		return " (the setting kinds leaves some entries out)"
	}
	return ""
}

// ours marks a non-nil error as a failure of overlap itself.
func ours(err error) error {
	if err != nil {
		return toolError{err}
	}
	return nil
}
