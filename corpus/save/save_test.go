package save_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/overlap-lint/overlap/corpus/save"
)

var notes = save.Kind{Name: "a note", Is: func(_ string, head []byte) bool { return bytes.HasPrefix(head, []byte("note")) }}

func put(name, text string) error {
	return save.File(name, notes, nil, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func want(t *testing.T, name, text string, files int) {
	t.Helper()
	got, err := os.ReadFile(name)
	if entries, _ := os.ReadDir(filepath.Dir(name)); err != nil || string(got) != text || len(entries) != files {
		t.Errorf("%s holds %q, in %v: %v", name, got, entries, err)
	}
}

func TestALinkIsJudgedByItsTargetAndStaysALink(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Symlink("second", "first"), os.Symlink("target", "second")); err != nil {
		t.Skip(err)
	}
	if err := errors.Join(put("first", "note 1"), os.Chmod("target", 0o640), put("first", "<html>")); err != nil {
		t.Fatal(err)
	}
	if err := put("first", "note 2"); err == nil || !strings.Contains(err.Error(), "leads to target, which holds text/html, and is not a note") {
		t.Errorf("got %v", err)
	}
	want(t, "target", "<html>", 3)
	if info, _ := os.Stat("target"); runtime.GOOS != "windows" && info.Mode() != 0o640 {
		t.Errorf("its mode is %v", info.Mode())
	}
}

func TestAFileKeepsItsOwner(t *testing.T) {
	const other = 4321
	t.Chdir(t.TempDir())
	if err := errors.Join(put("file", "note 1"), os.Chown("file", other, other)); err != nil {
		t.Skip("only root can give a file away: ", err)
	}
	if err := put("file", "note 2"); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat("file"); !strings.Contains(fmt.Sprintf("%+v", info.Sys()), fmt.Sprintf("Uid:%d Gid:%[1]d", other)) {
		t.Errorf("got %+v", info.Sys())
	}
}

// The test's own binary is the writer that is killed.
func TestAKilledWriterLosesNothingAndHoldsNobodyUp(t *testing.T) {
	if name := os.Getenv("SAVE_TEST_FILE"); name != "" {
		t.Fatal(save.File(name, notes, nil, func(w io.Writer) error {
			_, _ = io.WriteString(io.MultiWriter(w, os.Stdout), "note, half\n")
			time.Sleep(time.Hour)
			return nil
		}))
	}
	name := filepath.Join(t.TempDir(), "file")
	writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	writer.Env = append(os.Environ(), "SAVE_TEST_FILE="+name)
	out, err := writer.StdoutPipe()
	if err := errors.Join(err, put(name, "note, old"), writer.Start()); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	// The next writer finds the lock taken, says so, and gets it once the first is dead.
	kill := func() { _, _ = writer.Process.Kill(), writer.Wait() }
	err = save.File(name, notes, kill, func(w io.Writer) error {
		old, _ := os.ReadFile(name)
		_, err := fmt.Fprintf(w, "%s and new", old)
		return err
	})
	if want(t, name, "note, old and new", 1); err != nil {
		t.Error(err)
	}
}

func TestWritersSideBySideLoseNothing(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	var writers sync.WaitGroup
	for i := range 40 {
		writers.Go(func() {
			name := []string{"file", filepath.Join(folder, "file")}[i%2]
			err := save.File(name, notes, nil, func(w io.Writer) error {
				old, _ := os.ReadFile(name)
				_, err := fmt.Fprintf(w, "%snote", old)
				return err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	want(t, "file", strings.Repeat("note", 40), 1)
}

func TestAWriteThatFailsLeavesTheOldFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), "file")
	if put(name, "note") != nil || !errors.Is(save.File(name, notes, nil, func(io.Writer) error { return io.ErrShortWrite }), io.ErrShortWrite) {
		t.Error("the failure was not passed on")
	}
	want(t, name, "note", 1)
}
