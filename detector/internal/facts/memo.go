package facts

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A Memo caches the facts of entries across several readings of a catalog, such as one reading for
// each commit in its history. It is safe for concurrent use. A nil Memo caches nothing.
type Memo struct{ byKey sync.Map }

// A remembered holds the cached results for one entry. The words in facts are indexes into
// vocabulary, so that they can be renumbered for any Extractor's word table.
type remembered struct {
	facts      *Facts
	vocabulary []string
	problems   []corpus.Problem
}

// Versioned is a file system that can tell, without reading a file, whether it is the same as before.
type Versioned interface {
	// Version returns a string that changes whenever the file does, or "" if that is not known.
	Version(name string) string
}

// Extract returns the entry's cached facts if its files are unchanged, and otherwise calls
// e.Extract. irregularNames joins the catalog's names that have a dot, a space or a non-ASCII
// character. It is part of the cache key, because mentions of such names are found only if the
// catalog has them.
func (m *Memo) Extract(e *Extractor, entry corpus.Entry, irregularNames string) (*Facts, []corpus.Problem) {
	if m == nil {
		return e.Extract(entry)
	}
	key := []string{irregularNames, entry.Kind, entry.Name, entry.Called}
	for _, file := range slices.Concat([]corpus.File{entry.Main}, entry.Bundle, entry.Others) {
		files, isVersioned := file.FS.(Versioned)
		if !isVersioned || files.Version(file.Name) == "" {
			return e.Extract(entry)
		}
		key = append(key, file.Path, files.Version(file.Name))
	}
	digest := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	if known, isKnown := m.byKey.Load(digest); isKnown {
		r := known.(remembered)
		ids := lists.Map(r.vocabulary, e.words.ID)
		return r.facts.renumbered(func(word uint32) uint32 { return ids[word] }), slices.Clone(r.problems)
	}
	facts, problems := e.Extract(entry)
	own := intern.NewStrings()
	kept := facts.renumbered(func(word uint32) uint32 { return own.ID(e.words.String(word)) })
	m.byKey.Store(digest, remembered{kept, own.All(), slices.Clone(problems)})
	return facts, problems
}

// renumbered returns a copy of s in which renumber has been applied to each word ID of the name,
// description and body. An index modifies only those slices, so the copy shares the rest with s.
func (s *Facts) renumbered(renumber func(word uint32) uint32) *Facts {
	if s == nil {
		return nil
	}
	other := *s
	for _, words := range []*[]uint32{&other.Text.Name, &other.Text.Description, &other.Text.Body} {
		*words = lists.Map(*words, renumber)
	}
	return &other
}
