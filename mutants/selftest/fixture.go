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

// A fixture is a txtar archive in fixtures/. Its first line describes the behaviour that it checks,
// and its sections are applied in order. A section is a file, unless its name starts with a directive:
//
//	case TEXT          start again with no files and no settings; TEXT says what the case shows
//	set KEY VALUE...   change how the catalog is read; see the variable settings
//	remove PATH        delete a file or a folder
//	want QUESTION      ask the gate one of the questions in question.go; the section holds the whole answer
//	run STATUS ARG...  run a command line; each line of the section is a regular expression that the
//	                   output must match, or must not match if the line starts with "! "
//	start STATUS       like run, but start overlap as a separate process with no arguments
//	git ARG...         run git
//
// A fixture with a run section checks the command line, and its files are written to a temporary folder.
//
// Options may follow a file's name. from=PATH takes another file's text, and applies this section's
// "old => new" lines to it. link=TARGET makes a symbolic link. crlf, bom and utf-16 save the text
// with CRLF line endings, with a byte order mark, or in UTF-16.
//
// The archive is first expanded as a text/template, with the functions in generators.
//
//go:embed fixtures/*.txtar
var fixtures embed.FS

// generators holds the template functions that fixtures can call. They generate text with an exact
// number of words or actions, so that a fixture can fall just above or below a threshold.
var generators = template.FuncMap{
	// words returns n invented words, ten to a line. Texts from different seeds share no phrase.
	// With the same seed, a longer text starts with the words of a shorter one.
	"words": words,
	// line is like words, but puts all the words on one line.
	"line": func(seed string, n int) string { return strings.ReplaceAll(words(seed, n), "\n", " ") },
	// reverse puts the words of a text in the opposite order.
	"reverse": func(text string) string {
		fields := strings.Fields(text)
		slices.Reverse(fields)
		return strings.Join(fields, " ")
	},
	// shell returns a Markdown code block with n actions: a command named tool, and n-1 flags.
	"shell": func(tool string, n int) string { return strings.TrimSuffix(plant.Shell(tool, n), "\n") },
	// header returns front matter whose description is generated from a seed. skill returns that
	// front matter followed by a body of 40 words.
	"header": header,
	"skill":  func(seed string) string { return header(seed) + "\n" + words(seed, 40) + "\n" },
}

func words(seed string, n int) string { return strings.TrimSuffix(plant.Words(seed, n), "\n") }

func header(seed string) string {
	return strings.TrimSuffix(plant.Skill(words("about "+seed, 8), ""), "\n")
}

// fixtureChecks returns a check for each file in fixtures/. The checks that call the Go API come
// first, then those that run the command line.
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

// fileOf builds a file from the text of a fixture's section, and the options after its name, such as
// "crlf". earlier holds the files defined so far, which the option from=PATH can copy.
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

// edited applies replacements, which has one "old => new" on each line, to text. Both old and new
// may use the escapes of a Go string, such as \n.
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

// A catalog holds the files and settings of a running fixture that tests the Go API, as opposed to
// the command line.
//
// Some paths are special. .overlap.yaml, .overlap-labels.yaml and baseline.json apply as they would
// for a user. Files under new/ are read as with --candidate, and those under base/ as the earlier
// commit of --base. Those under stock/ are not scanned.
type catalog struct {
	stages   detector.Stages
	files    fstest.MapFS
	settings map[string][]string
	// temporary is a folder for the files that must be on a disk. It is made when it is first needed.
	temporary string

	// The open method rebuilds these fields when a fixture asks a question (in a want section) after
	// its files or settings have changed.
	gate  detector.Gate
	input detector.Input
	index *detector.Index
}

// settings maps each KEY of a fixture's "set KEY VALUE..." directive to the function that applies
// the values.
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
	// ignored lists the paths to treat as ignored by git.
	"ignored": func(c *catalog, paths []string) error {
		c.input.Roots[0].Ignored = func(string) ([]string, error) { return paths, nil }
		return nil
	},
	// likelihood gives every pair this fixed likelihood of doing the same job, in place of the
	// fitted model's estimate, so that refitting the model cannot change the fixture's result.
	"likelihood": func(c *catalog, values []string) error {
		likelihood, err := strconv.ParseFloat(values[0], 64)
		c.gate.Stages.Likelihood = func(detector.Features) float64 { return likelihood }
		return err
	},
	// roots lists the paths to scan, as if they were PATH arguments given in the catalog's top
	// folder. The files are then read from a real disk instead of from memory.
	"roots": (*catalog).readFromDisk,
	// sample adds parts of the built-in catalog. The value "reference" adds all of it. The value
	// "background" also adds its skills, so that word frequencies are like those of a real catalog,
	// but their own findings are left out of answers. Any other value names one of the built-in new
	// skills to add.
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

// playQuestions applies a fixture's sections in order. For each want section, it puts the question
// to the gate, and calls compare with the gate's answer and the section's expected text.
func playQuestions(ctx context.Context, sections []txtar.File, stages detector.Stages, compare func(got, want string) error) error {
	c := &catalog{stages: stages, files: fstest.MapFS{}, settings: map[string][]string{}}
	defer func() { _ = os.RemoveAll(c.temporary) }() // A failed clean-up does not affect the check.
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

// change applies one section of a fixture: a file to add, or a case, set or remove directive. words
// is the section's name split at spaces, and text is its content.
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

// tree returns the fixture's files below folder, with paths relative to it. If folder is empty, it
// returns the files of the catalog itself, which are those outside new/, base/ and stock/.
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

// open builds c.gate, c.input and c.index from the fixture's current files and settings.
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

// readFromDisk writes the fixture's catalog to a temporary folder. It then makes the gate scan only
// the files and folders in names, which are relative to that folder, as if they were PATH arguments.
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
