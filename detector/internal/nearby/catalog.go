// Package nearby finds, in a catalog that is not loaded, the entries that can
// bear on a newcomer. The real rules then run on that neighbourhood.
package nearby

import "github.com/overlap-lint/overlap/corpus"

// An ID is a skill's place in a catalog.
type ID = uint32

// A Catalog is what newcomers are judged against, be it in memory or stored. It is safe for concurrent use.
// Only skills have postings. Entries of other kinds are few, and are loaded whole.
type Catalog interface {
	// Len is the number of skills.
	Len() int
	// Holders returns up to so many of the skills that have a key.
	Holders(key Key, most int) []ID
	// Count is the number of skills that have a term.
	Count(term string) int
	// Identify returns a skill's main file and its name, without reading it. IDs are in the order of those paths.
	Identify(ID) (main, name string)
	// Load returns false for a skill that today's settings leave out.
	Load(ID) (corpus.Entry, bool)
	// Others returns the entries that are no skills.
	Others() []corpus.Entry
	Features() []corpus.File
}

// Limits bound a neighbourhood.
type Limits struct {
	Whole   int // a catalog of so many skills or fewer is loaded whole
	Copies  int // skills with most of the newcomer's text, and namesakes
	Sharers int // skills with less of it
	Close   int // skills that are close in wording
}

// Thorough returns the limits for a verdict. A catalog of up to whole skills is loaded whole.
func Thorough(whole int) Limits { return Limits{Whole: whole, Copies: 1000, Sharers: 120, Close: 120} }

// Quick is the limits for one of the hundreds of plants that measure reach.
var Quick = Limits{Copies: 4, Sharers: 4, Close: 2}
