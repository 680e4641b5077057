package cli

import (
	"cmp"
	"errors"
	"fmt"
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
	flags.StringVar(&c.base, "base", "", "report only findings that are new since the branch left git `REF`")
	flags.StringVar(&c.baseline, "baseline", "", "report only findings that `FILE` does not record")
	flags.StringArrayVar(&c.candidates, "candidate", nil, "report only findings that involve the skills or features in `DIR`; may be repeated")
	return c
}

func (s *session) narrow(c *change) (err error) {
	if s.input.Candidates, err = s.roots(c.candidates); err != nil {
		return err
	}
	for _, root := range s.input.Candidates {
		listing, err := corpus.Find(s.ctx, []corpus.Root{root}, s.gate.Policy.Options)
		if err != nil || len(listing.Skills)+len(listing.Features) == 0 {
			return errors.Join(err, fmt.Errorf("--candidate: no %s could be found in %s", anything, root.Dir))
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

// findingsAt runs the gate, with today's settings and labels, on the same folders where the branch left a ref.
func (s *session) findingsAt(ref string) (detector.Baseline, error) {
	if err := exclusive(s.flags, "base", "demo"); err != nil {
		return detector.Baseline{}, err
	}
	then := detector.Input{Labels: s.input.Labels, Progress: s.progress.stage("reading "+ref, "comparing")}
	commits := map[string]*gitfs.Commit{} // by repository
	for _, root := range s.input.Roots {
		repository := store.FindRepository(resolved(root.Dir))
		if commits[repository] == nil {
			commit, err := gitfs.OpenBase(s.ctx, filepath.FromSlash(root.Dir), ref)
			if err != nil {
				return detector.Baseline{}, err
			}
			defer commit.Close()
			commits[repository] = commit
		}
		roots, err := s.asItWas(root, commits[repository])
		if err != nil {
			return detector.Baseline{}, err
		}
		then.Roots = append(then.Roots, roots...)
	}
	return s.gate.Snapshot(s.ctx, then)
}

// asItWas returns a root at a commit. One that did not exist may have been moved there.
func (s *session) asItWas(root corpus.Root, commit *gitfs.Commit) (roots []corpus.Root, err error) {
	folder, then := filepath.ToSlash(relative(commit.Top, resolved(root.Dir))), root
	then.FS, then.Ignorer = commit.Folder(folder), nil
	if then.FS != nil {
		return []corpus.Root{then}, nil
	}
	listing, err := corpus.Find(s.ctx, []corpus.Root{root}, s.gate.Policy.Options)
	var names []string
	for _, skill := range listing.Skills {
		names = append(names, skill.Main.Name)
	}
	for _, feature := range listing.Features {
		names = append(names, feature.Name)
	}
	sources := commit.MovedTo(folder, names)
	for _, source := range sources {
		then.FS = commit.Folder(source)
		if len(sources) > 1 {
			then.Dir = filepath.ToSlash(fromWorkingFolder(filepath.Join(commit.Top, source)))
		}
		roots = append(roots, then)
	}
	return roots, err
}

// resolved returns a path from the top of the file system, without links.
func resolved(name string) string {
	name, _ = filepath.Abs(name)
	target, _ := filepath.EvalSymlinks(name)
	return cmp.Or(target, name)
}
