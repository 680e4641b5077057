package oracle

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// Bounds checks hand-offs against a skill's raw bytes. It returns the names that the skill
// certainly hands off to, and those that it certainly does not. It shares no code with the gate, so
// it omits names that it would need a parser to decide. names must be in lower case.
func Bounds(files corpus.Entry, names []string) (named, unnamed []string) {
	var all, certain strings.Builder
	isPlain := true
	for i, file := range append([]corpus.File{files.Main}, files.Bundle...) {
		if extension := strings.ToLower(path.Ext(file.Name)); i > 0 && !slices.Contains([]string{".md", ".mdx", ".markdown"}, extension) {
			continue
		}
		data, err := fs.ReadFile(file.FS, file.Name)
		text := strings.ToLower(string(data))
		all.WriteString(text + "\n")
		head, body, hasHead := strings.Cut(text, "\n---\n")
		// An escape in front matter, or another encoding, can spell a name with other bytes.
		isPlain = isPlain && err == nil && !strings.Contains(text, "\x00") && (i > 0 || !strings.Contains(head, `\`))
		if i == 0 && hasHead && !strings.Contains(body, "<!--") {
			certain.WriteString(body)
			// A name after one of these may say that a skill is replaced, which is no hand-off.
			if mayNameASuccessor.MatchString(body) {
				certain.Reset()
			}
		}
	}
	for _, name := range names {
		switch {
		case !severalWords.MatchString(name):
		case isPlain && !strings.Contains(all.String(), name):
			unnamed = append(unnamed, name)
		case strings.Contains(certain.String(), " "+name+" "), strings.Contains(certain.String(), "`"+name+"`"):
			named = append(named, name)
		}
	}
	return named, unnamed
}

var mayNameASuccessor = regexp.MustCompile(`eplace|uper[sc]ede|onsolidate|erged into|romoted.to`)

var severalWords = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`)
