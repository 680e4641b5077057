package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/overlap-lint/overlap/corpus"
)

// narrow limits the report to what the flags ask about: the candidates, or what is new since a
// baseline or a commit.
func (w *workspace) narrow() error {
	ref, hasBase := w.base, w.flags.Changed("base")
	if w.isStaged {
		if _, err := w.git.Top(w.common); err != nil {
			return fmt.Errorf("--staged: %w", err)
		}
		for i, root := range w.input.Roots {
			w.input.Roots[i].Ignored = w.git.Untracked(filepath.FromSlash(root.Dir))
		}
		// Before the first commit, everything is new.
		ref, hasBase = "HEAD", w.git.HasCommit(w.common)
	}
	for _, root := range w.input.Candidates {
		listing, err := corpus.Find(w.ctx, []corpus.Root{root}, w.gate.Policy.Options)
		if err != nil || len(listing.Entries)+len(listing.Features) == 0 {
			return errors.Join(err, fmt.Errorf("--candidate: no %s could be found in %s%s", anything, root.Dir, w.whereOthersAre(root)))
		}
	}
	// A new baseline records every finding, even those that an old one has.
	hasBaseline := w.flags.Changed("baseline") && !w.flags.Changed("write-baseline")
	if hasBaseline || hasBase || w.candidates != nil && w.storedIndex == "" {
		if err := w.fillSparseCheckouts(); err != nil {
			return err
		}
	}
	if hasBaseline {
		baseline, err := w.Steps.ReadBaseline(w.baseline)
		if err != nil {
			return err
		}
		w.input.Baselines = append(w.input.Baselines, baseline)
	}
	if !hasBase {
		return nil
	}
	err := w.findMergeBases(ref)
	if err == nil {
		err = w.addSnapshots()
	}
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	return nil
}

// whereOthersAre returns a hint for a candidate folder in which no entry was found, or "".
func (w *workspace) whereOthersAre(root corpus.Root) string {
	if pages, _ := fs.Glob(root.FS, "*.md"); len(pages) == 0 {
		return w.kindsHint()
	}
	return cmp.Or(w.kindsHint(), "; a command or an agent is read only below commands/ or agents/ of a plugin, or of a home such as .claude")
}
