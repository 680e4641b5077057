// Package facts reduces one entry to the data that the detectors need: its words, its actions, the
// names that it mentions, and digests of its files.
//
// Facts are plain data, extracted in one pass over the entry's files. They do not depend on
// settings or on other entries, so they can be computed in parallel and cached in a Memo.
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
	// MovedTo is the name of the entry that a redirect stub points to, if it names one.
	MovedTo     string
	Digest      uint64 // a hash of all the entry's files
	Bundle      []File
	ParsedFiles int // the first ParsedFiles elements of Bundle were parsed
	// BodyLines and BundleLines are samples of the lines of Markdown; the first is a sorted set.
	BodyLines, BundleLines []uint32

	// Text holds the entry's words, as numbers in the extractor's table. The description is not cut
	// to what an agent sees.
	Text   prose.Text
	Fences []prose.Span // the code fences in the body

	// Mentions lists every word that would be a hand-off if an entry had that name. It may contain
	// duplicates.
	Mentions              []NameKey
	InDescription, InBody []Sentence
	// Superseded lists the names mentioned as replacing this entry, or as replaced by it.
	Superseded []NameKey

	SeenAt []action.Sighting // its actions in the order seen, each with where that was
	// Repeats are the blocks of the body that also occur in the entry's own bundled Markdown.
	Repeats []prose.Repeat
}

// Identity holds the facts that determine an entry's name and role.
type Identity struct {
	FolderName   string // for a single-file entry, the file's name without its suffix
	DeclaredName string // the name in the front matter, if it differs
	IsInstalled  bool   // an installer has marked its front matter
	Origin       string // the repository and path it was installed from, per its front matter
	HasMoved     bool   // it is short, and says that it has moved
	HasBundle    bool
	// Content is a digest of its description, body and bundle, and MainContent of the first two. Other front matter is left out.
	Content, MainContent uint64
}

// Names returns the folder's name and, if it differs, the declared name.
func (s *Facts) Names() []string {
	if s.DeclaredName == "" {
		return []string{s.FolderName}
	}
	return []string{s.FolderName, s.DeclaredName}
}

// A NameKey is the hash of a name in lower case.
type NameKey uint64

// KeyOf returns the key of a name.
func KeyOf(name string) NameKey { return NameKey(xxhash.Sum64String(strings.ToLower(name))) }

// A Sentence is the words around a mention.
type Sentence struct {
	Name       NameKey
	Start, End int32
	Offset     int32 // of the mention, in bytes
}

// A Page is one file of a skill, in the form used to compare two mirrors.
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
