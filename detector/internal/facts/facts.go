// Package facts says what one skill or feature holds. Facts are plain data, got
// in one pass over its files. They depend on no setting and no other entry.
package facts

import (
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Facts is all that is kept of one entry.
type Facts struct {
	Identity
	Description string
	IsManual    bool
	// MovedTo is where it says that it has moved, if that is a name.
	MovedTo     string
	Digest      uint64 // of every file
	Files       []File
	ParsedFiles int // so many of Files, from the first
	// BodyLines and BundleLines are samples of the lines of Markdown; the first is a sorted set.
	BodyLines, BundleLines []uint32

	// Text numbers its words in the extractor's table. Its description is whole.
	Text   prose.Text
	Fences []prose.Span // of the body

	// Mentions is all that would be a hand-off if a skill had that name. It may hold repeats.
	Mentions              []NameKey
	InDescription, InBody []Sentence
	// Superseded is all that it may name as replacing it, or as replaced by it.
	Superseded []NameKey

	Actions []action.Sighting // in the order seen, platform actions included
	// Repeats are the blocks of its body that stand in its own bundled Markdown too.
	Repeats []prose.Repeat
}

// Identity is the facts that decide an entry's name and role.
type Identity struct {
	FolderName   string // or its file's
	DeclaredName string // in its front matter, if that is another
	IsInstalled  bool   // an installer has marked its front matter
	Origin       string // the repository and path that the mark names
	HasMoved     bool   // it is short, and says that it has moved
	HasBundle    bool
	// Content is a digest of its description, body and bundle, and MainContent of the first two. Other front matter is left out.
	Content, MainContent uint64
}

// Names lists what the skill answers to.
func (s *Facts) Names() []string {
	if s.DeclaredName == "" {
		return []string{s.FolderName}
	}
	return []string{s.FolderName, s.DeclaredName}
}

// A NameKey stands for a name in lower case.
type NameKey uint64

// KeyOf returns the key of a name.
func KeyOf(name string) NameKey { return NameKey(xxhash.Sum64String(strings.ToLower(name))) }

// A Sentence is the words around a mention.
type Sentence struct {
	Name       NameKey
	Start, End int32
	Offset     int32 // of the mention, in bytes
}

// A Page is one file of a skill, as two mirrors are compared.
type Page struct{ Name, FrontMatter, Text string }

// Pages lists an entry's files by their paths within it. The main file comes first, and has none.
func Pages(source corpus.Source) []Page {
	folder := path.Dir(source.Body.Path) + "/"
	pages := []Page{{"", source.FrontMatter, strings.TrimRight(source.Body.Text, " \n")}}
	for _, document := range source.Bundle {
		pages = append(pages, Page{Name: strings.TrimPrefix(document.Path, folder), Text: strings.TrimRight(document.Text, " \n")})
	}
	return pages
}
