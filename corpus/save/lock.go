package save

import (
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// lock takes the lock file called name, calling waiting first if another process holds it. unlock
// removes the file again, so users do not have to ignore it in git. If the process is killed, the
// system releases the lock.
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
	_ = held.Unlock() // The work is done, and the end of the process releases it too.
	if stillThere != nil {
		_ = os.Remove(held.Path()) // Windows removes a file only when nobody has it open.
	}
}
