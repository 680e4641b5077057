package oracle

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/handoff"
)

// HandOffs returns those of names, which must be in lower case, that a skill hands off to. It reads
// the files itself, and searches them once for each name.
func HandOffs(files corpus.Entry, names []string) []string {
	pages := pagesOf(markdownOf(read(files)))
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return strings.EqualFold(name, files.Name) || !isNamed(pages, name)
	})
}

func markdownOf(skill corpus.Source, contents []corpus.Content) []string {
	texts := []string{skill.Description}
	for _, content := range contents {
		texts = append(texts, content.Visible)
	}
	return texts
}

// A page is a text, and the same with ASCII in lower case, offset for offset.
type page struct{ text, folded string }

func pagesOf(texts []string) []page {
	pages := make([]page, len(texts))
	for i, text := range texts {
		folded := []byte(text)
		for j, c := range folded {
			if 'A' <= c && c <= 'Z' {
				folded[j] += 'a' - 'A'
			}
		}
		pages[i] = page{text, string(folded)}
	}
	return pages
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
			if strings.EqualFold(p.text[at:at+len(name)], name) && p.isHandOff(at, at+len(name)) {
				return true
			}
		}
	}
	return false
}

// handOffs has an edge from each skill to each that it names.
func (c *Catalog) handOffs() Twin {
	names := make([]string, len(c.names))
	for i, name := range c.names {
		names[i] = strings.ToLower(name)
	}
	return Twin{
		Name: "handoff",
		Fast: func() []Edge {
			index, named := handoff.AnyName(names), make(map[string][]int, len(names))
			for b, name := range names {
				named[name] = append(named[name], b)
			}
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
				pages := pagesOf(c.markdown[a])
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
