package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

// A session is one run of one command. Its options come from the flags, and open fills in the rest.
type session struct {
	Program
	options
	console
	ctx context.Context

	mayLackLabels bool              // --labels may name a file that is not written yet
	realFolders   map[string]string // the cache of realFolder

	// These fields are set by open.
	paths  []string
	common string // the folder that contains all the paths; the search for settings and labels starts here
	gate   detector.Gate
	input  detector.Input
	sets   []agent.Set // what each agent loads; set only with --installed
	// kept, if set, supplies the text of the settings and labels by path, instead of the disk. It
	// is used for a stored index and for the base commit.
	kept  map[string][]byte
	views []*gitfs.View // the git views that input reads from, to be closed at the end
	// absentSubmodules has the reported paths of the submodules below PATH that are not checked
	// out.
	absentSubmodules []string
	// base is the repository around PATH and its merge bases. It is nil without --base.
	base *repositoryOfRoots
}

// open finds the folders and the settings, and builds the gate.
func (s *session) open(paths []string) error {
	s.input.Progress = s.progress.stage("reading files", "comparing")
	switch {
	case s.flags.Changed("installed"):
		if err := s.findInstalled(paths); err != nil {
			return err
		}
	case s.demo && len(paths) > 0:
		return errors.New("--demo replaces PATH; give one or the other")
	case s.demo:
		s.input.Roots = []corpus.Root{sample.Demo()}
	case len(paths) == 0:
		s.paths = []string{"."}
	default:
		s.paths = paths
	}
	if !s.demo {
		s.input.Exists, s.common = store.Exists, cmp.Or(s.common, commonFolder(s.paths))
	}
	if s.config == "" && !s.demo && s.kept == nil {
		found, err := s.Steps.FindSettings(s.common)
		if err != nil {
			return err
		}
		s.config = fromWorkingFolder(found)
	}
	if s.sets == nil {
		roots, err := s.roots(s.paths)
		if err != nil {
			return err
		}
		s.input.Roots = append(s.input.Roots, roots...)
	}
	policy, err := s.policy()
	s.gate = s.Gate
	s.gate.Policy = policy
	return cmp.Or(err, s.findLabels(), s.checkNoneLeftOut())
}

func (s *session) roots(paths []string) ([]corpus.Root, error) {
	return s.Steps.Roots(s.ctx, paths, filepath.Dir(s.config), s.noIgnore)
}

func rootsOf(ctx context.Context, paths []string, settingsFolder string, readsIgnored bool) (roots []corpus.Root, err error) {
	for _, path := range paths {
		root, err := corpus.OnDisk(path)
		if err != nil {
			return nil, err
		}
		root.Anchor = anchorOf(settingsFolder, root.Dir)
		if !readsIgnored {
			root.Ignorer = gitfs.NewIgnorer(ctx, filepath.FromSlash(root.Dir))
		}
		roots = append(roots, root)
	}
	return roots, nil
}

// anchorOf returns the path of folder relative to settingsFolder, or "" if it is not inside it.
func anchorOf(settingsFolder, folder string) string {
	if anchor := relative(settingsFolder, folder); filepath.IsLocal(anchor) {
		return filepath.ToSlash(anchor)
	}
	return ""
}

// conclude returns the exit status for a report. If nothing was read, it also returns an error that
// names the wanted kind of file.
func (s *session) conclude(report detector.Report, wanted string) (Status, error) {
	if report.Outcome == detector.Incomplete && report.Coverage.IsEmpty() {
		return statusBadInput, s.nothingRead(wanted)
	}
	if s.demo && report.Outcome == detector.Blocked {
		return statusPassed, nil
	}
	return s.Steps.Status(report.Outcome), nil
}

func (s *session) nothingRead(wanted string) error {
	return fmt.Errorf("no %s could be read in %s%s; pass --allow-empty if there is none yet", wanted, strings.Join(s.paths, ", "), s.kindsHint())
}

func (s *session) kindsHint() string {
	if len(s.gate.Policy.KindsRead()) < len(corpus.Kinds()) {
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

// withPathFlag adds the value of a flag that is another way to give PATH.
func withPathFlag(paths []string, value string) []string {
	if value == "" {
		return paths
	}
	return append(paths, value)
}
