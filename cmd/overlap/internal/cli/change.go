package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/corpus"
)

// change holds the flags that limit a report to what is new.
type change struct {
	base, baseline string
	candidates     []string
	isStaged       bool
}

func changeFlags(flags *pflag.FlagSet) *change {
	c := &change{}
	flags.StringVar(&c.base, "base", "", "report only findings that are new since the branch left git `REF`")
	flags.BoolVar(&c.isStaged, "staged", false, "for a commit hook: as --base HEAD, and skip the files that git does not track")
	flags.StringVar(&c.baseline, "baseline", "", "report only findings that `FILE` does not record")
	flags.StringArrayVar(&c.candidates, "candidate", nil, "report only findings that involve the skills or features in `DIR`; may be repeated")
	return c
}

// narrow adds the candidates, the baseline and the base commit's findings to the session's input,
// as c asks.
func (s *session) narrow(c *change) (err error) {
	hasBase := s.flags.Changed("base")
	if c.isStaged {
		if err := s.skipUntracked(); err != nil {
			return err
		}
		// Before the first commit, everything is new.
		c.base, hasBase = "HEAD", gitfs.HasCommit(s.ctx, s.common)
	}
	if s.input.Candidates, err = s.roots(c.candidates); err != nil {
		return err
	}
	for _, root := range s.input.Candidates {
		listing, err := corpus.Find(s.ctx, []corpus.Root{root}, s.gate.Policy.Options)
		if err != nil || len(listing.Entries)+len(listing.Features) == 0 {
			return errors.Join(err, fmt.Errorf("--candidate: no %s could be found in %s%s", anything, root.Dir, s.whereOthersAre(root)))
		}
	}
	if len(c.candidates) > 0 {
		// Resolve the labels again, since a candidate's path may be spelt differently from the same
		// folder under PATH.
		if err := s.applyLabels(); err != nil {
			return err
		}
	}
	if s.flags.Changed("baseline") || hasBase || len(c.candidates) > 0 && !s.flags.Changed("index") {
		if err := s.fillSparseCheckouts(); err != nil {
			return err
		}
	}
	if s.flags.Changed("baseline") {
		baseline, err := s.Steps.ReadBaseline(c.baseline)
		if err != nil {
			return err
		}
		s.input.Baselines = append(s.input.Baselines, baseline)
	}
	if hasBase {
		snapshots, err := s.findingsAt(c.base)
		if err != nil {
			return fmt.Errorf("--base: %w", err)
		}
		s.input.Baselines = append(s.input.Baselines, snapshots...)
	}
	return nil
}

func (s *session) skipUntracked() error {
	if err := exclusive(s.flags, "staged", "base", "demo", "installed", "index", "no-ignore"); err != nil {
		return err
	}
	if _, err := gitfs.Top(s.ctx, s.common); err != nil {
		return fmt.Errorf("--staged: %w", err)
	}
	for i, root := range s.input.Roots {
		s.input.Roots[i].Ignorer = gitfs.NewUntracked(s.ctx, filepath.FromSlash(root.Dir))
	}
	return nil
}

// whereOthersAre returns a hint for a candidate folder in which no entry was found, or "".
func (s *session) whereOthersAre(root corpus.Root) string {
	if pages, _ := fs.Glob(root.FS, "*.md"); len(pages) == 0 {
		return s.kindsHint()
	}
	return cmp.Or(s.kindsHint(), "; a command or an agent is read only below commands/ or agents/ of a plugin, or of a home such as .claude")
}
