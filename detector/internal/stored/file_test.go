package stored

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"go.etcd.io/bbolt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// A shelf is a catalog and the file that stores it.
type shelf struct {
	t     *testing.T
	files fstest.MapFS
	name  string
}

func newShelf(t *testing.T, skills int) shelf {
	t.Helper()
	s := shelf{t, fstest.MapFS{}, filepath.Join(t.TempDir(), "index")}
	for i := range skills {
		s.write(i, fmt.Sprint("kettle otter", i), 1)
	}
	return s
}

func (s shelf) write(skill int, text string, second int64) {
	s.files[fmt.Sprintf("s%04d/SKILL.md", skill)] = &fstest.MapFile{Data: []byte("---\ndescription: " + text + "\n---\n"), ModTime: time.Unix(second, 0)}
}

func (s shelf) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s shelf) catalog() Catalog {
	roots := []corpus.Root{{FS: s.files}}
	listing, err := corpus.Find(s.t.Context(), roots, corpus.Options{})
	s.check(err)
	return Catalog{Roots: roots, Skills: listing.Entries, NewExtractor: func() *facts.Extractor {
		return facts.NewExtractor(facts.Stages{Read: corpus.ReadEntry}, intern.NewStrings())
	}}
}

func (s shelf) update() Changes {
	changes, err := Update(s.t.Context(), s.name, s.catalog())
	s.check(err)
	return changes
}

func (s shelf) open(work func(*bbolt.Tx, meta) error) {
	db, m, err := open(s.name, false)
	s.check(err)
	s.check(errors.Join(db.Update(func(tx *bbolt.Tx) error { return work(tx, m) }), db.Close()))
}

func (s shelf) meta() (found meta) {
	s.open(func(_ *bbolt.Tx, m meta) error {
		found = m
		return nil
	})
	return found
}

// entries lists each skill, with its plugin.
func (s shelf) entries() (paths []string, err error) {
	err = Read(s.name, corpus.Options{}, func(source nearby.Source) error {
		for _, id := range source.All() {
			entry, err := source.Load(id)
			if err != nil {
				return err
			}
			paths = append(paths, entry.Files.Main.Path+entry.Files.Plugin)
		}
		return nil
	})
	return paths, err
}

func TestEachKindOfDamageIsRefusedAndMendedByAnUpdate(t *testing.T) {
	for cause, damage := range map[string]func(*bbolt.Tx, meta) error{
		"skills are missing": func(tx *bbolt.Tx, _ meta) error { return tx.Bucket(recordsBucket).Delete(idKey(1)) },
		"EOF":                func(tx *bbolt.Tx, _ meta) error { return tx.Bucket(placesBucket).Delete(idKey(1)) },
		"another version": func(tx *bbolt.Tx, m meta) error {
			m.Version++
			return tx.Bucket(metaBucket).Put(metaBucket, encode(m))
		},
	} {
		s := newShelf(t, 3)
		s.update()
		s.open(damage)
		if _, err := s.entries(); !errors.Is(err, ErrUnusable) || strings.Count(err.Error(), s.name) != strings.Count(unusable(s.name, "").Error(), s.name) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
		changes := s.update()
		if paths, err := s.entries(); changes != (Changes{Skills: 3, Added: 3}) || len(paths) != 3 {
			t.Errorf("%s: the update gave %+v, and then %v, %v", cause, changes, paths, err)
		}
	}
}

func TestAFileThatIsNoWholeIndexIsRefused(t *testing.T) {
	s := newShelf(t, 200)
	s.update()
	whole, err := os.ReadFile(s.name)
	s.check(err)
	for cause, data := range map[string][]byte{"missing or empty": nil, "cut short": whole[:8*os.Getpagesize()], "invalid": []byte("text")} {
		s.check(os.WriteFile(s.name, data, 0o644))
		if _, err := s.entries(); !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

func TestAnUpdateThatCannotFinishLeavesNoFile(t *testing.T) {
	s := newShelf(t, 2)
	folder := filepath.Dir(s.name)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, want := range map[string]string{s.name: "canceled", folder: "will not replace", filepath.Join(folder, "no", "index"): "open"} {
		if _, err := Update(cancelled, name, s.catalog()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestTheFileIsBuiltAgainOnceUpdatesHaveTouchedOverAFifth(t *testing.T) {
	s := newShelf(t, 20)
	s.update()
	var got []int
	for step, edits := range []int{10, 0, 1, 1, 1, 2, 0} {
		for skill := range edits {
			s.write(skill, fmt.Sprint("edit", step), int64(2+step))
		}
		if step == 5 {
			delete(s.files, "s0019/SKILL.md")
		}
		s.update()
		got = append(got, s.meta().SinceBuild)
	}
	if want := []int{20, 0, 2, 4, 0, 5, 0}; !slices.Equal(got, want) {
		t.Errorf("since the last build there were %v, want %v", got, want)
	}
}

func TestASkillThatWasOnlyTouchedOrPutInAPluginKeepsItsRecord(t *testing.T) {
	s := newShelf(t, 2)
	s.update()
	s.write(0, "kettle otter0", 2)
	s.files[".claude-plugin/plugin.json"] = &fstest.MapFile{}
	s.update()
	if paths, _ := s.entries(); s.meta().NextID != 2 || !slices.Equal(paths, []string{"s0000/SKILL.md.", "s0001/SKILL.md."}) {
		t.Errorf("it has %q, and %+v", paths, s.meta())
	}
}

func TestASecondUpdateKeepsThePostingsOfTheFirstAndForgetsLostTerms(t *testing.T) {
	s := newShelf(t, 50)
	s.update()
	for skill := range 2 {
		s.write(skill, "heron", 2)
		s.update()
	}
	edited, _ := s.catalog().NewExtractor().Skill(s.catalog().Skills[0])
	s.check(Read(s.name, corpus.Options{}, func(source nearby.Source) error {
		if !slices.ContainsFunc(nearby.RecordOf(edited).Keys, func(key nearby.Key) bool { return slices.Equal(source.Holders(key, 9), []nearby.ID{50, 51}) }) {
			return errors.New("no key leads to both")
		}
		return nil
	}))
	s.open(func(tx *bbolt.Tx, _ meta) error {
		if tx.Bucket(termsBucket).Get(termKey("otter0")) != nil {
			return errors.New("a term that no skill has is kept")
		}
		return nil
	})
}

func TestABuildGoesByBatches(t *testing.T) {
	s := newShelf(t, batchSize+2)
	catalog := s.catalog()
	var done []int
	catalog.Progress = func(n, _ int) { done = append(done, n) }
	_, err := Update(t.Context(), s.name, catalog)
	s.check(err)
	if paths, err := s.entries(); len(paths) != batchSize+2 || !slices.IsSorted(paths) || !slices.Equal(done, []int{batchSize, batchSize + 2}) {
		t.Errorf("%d skills were stored, in steps of %v: %v", len(paths), done, err)
	}
}

func TestPathsAreSpeltFromTheWorkingFolderIfTheCatalogIsStillThere(t *testing.T) {
	built := t.TempDir()
	if err := os.Mkdir(filepath.Join(built, "skills"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(built, "skills"))
	for dir, want := range map[string]string{"skills": "a", "gone": "gone/a"} {
		if spelt := (meta{Working: built, Roots: []root{{Dir: dir}}}).spelt(); spelt(dir+"/a") != want || spelt("") != "" {
			t.Errorf("%s/a is spelt %q, and no path %q", dir, spelt(dir+"/a"), spelt(""))
		}
	}
}
