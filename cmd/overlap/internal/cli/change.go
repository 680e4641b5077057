package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// change is the flags that narrow a report to what is new.
type change struct {
	base, baseline string
	candidates     []string
}

func changeFlags(flags *pflag.FlagSet) *change {
	c := &change{}
	flags.StringVar(&c.base, "base", "", "report only findings that the tree at git `REF` did not have")
	flags.StringVar(&c.baseline, "baseline", "", "report only findings that `FILE` does not record")
	flags.StringArrayVar(&c.candidates, "candidate", nil, "report only findings that involve the skills in `DIR`; may be repeated")
	return c
}

func (s *session) narrow(c *change) (err error) {
	if s.input.Candidates, err = s.roots(c.candidates); err != nil {
		return err
	}
	for _, root := range s.input.Candidates {
		listing, err := corpus.Find(s.ctx, []corpus.Root{root}, s.gate.Policy.Options)
		if err != nil || len(listing.Skills) == 0 {
			return errors.Join(err, fmt.Errorf("--candidate: no SKILL.md could be found in %s", root.Dir))
		}
	}
	if len(c.candidates) > 0 {
		// A candidate may spell its folder otherwise than PATH does.
		if err := s.applyLabels(); err != nil {
			return err
		}
	}
	if s.flags.Changed("baseline") {
		baseline, err := store.ReadBaseline(c.baseline)
		if err != nil {
			return err
		}
		s.input.Baselines = append(s.input.Baselines, baseline)
	}
	if s.flags.Changed("base") {
		snapshot, err := s.findingsAt(c.base)
		s.input.Baselines = append(s.input.Baselines, snapshot)
		return err
	}
	return nil
}

// findingsAt runs the gate, with today's settings, on the same folders at a git ref.
func (s *session) findingsAt(ref string) (detector.Baseline, error) {
	if err := exclusive(s.flags, "base", "demo"); err != nil {
		return detector.Baseline{}, err
	}
	then := detector.Input{Progress: s.progress.stage("reading "+ref, "comparing")}
	for _, root := range s.input.Roots {
		tree, err := gitfs.Open(s.ctx, filepath.FromSlash(root.Dir), ref)
		if err != nil {
			return detector.Baseline{}, err
		}
		defer tree.Close()
		if root.FS = tree; !tree.IsEmpty() {
			then.Roots = append(then.Roots, root)
		} else if parent, err := gitfs.Open(s.ctx, filepath.Join(root.Dir, ".."), ref); err == nil {
			defer parent.Close()
			then.Roots = append(then.Roots, vanished(parent, path.Join(root.Dir, ".."))...)
		}
	}
	return s.gate.Snapshot(s.ctx, then)
}

// vanished returns the folders that a parent had, and has no more. A PATH that is new may be one of them, renamed.
func vanished(parent fs.FS, folder string) (roots []corpus.Root) {
	entries, _ := fs.ReadDir(parent, ".")
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if _, err := os.Lstat(name); err != nil && entry.IsDir() {
			sub, _ := fs.Sub(parent, entry.Name())
			roots = append(roots, corpus.Root{FS: sub, Dir: name})
		}
	}
	return roots
}
