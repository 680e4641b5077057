package stored_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/internal/stored"
)

// A registry is a catalog that changes, and all that any of its skills has ever had.
type registry struct {
	files fstest.MapFS
	reads atomic.Int64
	keys  map[nearby.Key][]string // the paths that have it now
	terms map[string]int
}

func (r *registry) extractor() *facts.Extractor {
	read := func(files corpus.Entry) (corpus.Source, []corpus.Problem) {
		r.reads.Add(1)
		return corpus.ReadEntry(files)
	}
	return facts.NewExtractor(facts.Stages{Read: read, Parse: corpus.Parse, Mentions: handoff.AnyName(nil).Find, Actions: action.Read}, intern.NewStrings())
}

const unreadable = "\x00"

// change adds, edits, spoils or removes some skills, and returns how many files it wrote.
func (r *registry) change(random *rand.Rand, step, skills int) (written int64) {
	for _, n := range random.Perm(30)[:skills] {
		name, topic := fmt.Sprintf("skill-%d/SKILL.md", n), fmt.Sprint("topic", random.IntN(6))
		text := plant.Skill(topic, plant.Words(topic, 30)+plant.Shell(topic, 1+random.IntN(4)))
		switch random.IntN(8) {
		case 0:
			delete(r.files, name)
			continue
		case 1:
			text = unreadable
		}
		r.files[name], written = &fstest.MapFile{Data: []byte(text), ModTime: time.Unix(int64(1+step), 0)}, written+1
	}
	return written
}

// scan is the oracle: it reads every skill again, and returns the text of those that can be read.
func (r *registry) scan(skills []corpus.Entry) map[string]string {
	for key := range r.keys {
		r.keys[key] = nil
	}
	for term := range r.terms {
		r.terms[term] = 0
	}
	texts := map[string]string{}
	for _, files := range skills {
		if skill, _ := r.extractor().Skill(files); skill != nil {
			record, name := nearby.RecordOf(skill), files.Main.Path
			texts[name] = string(r.files[name].Data)
			for _, key := range record.Keys {
				r.keys[key] = append(r.keys[key], name)
			}
			for _, term := range record.Terms {
				r.terms[term]++
			}
		}
	}
	return texts
}

func changesBetween(before, now map[string]string, listed int) stored.Changes {
	changes := stored.Changes{Skills: len(now), Refused: listed - len(now)}
	for name, text := range now {
		if old, existed := before[name]; !existed {
			changes.Added++
		} else if old != text {
			changes.Changed++
		}
	}
	changes.Removed = len(before) + changes.Added - len(now)
	return changes
}

func (r *registry) compare(source nearby.Source) error {
	pathOf, keys, terms := map[nearby.ID]string{}, map[nearby.Key][]string{}, map[string]int{}
	for _, id := range source.All() {
		entry, err := source.Load(id)
		if err != nil {
			return err
		}
		pathOf[id] = entry.Files.Main.Path
	}
	for key, holders := range r.keys {
		keys[key] = nil
		for _, id := range source.Holders(key, 1000) {
			keys[key] = append(keys[key], pathOf[id])
		}
		slices.Sort(keys[key])
		if got := len(source.Holders(key, 2)); got != min(2, len(holders)) {
			return fmt.Errorf("asked for 2 of %d holders, it gave %d", len(holders), got)
		}
	}
	for term := range r.terms {
		terms[term] = source.Count(term)
	}
	if diff := cmp.Diff(r.keys, keys, cmpopts.EquateEmpty()) + cmp.Diff(r.terms, terms); diff != "" {
		return fmt.Errorf("the index differs from a scan:\n%s", diff)
	}
	return nil
}

// A catalog this small is loaded whole by a look-up, which so never asks for postings or counts.
func TestPostingsAndCountsFollowEveryUpdate(t *testing.T) {
	for seed := range uint64(4) {
		random, file := rand.New(rand.NewPCG(seed, 1)), filepath.Join(t.TempDir(), "index")
		r, held := &registry{files: fstest.MapFS{}, keys: map[nearby.Key][]string{}, terms: map[string]int{}}, map[string]string{}
		for step, skills := range []int{25, 2, 1, 0, 12, 2, 3} {
			written, roots := r.change(random, step, skills), []corpus.Root{{FS: r.files}}
			listing, err := corpus.Find(t.Context(), roots, corpus.Options{})
			if err != nil {
				t.Fatal(err)
			}
			before := held
			held = r.scan(listing.Entries)
			r.reads.Store(0)
			got, err := stored.Update(t.Context(), file, stored.Catalog{Roots: roots, Skills: listing.Entries, NewExtractor: r.extractor})
			if want := changesBetween(before, held, len(listing.Entries)); err != nil || got != want {
				t.Fatalf("seed %d, step %d: the update gave %+v, want %+v: %v", seed, step, got, want, err)
			}
			// Building anew tries the refused skills again.
			if reads := r.reads.Load(); reads < written || reads > written+int64(got.Refused) {
				t.Errorf("seed %d, step %d: %d skills were read after %d were written", seed, step, reads, written)
			}
			if err := stored.Read(file, corpus.Options{}, r.compare); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
		}
	}
}
