package selftest

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing/fstest"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/plant"
)

// A fixture is a txtar archive in fixtures/. Its first line says what it shows, and its sections are played in order.
// A section is a file, unless its name starts with a directive:
//
//	case TEXT          start again with no files and no settings; TEXT says what the case shows
//	set KEY VALUE...   change how the catalog is read; see settings in catalog.go
//	remove PATH        delete a file or a folder
//	want QUESTION      ask the gate one of the questions in question.go; the section holds the whole answer
//	run STATUS ARG...  run a command line; each line of the section is a pattern that its output must have, or after "! " lack
//	start STATUS       as run, but as a process of its own with no arguments
//	git ARG...         run git
//
// A fixture with a run section checks the command line, and its files are written to a temporary folder.
//
// Options may follow a file's name. from=PATH takes another file's text, and applies this section's "old => new" lines to it.
// link=TARGET makes a link. crlf, bom and utf-16 save the text that way.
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
	return append(lists.Filter(checks, func(c Check) bool { return !c.OfCommand }), lists.Filter(checks, func(c Check) bool { return c.OfCommand })...)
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
