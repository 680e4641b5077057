package corpus_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
)

// guarded refuses to open whatever is called locked. File modes would not stop a test that runs as root.
type guarded struct{ files fstest.MapFS }

func (g guarded) Open(name string) (fs.File, error) {
	if strings.Contains(name, "locked") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return g.files.Open(name)
}

func readOnlySkill(t *testing.T, files fs.FS) (corpus.Source, corpus.Listing, []corpus.Problem) {
	t.Helper()
	listing, err := corpus.Find(t.Context(), []corpus.Root{{FS: files}}, corpus.Options{})
	if err != nil || len(listing.Entries) != 1 {
		t.Fatalf("%d skills were found: %v", len(listing.Entries), err)
	}
	skill, problems := corpus.ReadEntry(listing.Entries[0])
	return skill, listing, append(listing.Problems, problems...)
}

func TestWhatCannotBeOpenedIsNamedAndTheRestIsRead(t *testing.T) {
	files := tree("a/SKILL.md", "a/locked.md", "a/locked.png", "a/open.md", "a/open.png", "locked/SKILL.md", "locked.feature")
	files["a/SKILL.md"].Data = []byte("---\ndescription: x\n---\n")
	files["a/pipe.sh"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	skill, listing, problems := readOnlySkill(t, guarded{files})
	_, more := corpus.ReadFeature(listing.Features[0], "")
	var got []string
	for _, p := range append(problems, more...) {
		got = append(got, fmt.Sprintf("%s %s: %s", p.Level, p.Path, p.Message))
	}
	want := []string{
		"warning a/pipe.sh: not a regular file; skipped",
		"error locked: cannot be read: permission denied",
		"warning a/locked.md: cannot be read: permission denied; skipped",
		"warning a/locked.png: cannot be read: permission denied; skipped",
		"error locked.feature: cannot be read: permission denied",
	}
	if diff := cmp.Diff(want, got); diff != "" || len(skill.Bundle) != 1 || len(skill.Attachments) != 1 {
		t.Errorf("%d pages and %d attachments were read\n%s", len(skill.Bundle), len(skill.Attachments), diff)
	}
}

func TestLargeAttachmentsAreToldApartByTheirLastByte(t *testing.T) {
	files := tree("a/SKILL.md")
	for name, last := range map[string]byte{"a/1.bin": 1, "a/2.bin": 1, "a/3.bin": 2} {
		files[name] = &fstest.MapFile{Data: append(make([]byte, 4<<20), last)}
	}
	skill, _, _ := readOnlySkill(t, files)
	if a := skill.Attachments; len(a) != 3 || a[0].Digest != a[1].Digest || a[0].Digest == a[2].Digest {
		t.Errorf("the attachments are %v", a)
	}
}

// failing opens files that give an error when they are asked for their size, or else for their bytes.
type failing struct {
	fs.File
	inStat bool
}

var errDisk = errors.New("the disk failed")

func (f failing) Open(string) (fs.File, error) {
	file, err := fstest.MapFS{"f": {Data: []byte("text")}}.Open("f")
	return failing{file, f.inStat}, err
}

func (f failing) Read([]byte) (int, error) { return 0, errDisk }

func (f failing) Stat() (fs.FileInfo, error) {
	if f.inStat {
		return nil, errDisk
	}
	return f.File.Stat()
}

func TestAFileThatFailsOnceItIsOpenIsNamed(t *testing.T) {
	main := corpus.File{FS: fstest.MapFS{"SKILL.md": {Data: []byte("---\ndescription: x\n---\n")}}, Name: "SKILL.md"}
	for cause, systems := range map[string][]fs.FS{
		errDisk.Error():      {failing{}, failing{inStat: true}},
		"not a regular file": {fstest.MapFS{"x.md": {Mode: fs.ModeNamedPipe}}},
	} {
		for _, system := range systems {
			files := []corpus.File{{FS: system, Name: "x.md", Path: "x.md"}}
			_, problems := corpus.ReadEntry(corpus.Entry{Main: main, Bundle: files, Others: files})
			if strings.Count(fmt.Sprint(problems), cause) != 2 {
				t.Errorf("%v: want %q twice", problems, cause)
			}
		}
	}
}

func TestLineEndsCountOnlyInAnAttachmentThatIsNotText(t *testing.T) {
	files := tree("a/SKILL.md")
	for i, data := range []string{"\r\na", "\na", "\x00\r\n", "\x00\n"} {
		files[fmt.Sprintf("a/%d.csv", i)] = &fstest.MapFile{Data: []byte(data)}
	}
	skill, _, _ := readOnlySkill(t, files)
	if a := skill.Attachments; a[0].Digest != a[1].Digest || a[2].Digest == a[3].Digest {
		t.Errorf("the attachments are %v", a)
	}
}
