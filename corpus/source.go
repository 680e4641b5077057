package corpus

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A Source is the text of an entry's main file, and of the files bundled with it.
type Source struct {
	Name         string
	DeclaredName string // in its front matter
	FrontMatter  string // the lines above the body, as written
	Description  string
	HandOffs     string // the text of front-matter keys that point to other skills
	IsManual     bool   // only the user can start it
	IsInstalled  bool   // an installer has marked its front matter
	Origin       string // the repository and path that the mark names, if it names both
	Body         Document
	Bundle       []Document
	Attachments  []Attachment // its other files
}

// A Document is the text of a file, or of the part of it that starts at Line.
type Document struct {
	Path     string
	Line     int
	Language Language
	Text     string
}

// ReadEntry reads an entry's main file and bundled files. If any problem has level Error, the
// Source is empty.
func ReadEntry(files Entry) (Source, []Problem) {
	main := files.Main
	text, problems, err := main.read(mainFileLimit)
	if err != nil {
		return Source{}, []Problem{refusal(main.Path, Error, err)}
	}
	front, body, err := splitMainFile(main.Path, text)
	if err != nil {
		return Source{}, []Problem{refusal(main.Path, Error, err)}
	}
	if front.doubt != nil && (front.end > 0 || files.Description == Expected) {
		problems = append(problems, warning(main.Path, front.doubt.line, front.doubt.message))
	}
	bundle, others, skipped := readBundle(files.Bundle)
	attachments, unread := readAttachments(append(others, files.Others...))
	return Source{
		Name:         files.Name,
		DeclaredName: cmp.Or(files.Called, front.name),
		HandOffs:     front.handOffs,
		IsManual:     IsTrue(front.disableModelInvocation),
		IsInstalled:  front.repository != "",
		Origin:       originOf(front.repository, front.repositoryPath),
		FrontMatter:  text[:front.end],
		Description:  strings.TrimSpace(front.description + " " + front.whenToUse),
		Body:         body,
		Bundle:       bundle,
		Attachments:  append(attachments, files.Attachments...),
	}, slices.Concat(problems, skipped, unread)
}

// splitMainFile returns the front matter and the body of an entry's main file.
// A command of Gemini CLI is a TOML file, whose key "prompt" is the body.
func splitMainFile(name, text string) (frontMatter, Document, error) {
	if path.Ext(name) != ".toml" {
		front, err := readFrontMatter(text)
		return front, Document{Path: name, Line: lineAt(text, front.end), Language: Markdown, Text: text[front.end:]}, err
	}
	var command struct{ Description, Prompt string }
	err := DecodeTOML(text, &command)
	firstLine, _, _ := strings.Cut(command.Prompt, "\n")
	line := lineAt(text, max(0, strings.Index(text, firstLine)))
	return frontMatter{description: command.Description}, Document{Path: name, Line: line, Language: Markdown, Text: command.Prompt}, err
}

// DecodeTOML parses text into a value. ProblemOf can extract the line number from its error.
func DecodeTOML[T any](text string, into *T) error {
	err := toml.Unmarshal([]byte(text), into)
	if damage, isDamaged := errors.AsType[*toml.DecodeError](err); isDamaged {
		line, _ := damage.Position()
		return &lineError{line, "not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")}
	}
	return err
}

func readBundle(files []File) (bundle []Document, others []File, problems []Problem) {
	total := 0
	for _, file := range files {
		if path.Ext(file.Name) == "" && !file.startsWith("#!") {
			others = append(others, file)
			continue
		}
		text, doubts, err := file.read(bundledFileLimit)
		if err == nil && total+len(text) > bundleLimit.size {
			err = bundleLimit.exceededAt(1)
		}
		if err != nil {
			problems = append(problems, refusal(file.Path, Warning, err))
			continue
		}
		total += len(text)
		language := languageOfFile(file.Name)
		if language != Markdown {
			language = languageOfScript(language, text)
		}
		bundle = append(bundle, Document{Path: file.Path, Line: 1, Language: language, Text: text})
		problems = append(problems, doubts...)
	}
	return bundle, others, problems
}

func (f File) startsWith(mark string) bool {
	start, _, err := f.start(len(mark))
	return err == nil && string(start) == mark
}
