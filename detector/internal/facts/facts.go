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

// A Facts is the facts of one.
type Facts struct {
	Name                  string
	DeclaredName          string // in its front matter, if that is another
	Description           string
	IsManual, IsInstalled bool
	// IsStub is true if it only says that it has moved. MovedTo is where, if that is a name.
	IsStub             bool
	MovedTo            string
	Digest, MainDigest uint64 // of every file, and of the main one
	Files              []File
	ParsedFiles        int // so many of Files, from the first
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
}

// Names lists what the skill answers to.
func (s *Facts) Names() []string {
	if s.DeclaredName == "" {
		return []string{s.Name}
	}
	return []string{s.Name, s.DeclaredName}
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
