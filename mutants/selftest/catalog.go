package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A catalog is the state of a fixture that asks questions of the library.
//
// Some paths have a meaning. .overlap.yaml, .overlap-labels.yaml and baseline.json apply as they would for a user.
// Files under new/ are candidates, those under base/ are an earlier state, and those under stock/ are in no catalog.
type catalog struct {
	stages   detector.Stages
	files    fstest.MapFS
	settings map[string][]string
	// temporary is a folder for the files that must be on a disk. It is made when it is first needed.
	temporary string

	// open sets these fields before the first question after a change.
	gate  detector.Gate
	input detector.Input
	index *detector.Index
}

// settings lists the keys of the directive set, and what each does with its values.
var settings = map[string]func(c *catalog, values []string) error{
	// flags may list --advisory, --strict, --follow-links and --scope=all.
	"flags": func(c *catalog, flags []string) error {
		c.gate.Policy.Advisory = slices.Contains(flags, "--advisory")
		c.gate.Policy.Strict = slices.Contains(flags, "--strict")
		c.gate.Policy.FollowLinks = slices.Contains(flags, "--follow-links")
		if slices.Contains(flags, "--scope=all") {
			c.gate.Policy.Scope = scenario.All
		}
		return nil
	},
	// ignored lists what git would ignore.
	"ignored": func(c *catalog, paths []string) error {
		c.input.Roots[0].Ignored = func(string) ([]string, error) { return paths, nil }
		return nil
	},
	// likelihood is that of every pair, in place of the fitted model's, so that new weights cannot tip the fixture.
	"likelihood": func(c *catalog, values []string) error {
		likelihood, err := strconv.ParseFloat(values[0], 64)
		c.gate.Stages.Likelihood = func(detector.Features) float64 { return likelihood }
		return err
	},
	// roots lists the paths to read from a real disk, as a command would from the catalog's top folder.
	"roots": (*catalog).readFromDisk,
	// sample adds parts of the built-in catalog: "reference" for all of it, or a newcomer by name.
	// "background" adds its skills so that words are as rare as in a real catalog, and leaves their own findings out of answers.
	"sample": func(c *catalog, names []string) error {
		for _, name := range names {
			c.input.Roots = append(c.input.Roots, sampleRoots(name)...)
		}
		return nil
	},
}

const backgroundFolder = "reference"

func sampleRoots(name string) []corpus.Root {
	switch name {
	case "reference":
		return sample.Reference()
	case "background":
		return []corpus.Root{{FS: sample.Reference()[0].FS, Dir: backgroundFolder}}
	default:
		return []corpus.Root{sample.Newcomer(name)}
	}
}

// playQuestions plays a fixture's sections in order, and calls compare with each actual and
// expected answer.
func playQuestions(ctx context.Context, sections []txtar.File, stages detector.Stages, compare func(got, want string) error) error {
	c := &catalog{stages: stages, files: fstest.MapFS{}, settings: map[string][]string{}}
	defer func() { _ = os.RemoveAll(c.temporary) }() // No verdict depends on it.
	asked, current := 0, ""
	for _, section := range sections {
		words := strings.Fields(section.Name)
		if words[0] == "case" {
			current = section.Name + ": "
		}
		var err error
		if words[0] != "want" {
			err = c.change(words, string(section.Data))
		} else if got, failure := c.answer(ctx, words[1:]); failure != nil {
			err = failure
		} else {
			asked++
			err = compare(got, string(section.Data))
		}
		if err != nil {
			return fmt.Errorf("%s%w", current, err)
		}
	}
	if asked == 0 {
		return errors.New("the fixture wants nothing")
	}
	return nil
}

// change applies a section that is a file, or a directive other than want.
func (c *catalog) change(words []string, text string) (err error) {
	c.index = nil
	switch words[0] {
	case "case":
		clear(c.files)
		clear(c.settings)
	case "set":
		if settings[words[1]] == nil {
			return fmt.Errorf("a fixture has no setting %s", words[1])
		}
		c.settings[words[1]] = words[2:]
	case "remove":
		maps.DeleteFunc(c.files, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name+"/", words[1]+"/") })
	default:
		c.files[words[0]], err = fileOf(words[1:], text, c.files)
	}
	return err
}

