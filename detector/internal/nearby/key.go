package nearby

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Key is a 48-bit hash under which skills are indexed.
type Key uint64

// These say what a key was made from, such as five consecutive words (a shingle) or a name. The
// kind is mixed into the hash, so that equal values of different kinds get different keys.
const (
	shingleKind uint64 = iota
	actionKind
	nameKind    // a name, normalised for the same-name rule
	mentionKind // a name, in the form used to match mentions of it in other skills
	termKind
	fileKind
	bodyLineKind
	bundleLineKind
	anchorKind
)

func keyOf(kind, hash uint64) Key { return Key(intern.Mix(hash+kind) >> 16) }

// TermKey returns the key for term, a word stem. The number of skills that use the term is stored
// under that key.
func TermKey(term string) Key { return textKey(termKind, term) }

func textKey(kind uint64, text string) Key { return keyOf(kind, xxhash.Sum64String(text)) }

const (
	// window is a number of consecutive shingles, which are hashes of five consecutive words. Only
	// the smallest hash in each window is indexed (winnowing). Any 20 consecutive words of a body
	// fill a window, so they are enough to find it.
	window = 16
	// subjectTerms is how many of a body's most frequent terms a skill is indexed under, in
	// addition to its name and description.
	subjectTerms = 16
	// anchors is how many of a body's smallest shingle hashes are indexed a second time, as a
	// fixed-size sample by which to find a body that is contained in a longer text. A text that
	// contains 90% of the body has at least half of these hashes in all but 1 of 2,000 cases.
	anchors = 8
	// An entry's facts hold the hashes of a sample of its lines. Only those divisible by lineSample
	// are indexed.
	lineSample = 2
)

func shinglesOf(f Keyed) []Key {
	words := lists.Map(f.Text.Body, func(word uint32) uint64 { return f.reader.hashes[word] })
	return lists.Map(prose.ShinglesOf(words, nil), func(hash uint64) Key { return keyOf(shingleKind, hash) })
}

func winnowed(shingles []Key) (kept []Key) {
	least := -1
	for end := window; end <= len(shingles); end++ {
		switch run := shingles[end-window : end]; {
		case least < end-window:
			least = end - window + slices.Index(run, slices.Min(run))
		case shingles[end-1] < shingles[least]:
			least = end - 1
		default:
			continue
		}
		kept = append(kept, shingles[least])
	}
	return kept
}

// subjectOf returns the terms (word stems) that say what the skill f is about: those of its name and
// description, and those of the most repeated words in its body. ofBody limits the number of words
// taken from the body.
func subjectOf(f Keyed, ofBody int) []string {
	counts := make(map[uint32]int, len(f.Text.Body)/2)
	var repeated []uint32
	for _, word := range f.Text.Body {
		counts[word]++
		if counts[word] == 2 && f.termOf(word) != "" {
			repeated = append(repeated, word)
		}
	}
	slices.SortStableFunc(repeated, func(a, b uint32) int { return cmp.Compare(counts[b], counts[a]) })
	return f.termsOf(f.Text.Name, f.Text.Description, repeated[:min(len(repeated), ofBody)])
}

func lineKeys(kind uint64, lines []uint32) (keys []Key) {
	for _, line := range lines {
		if line%lineSample == 0 {
			keys = append(keys, keyOf(kind, uint64(line)<<8))
		}
	}
	return keys
}

func fileKeys(f Keyed) (keys []Key) {
	for _, file := range f.Bundle {
		if !file.IsTrivial {
			keys = append(keys, keyOf(fileKind, file.Digest))
		}
	}
	return keys
}

func nameKeys(f Keyed) []Key {
	return lists.Map(f.Names(), func(name string) Key { return textKey(nameKind, shape.PlainName(name)) })
}

func keysOf(f Keyed) []Key {
	shingles := lists.Set(winnowed(shinglesOf(f)))
	return lists.Set(
		shingles, lineKeys(bodyLineKind, f.BodyLines), lineKeys(bundleLineKind, f.BundleLines), fileKeys(f), nameKeys(f),
		lists.Map(shingles[:min(len(shingles), anchors)], func(shingle Key) Key { return keyOf(anchorKind, uint64(shingle)) }),
		lists.Map(f.Names(), func(name string) Key { return keyOf(mentionKind, uint64(facts.KeyOf(name))) }),
		lists.Map(f.SeenAt, func(seen action.Sighting) Key { return textKey(actionKind, seen.Action) }),
		lists.Map(subjectOf(f, subjectTerms), TermKey),
	)
}

