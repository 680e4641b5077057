package selftest

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing/fstest"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A fixture is a txtar archive in fixtures/. Its first line says what it shows, and its sections are
// played in order. A section is a file, unless its name starts with a directive:
//
//	case TEXT          start again with no files and no settings; TEXT says what the case shows
//	set KEY VALUE...   change how the catalog is read; see the variable settings
//	remove PATH        delete a file or a folder
//	want QUESTION      ask the gate one of the questions in question.go; the section holds the whole answer
//	run STATUS ARG...  run a command line; each line of the section is a pattern that its output must have, or after "! " lack
//	start STATUS       as run, but as a process of its own with no arguments
//	git ARG...         run git
//
// A fixture with a run section checks the command line, and its files are written to a temporary folder.
//
// Options may follow a file's name. from=PATH takes another file's text, and applies this section's
// "old => new" lines to it. link=TARGET makes a link. crlf, bom and utf-16 save the text that way.
//
// The archive is first expanded as a text/template, with the functions in generators.
//
//go:embed fixtures/*.txtar
var fixtures embed.FS

// generators write the text that a check at a threshold needs: an exact number of words or actions.
var generators = template.FuncMap{
	// words returns n words, ten to a line. Two seeds share no phrase, and one seed always starts the same.
	"words": words,
	// line is like words, but puts all the words on one line.
	"line": func(seed string, n int) string { return strings.ReplaceAll(words(seed, n), "\n", " ") },
	// reverse puts the words of a text in the opposite order.
	"reverse": func(text string) string {
		fields := strings.Fields(text)
		slices.Reverse(fields)
		return strings.Join(fields, " ")
	},
	// shell returns a fence with n actions: a command and its flags.
	"shell": func(tool string, n int) string { return strings.TrimSuffix(plant.Shell(tool, n), "\n") },
	// header returns front matter with a description of the seed's own, and skill adds 40 words of body.
	"header": header,
	"skill":  func(seed string) string { return header(seed) + "\n" + words(seed, 40) + "\n" },
}

func words(seed string, n int) string { return strings.TrimSuffix(plant.Words(seed, n), "\n") }

func header(seed string) string {
	return strings.TrimSuffix(plant.Skill(words("about "+seed, 8), ""), "\n")
}

// fixtureChecks returns a check for each fixture: those of the library first, then those of the command line.
var fixtureChecks = sync.OnceValue(func() []Check {
	names, _ := fs.Glob(fixtures, "fixtures/*.txtar") // The pattern is well formed.
	checks := lists.Map(names, func(name string) Check {
		source, _ := fixtures.ReadFile(name)
		return checkOf(strings.TrimSuffix(path.Base(name), ".txtar"), source)
	})
	ofCommand, ofLibrary := lists.Split(checks, func(c Check) bool { return c.OfCommand })
	return slices.Concat(ofLibrary, ofCommand)
})

func checkOf(id string, source []byte) Check {
	doc, _, _ := bytes.Cut(source, []byte("\n"))
	check := Check{ID: id, Doc: string(doc), OfCommand: bytes.Contains(source, []byte("\n-- run "))}
	expanded := sync.OnceValues(func() ([]txtar.File, error) { return expand(source) })
	check.Run = func(ctx context.Context, subject *Subject) error {
		sections, err := expanded()
		switch {
		case err != nil:
			return err
		case check.OfCommand:
			return playCommands(ctx, sections, subject)
		default:
			return playQuestions(ctx, sections, subject.Gate.Stages, sameLines)
		}
	}
	return check
}

func expand(source []byte) ([]txtar.File, error) {
	parsed, err := template.New("").Funcs(generators).Parse(string(source))
	if err != nil {
		return nil, err
	}
	var expanded bytes.Buffer
	err = parsed.Execute(&expanded, nil)
	return txtar.Parse(expanded.Bytes()).Files, err
}

// fileOf returns the file that a section stands for. earlier has the files so far, for the option from.
func fileOf(options []string, text string, earlier fstest.MapFS) (*fstest.MapFile, error) {
	file := &fstest.MapFile{}
	for _, option := range options {
		switch key, value, _ := strings.Cut(option, "="); {
		case key == "from" && earlier[value] != nil:
			text = edited(string(earlier[value].Data), text)
		case key == "link":
			text, file.Mode = value, fs.ModeSymlink
		case key == "crlf":
			text = strings.ReplaceAll(text, "\n", "\r\n")
		case key == "bom":
			text = "\ufeff" + text
		case key == "utf-16":
			// UTF-16 can encode any text, so this cannot fail.
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		default:
			return nil, fmt.Errorf("the fixture cannot make a file with the option %s", option)
		}
	}
	file.Data = []byte(text)
	return file, nil
}

// edited applies lines of "old => new" to text. Both sides are spelt as in a Go string.
func edited(text, replacements string) string {
	unquote := func(part string) string {
		unquoted, _ := strconv.Unquote(`"` + strings.ReplaceAll(strings.TrimSpace(part), `"`, `\"`) + `"`)
		return unquoted
	}
	for line := range strings.Lines(replacements) {
		if before, after, found := strings.Cut(line, "=>"); found {
			text = strings.ReplaceAll(text, unquote(before), unquote(after))
		}
	}
	return text
}

// A catalog is the state of a fixture that asks questions of the library.
//
// Some paths have a meaning. .overlap.yaml, .overlap-labels.yaml and baseline.json apply as they would
// for a user. Files under new/ are candidates, those under base/ are an earlier state, and those under
// stock/ are in no catalog.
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
	// likelihood is that of every pair, in place of the fitted model's, so that new weights cannot tip
	// the fixture.
	"likelihood": func(c *catalog, values []string) error {
		likelihood, err := strconv.ParseFloat(values[0], 64)
		c.gate.Stages.Likelihood = func(detector.Features) float64 { return likelihood }
		return err
	},
	// roots lists the paths to read from a real disk, as a command would from the catalog's top folder.
	"roots": (*catalog).readFromDisk,
	// sample adds parts of the built-in catalog: "reference" for all of it, or a newcomer by name.
	// "background" adds its skills so that words are as rare as in a real catalog, and leaves their
	// own findings out of answers.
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

// tree returns the files below a folder. If folder is empty, it returns the catalog's own: all but
// those of new, base and stock.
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