// tree returns the files below a folder. If folder is empty, it returns the catalog's own: all but those of new, base and stock.
func (c *catalog) tree(folder string) fstest.MapFS {
	tree := fstest.MapFS{}
	for name, file := range c.files {
		top, _, _ := strings.Cut(name, "/")
		switch below, isBelow := strings.CutPrefix(name, folder+"/"); {
		case isBelow:
			tree[below] = file
		case folder == "" && top != "new" && top != "base" && top != "stock":
			tree[name] = file
		}
	}
	return tree
}

// open reads the catalog as it now is.
func (c *catalog) open(ctx context.Context) (err error) {
	c.gate = detector.New(detector.DefaultPolicy())
	c.gate.Stages = c.stages
	c.input = detector.Input{Roots: []corpus.Root{{FS: c.tree("")}}, Exists: func(name string) bool { return c.files[name] != nil }}
	if err := c.readStoredFiles(); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(c.settings)) {
		if err := settings[key](c, c.settings[key]); err != nil {
			return err
		}
	}
	if candidates := c.tree("new"); len(candidates) > 0 {
		c.input.Candidates = []corpus.Root{{FS: candidates, Dir: "new"}}
	}
	if base := c.tree("base"); len(base) > 0 {
		snapshot, err := c.gate.Snapshot(ctx, detector.Input{Roots: append([]corpus.Root{{FS: base}}, c.input.Roots[1:]...)})
		if err != nil {
			return err
		}
		c.input.Baselines = append(c.input.Baselines, snapshot)
	}
	c.index, err = c.gate.Open(ctx, c.input)
	return err
}

func (c *catalog) readStoredFiles() (err error) {
	const settingsName, labelsName = ".overlap.yaml", ".overlap-labels.yaml"
	if file := c.files[settingsName]; file != nil {
		c.gate.Policy, err = detector.ParseSettings(settingsName, file.Data)
	}
	if file := c.files[labelsName]; file != nil && err == nil {
		c.input.Labels, err = detector.ParseLabels(labelsName, file.Data)
	}
	if file := c.files[baselineName]; file != nil && err == nil {
		c.input.Baselines = make([]detector.Baseline, 1)
		c.input.Baselines[0], err = detector.ParseBaseline(baselineName, file.Data)
	}
	return err
}

const baselineName = "baseline.json"

// temporaryPath returns a path in the fixture's temporary folder.
func (c *catalog) temporaryPath(name string) (_ string, err error) {
	if c.temporary == "" {
		c.temporary, err = temporaryFolder()
	}
	return filepath.Join(c.temporary, name), err
}

func temporaryFolder() (string, error) {
	folder, err := os.MkdirTemp("", "overlap-self-test-")
	if err != nil {
		return "", fmt.Errorf("%w: it needs a temporary folder: %w", ErrSkipped, err)
	}
	return filepath.Abs(folder)
}

// readFromDisk writes the catalog to a temporary folder, and makes some paths in it the roots.
func (c *catalog) readFromDisk(names []string) error {
	folder, err := c.temporaryPath("catalog")
	if err != nil {
		return err
	}
	if err := cmp.Or(os.RemoveAll(folder), os.CopyFS(folder, c.tree(""))); err != nil {
		return fmt.Errorf("%w: it needs a temporary folder that takes links: %w", ErrSkipped, err)
	}
	c.input.Roots = nil
	for _, name := range names {
		root, err := corpus.OnDisk(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		root.Dir = name
		if c.files[name] != nil {
			root.Dir = path.Dir(name)
		}
		root.Anchor = root.Dir
		c.input.Roots = append(c.input.Roots, root)
	}
	return nil
}