// Shards is the number of buckets that the index is split into. The top 16 bits of a key select its
// bucket.
const Shards = 1 << 16

// A Posting packs the low 32 bits of a key and the ID of a skill that has that key.
type Posting uint64

// Shard returns the number of the bucket of the index in which k is stored: its top 16 bits.
func (k Key) Shard() int { return int(k >> 32) }

// Posting returns the index record that lists the skill id under k.
func (k Key) Posting(id ID) Posting { return Posting(k)<<32 | Posting(id) }

// A Tally collects the contents of an index: the keys under which each skill is listed, and the
// number of skills that use each term (word stem). It is safe for concurrent use.
type Tally struct {
	mutex    sync.Mutex
	Postings map[int][]Posting // keyed by Key.Shard
	Terms    map[Key]int
}

// NewTally returns an empty Tally.
func NewTally() *Tally { return &Tally{Postings: map[int][]Posting{}, Terms: map[Key]int{}} }

// Add lists the skill f, whose ID is id, under each of its keys, and counts its terms.
func (t *Tally) Add(id ID, f Keyed) {
	keys := keysOf(f)
	t.Count(f, 1)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, key := range keys {
		t.Postings[key.Shard()] = append(t.Postings[key.Shard()], key.Posting(id))
	}
}

// Count adds times, which may be negative, to the count of each term that occurs in the skill f.
func (t *Tally) Count(f Keyed, times int) {
	terms := f.Terms()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, term := range terms {
		t.Terms[TermKey(term)] += times
	}
}

// HoldersIn returns the IDs of at most limit skills that have key. It searches the key's shard, a
// sorted list of n postings (pairs of a key and a skill ID), of which at(i) returns the i'th.
func HoldersIn(key Key, limit, n int, at func(i int) Posting) (ids []ID) {
	first := sort.Search(n, func(i int) bool { return at(i) >= key.Posting(0) })
	for i := first; i < n && at(i) <= key.Posting(math.MaxUint32) && len(ids) < limit; i++ {
		ids = append(ids, ID(at(i)))
	}
	return ids
}

// A Reader reads entries, and extracts the facts, word hashes and word stems from which their index
// keys are made. It is not safe for concurrent use.
type Reader struct {
	extractor *facts.Extractor
	read      func(corpus.Entry) (corpus.Source, []corpus.Problem)
	source    corpus.Source // the most recently read entry
	words     *intern.Strings
	// hashes and terms hold the hash and the stem of each word, indexed by its number in words. The
	// keys under which a skill is indexed and looked up are made from these, because a word's number
	// is valid only in this reader.
	hashes []uint64
	terms  []string
}

// NewReader returns a Reader that reads and parses entries with the functions in stages, as a normal
// run does. depth says which facts to extract.
func NewReader(stages facts.Reading, depth facts.Depth) *Reader {
	r := &Reader{read: stages.ReadEntry, words: intern.NewStrings()}
	stages.ReadEntry = func(entry corpus.Entry) (_ corpus.Source, problems []corpus.Problem) {
		r.source, problems = r.read(entry)
		return r.source, problems
	}
	r.extractor = facts.NewExtractor(stages, depth, r.words)
	return r
}

// Keyed holds an entry's facts and text, from which its look-up keys are made. Facts is nil if the
// entry could not be read or parsed.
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

// termsOf returns the sorted set of terms (word stems) in words, which are lists of word numbers.
// Stop words have no term.
func (f Keyed) termsOf(words ...[]uint32) []string {
	return lists.Filter(lists.Set(lists.Map(lists.Set(words...), f.termOf)), func(term string) bool { return term != "" })
}

// Terms returns the distinct word stems in the entry's name, description and body, sorted. Stop
// words are left out.
func (f Keyed) Terms() []string {
	if f.Facts == nil {
		return nil
	}
	return f.termsOf(f.Text.Name, f.Text.Description, f.Text.Body)
}
