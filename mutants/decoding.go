package mutants

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// Faults in turning bytes into text, and text into code.

// onBytes damages each SKILL.md so that the real decoder gives what one without some step would.
func onBytes(damage func(raw string) string) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.ReadEntry
		s.ReadEntry = func(files corpus.Entry) (corpus.Source, []corpus.Problem) {
			reached()
			if raw, err := fs.ReadFile(files.Main.FS, files.Main.Name); err == nil {
				files.Main.FS = plant.Files{files.Main.Name: damage(string(raw))}.Root().FS
			}
			return next(files)
		}
	}
}

func onBody(damage func(r rune) rune) Fault {
	return onSkill(func(skill *corpus.Source, _ []corpus.Problem) { skill.Body.Text = strings.Map(damage, skill.Body.Text) })
}

func afterParse(damage func(corpus.Document, *corpus.Content)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Parse
		s.Parse = func(document corpus.Document, refused corpus.Level) (corpus.Content, []corpus.Problem) {
			reached()
			content, problems := next(document, refused)
			damage(document, &content)
			return content, problems
		}
	}
}

var (
	keepMark = onBytes(func(raw string) string { return strings.Replace(raw, "\ufeff", "\ufeff\ufeff", 1) })
	// A vertical tab is white space that is no line end, as a carriage return would be.
	keepReturns = onBytes(func(raw string) string { return strings.ReplaceAll(raw, "\r", "\v") })
	assumeUTF8  = onBytes(func(raw string) string { return strings.TrimPrefix(raw, "\xff\xfe") })

	keepASCIIOnly = onBody(func(r rune) rune {
		if r > unicode.MaxASCII {
			return ' '
		}
		return r
	})
	splitAtInvisible = onBody(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return ' '
		}
		return r
	})

	ignoreShebangs = onSkill(func(skill *corpus.Source, _ []corpus.Problem) {
		for i, file := range skill.Bundle {
			if language, isDecided := map[string]corpus.Language{"": corpus.Other, ".sh": corpus.Shell}[path.Ext(file.Path)]; isDecided {
				skill.Bundle[i].Language = language
			}
		}
	})
	dropWhenToUse = onBytes(func(raw string) string { return strings.Replace(raw, "\nwhen_to_use:", "\nunread:", 1) })

	dropNestedFences = afterParse(func(document corpus.Document, content *corpus.Content) {
		lines := strings.Split(document.Text, "\n")
		content.Code = slices.DeleteFunc(content.Code, func(code corpus.Code) bool {
			return document.Language == corpus.Markdown && code.Language != corpus.Inline && lines[code.Line-document.Line-1][0] == ' '
		})
	})
	loseLines = afterParse(func(_ corpus.Document, content *corpus.Content) {
		for i := range content.Code {
			content.Code[i].Line = 1
		}
	})
	loseHeadings = afterParse(func(_ corpus.Document, content *corpus.Content) { content.Headings = nil })

	skipUnlabelled = relabel(corpus.Unlabelled, corpus.Other)
	skipUnparsed   = onCode(func(code *corpus.Code) {
		if _, err := syntax.NewParser().Parse(strings.NewReader(code.Text), ""); err != nil && code.Language == corpus.Shell {
			code.Text = ""
		}
	})
	skipFromImports = onCode(func(code *corpus.Code) {
		if code.Language == corpus.Python {
			code.Text = strings.ReplaceAll("\n"+code.Text, "\nfrom ", "\n# ")[1:]
		}
	})
)
