package selftest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

// An archived catalog is one that is ready to be asked.
type archived struct {
	gate   detector.Gate
	input  detector.Input
	index  *detector.Index
	trees  map[string]fstest.MapFS // the catalog's is under ""
	folder string                  // where the catalog is written, if it is
}

const referenceFolder = "reference"

// listIgnorer stands in for git.
type listIgnorer []string

func (l listIgnorer) Ignored(string) ([]string, error) { return l, nil }

// openArchive applies .overlap.yaml, .overlap-labels.yaml and baseline.json. .flags may list --advisory and --strict, .ignored what git would, and
// .roots the paths to read from a real disk. .likelihood gives every pair that one, in place of the fitted model.
// Files under new/ are candidates, those under base/ are an earlier state, and those
// under stock/ are in no catalog.
func openArchive(ctx context.Context, parsed *txtar.Archive, stages detector.Stages) (*archived, error) {
	all := unpack(parsed)
	c := &archived{
		gate:  detector.Gate{Policy: detector.DefaultPolicy(), Stages: stages},
		trees: map[string]fstest.MapFS{"": {}, "new": {}, "base": {}, "stock": {}},
	}
	c.input.Exists = func(name string) bool { return all[name] != nil }
	var errs [6]error
	lists := map[string][]string{}
	for name, file := range all {
		switch top, rest, _ := strings.Cut(name, "/"); top {
		case ".overlap.yaml":
			c.gate.Policy, errs[0] = detector.ParseSettings(name, file.Data)
		case ".overlap-labels.yaml":
			c.input.Labels, errs[1] = detector.ParseLabels(name, file.Data)
		case "baseline.json":
			c.input.Baselines = make([]detector.Baseline, 1)
			c.input.Baselines[0], errs[2] = detector.ParseBaseline(name, file.Data)
		case ".likelihood":
			var likelihood float64
			likelihood, errs[5] = strconv.ParseFloat(strings.TrimSpace(string(file.Data)), 64)
			c.gate.Stages.Likelihood = always(likelihood)
		case ".flags", ".ignored", ".roots":
			lists[top] = strings.Fields(string(file.Data))
		case "new", "base", "stock":
			c.trees[top][rest] = file
		default:
			c.trees[""][name] = file
		}
	}
	c.gate.Policy.Advisory, c.gate.Policy.Strict = slices.Contains(lists[".flags"], "--advisory"), slices.Contains(lists[".flags"], "--strict")
	c.input.Roots = []corpus.Root{{FS: c.trees[""], Ignorer: listIgnorer(lists[".ignored"])}}
	if lists[".roots"] != nil {
		c.input.Roots, errs[3] = c.onDisk(lists[".roots"])
	}
	// The words of a few skills are rare or common only beside others.
	var beside []corpus.Root
	if bytes.Contains(parsed.Comment, []byte("beside the reference catalog")) {
		beside = sample.Reference()[:1]
		beside[0].Dir = referenceFolder
	}
	c.input.Roots = append(c.input.Roots, beside...)
	if len(c.trees["new"]) > 0 {
		c.input.Candidates = []corpus.Root{{FS: c.trees["new"], Dir: "new"}}
	}
	if len(c.trees["base"]) > 0 {
		var snapshot detector.Baseline
		snapshot, errs[4] = c.gate.Snapshot(ctx, detector.Input{Roots: append([]corpus.Root{{FS: c.trees["base"]}}, beside...)})
		c.input.Baselines = append(c.input.Baselines, snapshot)
	}
	err := errors.Join(errs[:]...)
	if err == nil {
		c.index, err = c.gate.Open(ctx, c.input)
	}
	return c, err
}

// onDisk writes the catalog out, and opens some of its paths as a command would from its top folder.
func (c *archived) onDisk(names []string) (roots []corpus.Root, err error) {
	if c.folder, err = os.MkdirTemp("", "overlap-self-test-"); err == nil {
		err = os.CopyFS(c.folder, c.trees[""])
	}
	if err != nil {
		return nil, fmt.Errorf("%w: it needs a temporary folder that takes links: %w", ErrSkipped, err)
	}
	for _, name := range names {
		root, err := corpus.OnDisk(filepath.Join(c.folder, name))
		if err != nil {
			return nil, err
		}
		if root.Dir = name; c.trees[""][name] != nil {
			root.Dir = path.Dir(name)
		}
		root.Anchor = root.Dir
		roots = append(roots, root)
	}
	return roots, nil
}

func (c *archived) close() { _ = os.RemoveAll(c.folder) } // No verdict hangs on it.
