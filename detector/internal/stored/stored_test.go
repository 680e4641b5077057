package stored

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

func newReader() *nearby.Reader {
	return nearby.NewReader(facts.Reading{ReadEntry: corpus.ReadEntry}, facts.Depth{})
}

// A shop is a catalog whose files look old enough to be trusted by their times.
type shop struct {
	files fstest.MapFS
	edits int
}

func (s *shop) put(name, text string) {
	s.edits++
	s.files[name+"/SKILL.md"] = &fstest.MapFile{Data: []byte(plant.Skill(name, text)), ModTime: time.Unix(int64(s.edits), 0)}
}

func (s *shop) store(t *testing.T, file string, whole int) corpus.Listing {
	t.Helper()
	roots := []corpus.Root{{FS: s.files}}
	listing, err := corpus.Find(t.Context(), roots, corpus.Options{})
	if err == nil {
		_, err = Update(t.Context(), file, Job{Roots: roots, Listing: listing, NewReader: newReader, Whole: whole})
	}
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

// An update copies what has not changed, and merges postings. The oracle is a build from nothing.
func TestAnUpdateGivesTheBytesOfAFreshBuild(t *testing.T) {
	random, folder, s := rand.New(rand.NewPCG(1, 1)), t.TempDir(), &shop{files: fstest.MapFS{}}
	for round := range 8 {
		for range 6 {
			switch name := fmt.Sprint("skill-", random.IntN(12)); random.IntN(6) {
			case 0:
				delete(s.files, name+"/SKILL.md")
			case 1:
				s.put(name, "\x00")
			default:
				s.put(name, plant.Words(fmt.Sprint(random.IntN(8)), 60))
			}
		}
		whole := []int{0, 0, 0, 100}[round%4]
		updated, fresh := filepath.Join(folder, "updated"), filepath.Join(folder, fmt.Sprint(round))
		s.store(t, updated, whole)
		s.store(t, fresh, whole)
		a, _ := os.ReadFile(updated)
		if b, err := os.ReadFile(fresh); err != nil || !bytes.Equal(a, b) {
			t.Fatalf("round %d: the two differ: %v", round, err)
		}
	}
}

func TestStoredPostingsAndCountsAreThoseInMemory(t *testing.T) {
	file, s := filepath.Join(t.TempDir(), "index"), &shop{files: fstest.MapFS{}}
	for i := range 9 {
		s.put(fmt.Sprint("skill-", i), plant.Words(fmt.Sprint(i%4), 60))
	}
	listing := s.store(t, file, 0)
	memory, found := nearby.InMemory(listing.Entries, newReader), 0
	err := Read(file, corpus.Options{}, func(stored nearby.Catalog) error {
		for _, entry := range listing.Entries {
			for _, term := range newReader().Read(entry).Terms() {
				got := fmt.Sprint(stored.Count(term), stored.Holders(nearby.TermKey(term), 2))
				found += stored.Count(term)
				if want := fmt.Sprint(memory.Count(term), memory.Holders(nearby.TermKey(term), 2)); got != want {
					t.Errorf("%s: got %s, want %s", term, got, want)
				}
			}
		}
		return nil
	})
	if err != nil || found == 0 {
		t.Errorf("%d holders: %v", found, err)
	}
}

func TestDamageToAnyByteIsRefusedAndMendedByAnUpdate(t *testing.T) {
	file, s := filepath.Join(t.TempDir(), "index"), &shop{files: fstest.MapFS{}}
	s.put("one", "A few words.")
	s.store(t, file, 9)
	sound, _ := os.ReadFile(file)
	for at := len(header); at < len(sound); at++ {
		flipped := slices.Clone(sound)
		flipped[at] ^= 0x10
		for _, damaged := range [][]byte{flipped, sound[:at]} {
			if err := os.WriteFile(file, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			err := Read(file, corpus.Options{}, func(c nearby.Catalog) error {
				c.Load(0)
				return nil
			})
			if !errors.Is(err, ErrUnusable) {
				t.Fatalf("damage at byte %d of %d gives %v", at, len(damaged), err)
			}
			if at%16 == 0 {
				s.store(t, file, 9)
				if mended, _ := os.ReadFile(file); !bytes.Equal(mended, sound) {
					t.Fatalf("damage at byte %d was not mended", at)
				}
			}
		}
	}
}

func TestAnEarlierIndexIsReplacedAndAnotherProgramsDatabaseIsNot(t *testing.T) {
	bolt := strings.Repeat("\x00", 16) + "\xed\xda\x0c\xed" + strings.Repeat("\x00", 3*4096)
	for buckets, isOurs := range map[string]bool{"built meta places recent records terms": true, "meta users": false} {
		file := filepath.Join(t.TempDir(), "index")
		if err := os.WriteFile(file, []byte(bolt+buckets+bolt), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Update(t.Context(), file, Job{NewReader: newReader}); (err == nil) != isOurs {
			t.Errorf("with %s: %v", buckets, err)
		}
	}
}
