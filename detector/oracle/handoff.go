package oracle

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/handoff"
)

// A page is a text, and the same with ASCII in lower case, offset for offset.
type page struct{ text, folded string }

func pageOf(text string) page {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return page{text, string(folded)}
}

func isNamed(pages []page, name string) bool {
	isASCII := len(name) == utf8.RuneCountInString(name)
	for _, p := range pages {
		for at := 0; at+len(name) <= len(p.text); at++ {
			if isASCII {
				skip := strings.Index(p.folded[at:], name)
				if skip < 0 {
					break
				}
				at += skip
			}
			if strings.EqualFold(p.text[at:at+len(name)], name) && handoff.IsMeant(p.text, at, at+len(name)) {
				return true
			}
		}
	}
	return false
}

// handOffs returns a fast and a slow way to find hand-offs. Its result has an edge from each skill to
// each skill that it names.
func (c *Catalog) handOffs() Twin {
	names := lists.Map(c.names, strings.ToLower)
	return Twin{
		Name: "handoff",
		Fast: func() []Edge {
			index, named := handoff.AnyName(names), lists.ByKey(lists.Range(len(names)), func(b int) string { return names[b] })
			return eachRow(len(names), func(a int) (edges []Edge) {
				for _, text := range c.markdown[a] {
					for _, mention := range index.Find(text, nil) {
						for _, b := range named[mention.Name] {
							edges = append(edges, Edge{A: a, B: b})
						}
					}
				}
				return edges
			})
		},
		Slow: func() []Edge {
			return eachRow(len(names), func(a int) (edges []Edge) {
				pages := lists.Map(c.markdown[a], pageOf)
				for b, name := range names {
					if isNamed(pages, name) {
						edges = append(edges, Edge{A: a, B: b})
					}
				}
				return edges
			})
		},
	}
}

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
