package nearby

import (
	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/stage"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Reader reads entries, and prepares their facts for making keys. It is not safe for concurrent
// use.
type Reader struct {
	extractor *facts.Extractor
	read      func(corpus.Entry) (corpus.Source, []corpus.Problem)
	source    corpus.Source // the most recently read entry
	words     *intern.Strings
	// hashes and terms are indexed by word number. Keys use a word's spelling, because its number
	// is valid only in this reader.
	hashes []uint64
	terms  []string
}

// NewReader returns a Reader that reads entries through the gate's stages.
func NewReader(stages stage.Reading, depth facts.Depth) *Reader {
	r := &Reader{read: stages.ReadEntry, words: intern.NewStrings()}
	stages.ReadEntry = func(entry corpus.Entry) (_ corpus.Source, problems []corpus.Problem) {
		r.source, problems = r.read(entry)
		return r.source, problems
	}
	r.extractor = facts.NewExtractor(stages, depth, r.words)
	return r
}

// Keyed is an entry's facts, with what its keys are made from. Facts is nil if the entry was refused.
type Keyed struct {
	*facts.Facts
	Source corpus.Source
	reader *Reader
}

// Read reads one entry.
func (r *Reader) Read(entry corpus.Entry) Keyed {
	f, _ := r.extractor.Extract(entry) // Problems are reported later, when the entry is judged.
	for word := len(r.hashes); word < r.words.Len(); word++ {
		spelling := r.words.String(uint32(word))
		r.hashes = append(r.hashes, xxhash.Sum64String(spelling))
		r.terms = append(r.terms, prose.Term(spelling))
	}
	return Keyed{f, r.source, r}
}

func (f Keyed) termOf(word uint32) string { return f.reader.terms[word] }

// termsOf returns the different terms of some words, sorted.
func (f Keyed) termsOf(words ...[]uint32) []string {
	return lists.Filter(lists.Set(lists.Map(lists.Set(words...), f.termOf)), func(term string) bool { return term != "" })
}

// Terms returns the entry's terms, each once.
func (f Keyed) Terms() []string {
	if f.Facts == nil {
		return nil
	}
	return f.termsOf(f.Text.Name, f.Text.Description, f.Text.Body)
}
