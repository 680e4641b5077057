package selftest

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/overlap-lint/overlap/detector"
)

// A fixture in fixtures/ is a txtar archive: a line that says what it shows, the files of a catalog, and what the gate must say of them.
//
// A file's name may be followed by how it is made: from=NAME takes another file's text, with this file's lines as "old => new"
// replacements; link=TARGET makes a link; repeat=N repeats what stands between « and », with § as the count; crlf, bom and utf-16
// save it that way. archived.go lists the names that have a meaning. A section named "want QUESTION" holds the answer to one of those in question.go.
//
//go:embed fixtures/*.txtar
var archives embed.FS

func archiveChecks() (checks []Check) {
	names, _ := fs.Glob(archives, "fixtures/*.txtar") // The pattern is well formed.
	for _, name := range names {
		data, _ := archives.ReadFile(name)
		parsed := txtar.Parse(data)
		doc, _, _ := strings.Cut(string(parsed.Comment), "\n")
		id := strings.TrimSuffix(path.Base(name), ".txtar")
		checks = append(checks, Check{ID: id, Doc: doc, Run: func(ctx context.Context, subject *Subject) error {
			return eachAnswer(ctx, parsed, subject.Gate.Stages, func(section *txtar.File, got string) error {
				return sameLines(got, string(section.Data))
			})
		}})
	}
	return checks
}

// eachAnswer puts an archive's questions to a gate.
func eachAnswer(ctx context.Context, parsed *txtar.Archive, stages detector.Stages, visit func(section *txtar.File, got string) error) error {
	c, err := openArchive(ctx, parsed, stages)
	defer c.close()
	asked := 0
	for i := 0; i < len(parsed.Files) && err == nil; i++ {
		if question, isWanted := strings.CutPrefix(parsed.Files[i].Name, "want "); isWanted {
			var got string
			if got, err = c.answer(ctx, strings.Fields(question)); err == nil {
				asked, err = asked+1, visit(&parsed.Files[i], got)
			}
		}
	}
	if err == nil && asked == 0 {
		return errors.New("the fixture wants nothing")
	}
	return err
}

func sameLines(got, want string) error {
	if got == want {
		return nil
	}
	return cmp.Or(sameSet(strings.Split(got, "\n"), strings.Split(want, "\n")), errors.New("the answer is in another order"))
}

func unpack(parsed *txtar.Archive) fstest.MapFS {
	all, texts := fstest.MapFS{}, map[string]string{}
	for _, section := range parsed.Files {
		words := strings.Fields(section.Name)
		if words[0] == "want" {
			continue
		}
		text, file := string(section.Data), &fstest.MapFile{}
		for _, word := range words[1:] {
			switch how, argument, _ := strings.Cut(word, "="); how {
			case "from":
				text = edited(texts[argument], text)
			case "link":
				text, file.Mode = argument, fs.ModeSymlink
			case "repeat":
				times, _ := strconv.Atoi(argument)
				text = repeated(text, times)
			case "crlf":
				text = strings.ReplaceAll(text, "\n", "\r\n")
			case "bom":
				text = "\ufeff" + text
			case "utf-16":
				text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text) // It can hold any text.
			}
		}
		file.Data = []byte(text)
		all[words[0]], texts[words[0]] = file, text
	}
	return all
}

func repeated(text string, times int) string {
	before, rest, _ := strings.Cut(text, "«")
	part, after, _ := strings.Cut(rest, "»")
	parts := []string{before}
	for n := range times {
		parts = append(parts, strings.ReplaceAll(part, "§", strconv.Itoa(n)))
	}
	return strings.Join(append(parts, after), "")
}

// edited applies lines of "old => new", each spelt as in a Go string.
func edited(text, replacements string) string {
	spelt := func(part string) string {
		unquoted, _ := strconv.Unquote(`"` + strings.ReplaceAll(strings.TrimSpace(part), `"`, `\"`) + `"`)
		return unquoted
	}
	for line := range strings.Lines(replacements) {
		if before, after, found := strings.Cut(line, "=>"); found {
			text = strings.ReplaceAll(text, spelt(before), spelt(after))
		}
	}
	return text
}
