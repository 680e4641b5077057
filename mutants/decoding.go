package mutants

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// Faults in turning bytes into text, and text into code.

// afterDecode undoes one thing that the decoder has done to some bytes.
func afterDecode(damage func(raw, text string) string) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Decode
		s.Decode = func(data []byte) (string, int, error) {
			reached()
			text, doubtAt, err := next(data)
			return damage(string(data), text), doubtAt, err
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
	keepMark    = afterDecode(func(raw, text string) string { return raw[:len(raw)-len(strings.TrimPrefix(raw, "\ufeff"))] + text })
	keepReturns = afterDecode(func(raw, text string) string {
		if strings.Contains(raw, "\r\n") {
			return strings.ReplaceAll(text, "\n", "\r\n")
		}
		return text
	})
	assumeUTF8 = afterDecode(func(raw, text string) string {
		if strings.HasPrefix(raw, "\xff\xfe") {
			return strings.ToValidUTF8(raw, "")
		}
		return text
	})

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
	dropWhenToUse = afterDecode(func(_, text string) string { return strings.Replace(text, "\nwhen_to_use:", "\nunread:", 1) })

	dropNestedFences = afterParse(func(document corpus.Document, content *corpus.Content) {
		lines := strings.Split(document.Text, "\n")
		content.Code = slices.DeleteFunc(content.Code, func(code corpus.Code) bool {
			return document.Language == corpus.Markdown && code.Language != corpus.Inline && code.Around == "" &&
				strings.HasPrefix(lines[code.Line-document.Line-1], " ")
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
