// Package save writes the files that users name on the command line, such as baselines and labels.
//
// It gives three guarantees. A write is atomic: readers see the old file or the new one. A file of
// the wrong kind is never replaced, so a mistyped name cannot destroy a README. Concurrent writers
// are serialised by a lock, so no update is lost.
package save

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/gofrs/flock"
)

// A Kind is one sort of file that overlap writes.
type Kind struct {
	// Name is what error messages call such a file, with an article, as in "a baseline".
	Name string
	// Is reports whether an existing file is of this kind, judging by its name and first bytes. It
	// should accept a damaged file.
	Is func(name string, head []byte) bool
}

// headBytes is how many bytes from the start of a file are passed to Kind.Is.
const headBytes = 64 << 10

// File atomically replaces the file called name with what write produces, and keeps its mode. If
// name is a link, its target is replaced. The lock is held while write runs, so write may read the
// old content. If another process holds the lock, File calls waiting (if it is not nil) and then
// waits.
func File(name string, kind Kind, waiting func(), write func(io.Writer) error) error {
	target, err := targetOf(name)
	if err != nil {
		return failure(name, err)
	}
	// Check before locking too, so that a refusal creates no lock file.
	if _, err := replaceable(name, target, kind); err != nil {
		return err
	}
	unlock, err := lock(beside(target, "lock"), waiting)
	if err != nil {
		return failure(name, err)
	}
	defer unlock()
	old, err := replaceable(name, target, kind)
	if err != nil {
		return err
	}
	draft, err := newDraft(beside(target, "draft"), old)
	if err != nil {
		return failure(name, err)
	}
	defer os.Remove(draft.Name())
	if err := write(draft); err != nil {
		return errors.Join(err, draft.Close())
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return failure(name, err)
	}
	return failure(name, os.Rename(draft.Name(), target))
}

// beside returns the path of a helper file in the same folder as target. purpose is "lock", or
// "draft" for the temporary file. The path is always the same, so the next writer cleans up after
// one that was killed.
func beside(target, purpose string) string {
	return filepath.Join(filepath.Dir(target), ".overlap-"+purpose+"-"+filepath.Base(target))
}

// targetOf resolves the symbolic links in name, and returns the path of the file to write. That
// file need not exist yet.
func targetOf(name string) (string, error) {
	const maxLinks = 40 // Linux's own limit
	for range maxLinks {
		folder, base := filepath.Split(name)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		name = filepath.Join(folder, base)
		next, err := os.Readlink(name)
		if err != nil {
			return name, nil //nolint:nilerr // It is no link.
		}
		name = next
		if !filepath.IsAbs(next) {
			name = folder + string(filepath.Separator) + next
		}
	}
	return "", errors.New("too many links")
}

// replaceable returns an error if target exists and must not be replaced. Otherwise it returns the
// file's information, or nil if there is no file.
func replaceable(name, target string, kind Kind) (fs.FileInfo, error) {
	info, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, failure(name, err)
	case !info.Mode().IsRegular():
		return nil, failure(name, errors.New("not a regular file"))
	case info.Mode().Perm()&0o222 == 0:
		// Check for a read-only file here, because a rename needs only permission on the folder and
		// would replace it anyway.
		return nil, failure(name, errors.New("the file is read-only"))
	}
	file, err := os.Open(target)
	if err != nil {
		return nil, failure(name, err)
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err != nil || len(head) == 0 || kind.Is(target, head) {
		return info, failure(name, err)
	}
	subject := "it"
	if _, err := os.Readlink(name); err == nil {
		subject = "it leads to " + target + ", which"
	}
	format, _, _ := strings.Cut(mimetype.Detect(head).String(), ";")
	return nil, fmt.Errorf("will not replace %s: %s holds %s, and is not %s. Give another name; or if it is one, damaged beyond recognition, delete it",
		name, subject, format, kind.Name)
}

// newDraft creates the temporary file for a write. old describes the file that it will replace, or
// is nil if there is none. The temporary file gets the mode and owner of old before any data is
// written.
func newDraft(name string, old fs.FileInfo) (*os.File, error) {
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if old == nil {
		return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		keepOwner(draft, old)
		_ = draft.Chmod(old.Mode()) // Some file systems do not support modes, so ignore an error.
	}
	return draft, err
}

// failure rewrites err to name the user's file instead of a temporary one. It returns nil if err is
// nil.
func failure(name string, err error) error {
	if system, ok := errors.AsType[*fs.PathError](err); ok {
		err = system.Err
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

// lock acquires the lock file called name. If another process holds it, lock calls the function
// waiting (if it is not nil) and then blocks. unlock releases the lock and removes the file, so
// users do not have to ignore it in git. If the process is killed, the system releases the lock.
func lock(name string, waiting func()) (unlock func(), err error) {
	for {
		if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is in the way of its lock", name)
		}
		held := flock.New(name, flock.SetPermissions(0o644))
		isFree, err := held.TryLock()
		if err == nil && !isFree {
			if waiting != nil {
				waiting()
			}
			waiting, err = nil, held.Lock()
		}
		if err != nil {
			return nil, err
		}
		// The previous holder may have removed the file while we waited, and a third process may
		// have created a new one. In that case, try again.
		locked, errLocked := held.Stat()
		if current, err := os.Lstat(name); errLocked == nil && err == nil && os.SameFile(locked, current) {
			return func() { release(held) }, nil
		}
		if err := errors.Join(errLocked, held.Unlock()); err != nil {
			return nil, err
		}
	}
}

func release(held *flock.Flock) {
	stillThere := os.Remove(held.Path())
	_ = held.Unlock() // An error is harmless: the lock is also released when the process ends.
	if stillThere != nil {
		_ = os.Remove(held.Path()) // Windows removes a file only when nobody has it open.
	}
}
