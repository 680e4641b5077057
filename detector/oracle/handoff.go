package oracle

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/handoff"
)

// A page holds a text, and in folded a copy with its ASCII letters in lower case. Byte offsets are
// the same in both.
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
			if strings.EqualFold(p.text[at:at+len(name)], name) && p.isHandOff(at, at+len(name)) {
				return true
			}
		}
	}
	return false
}

// handOffs returns a fast and a slow way to find hand-offs, the places where one skill names
// another. Both return an edge from each skill to each skill that it names.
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

// These limit how many bytes around a name are read: wordsReach when looking for "use" before it or
// "skill" after it, and targetReach when looking for the start of a path or link.
const (
	wordsReach  = 32
	targetReach = 256
)

// These patterns match the text before or after a one-word name that marks it as a skill's name, as
// in "/name", "../name/", "use name" and "name skill". hasWord matches the name itself.
var (
	hasWord      = regexp.MustCompile(`[[:alnum:][:^ascii:]]`)
	command      = regexp.MustCompile("(^|[`(*\"'])(/|/?[\\w-]+:)$")
	dollar       = regexp.MustCompile("(^|[`(*\"'])\\$([\\w-]+:)?$")
	pathGoesOn   = regexp.MustCompile(`^(/|[.:][[:alnum:]])`)
	parentFolder = regexp.MustCompile("(^|[ \n(`])\\.\\./$")
	linkFolder   = regexp.MustCompile("\\]\\(([^ \n(`]*/)?$")
	linkEnd      = regexp.MustCompile(`^/?\)`)
	useBefore    = regexp.MustCompile(`(^|[^\w\-[:^ascii:]])use[ \t\n]+[*"'\[\]]*$`)
	skillAfter   = regexp.MustCompile(`^[*"'\[\]]*[ \t\n]+skill($|[^[:alnum:]])`)
)

// isHandOff reports whether p.text[from:to] refers to the skill of that name. It implements the rule
// of handoff.IsMeant independently, with regular expressions, so that a mistake in either shows up
// as a difference.
func (p page) isHandOff(from, to int) bool {
	name := p.text[from:to]
	for from > 0 && to < len(p.text) && p.text[from-1] == '_' && p.text[to] == '_' {
		from, to = from-1, to+1
	}
	last, _ := utf8.DecodeLastRuneInString(p.text[:from])
	next, _ := utf8.DecodeRuneInString(p.text[to:])
	if isPartOfWord(last) || isPartOfWord(next) || !hasWord.MatchString(name) {
		return false
	}
	if strings.ContainsAny(name, "-_. ") || last == '`' && next == '`' {
		return true
	}
	before, after := p.folded[:from], p.folded[to:]
	token := before[strings.LastIndexAny(before, " \t\n")+1:]
	isCalled := command.MatchString(token) || name == strings.ToLower(name) && dollar.MatchString(token)
	return isCalled && !pathGoesOn.MatchString(after) || isPath(p.text[:from], p.text[to:]) ||
		useBefore.MatchString(before[max(0, from-wordsReach):]) || skillAfter.MatchString(after[:min(len(after), wordsReach)])
}

func isPartOfWord(r rune) bool {
	const thai = 0x0e00
	return r < thai && unicode.In(r, unicode.Letter, unicode.Nd) || strings.ContainsRune("-_", r)
}

func isPath(before, after string) bool {
	before = before[max(0, len(before)-targetReach):]
	link := linkFolder.FindString(before)
	return strings.HasPrefix(after, "/SKILL.md") || !strings.HasPrefix(after, ".") && (strings.HasSuffix(before, "skills/") ||
		link == "](../" ||
		parentFolder.MatchString(before) && strings.HasPrefix(after, "/") ||
		link != "" && !strings.Contains(link, "://") && linkEnd.MatchString(after))
}

// Bounds searches a skill's raw bytes for each of names, so that the hand-offs (mentions of other
// skills) that the gate finds can be checked. It returns the names that the skill certainly
// mentions, and those that it certainly does not. It shares no code with the gate, so a name that
// would need a parser to decide is in neither list. names must be in lower case.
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
		// A name that is missing from the raw bytes is certainly not mentioned only if the text is
		// plain. A backslash escape in front matter, or an encoding such as UTF-16 (which has NUL
		// bytes), could spell the name with other bytes.
		isPlain = isPlain && err == nil && !strings.Contains(text, "\x00") && (i > 0 || !strings.Contains(head, `\`))
		if i == 0 && hasHead && !strings.Contains(body, "<!--") {
			certain.WriteString(body)
			// After a phrase such as "replaced by", a name is not a hand-off. So if the body has
			// such a phrase, none of its names is certain.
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
