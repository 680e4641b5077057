package save

import (
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// lock takes a lock that lies beside the file, where every spelling of its path finds it. The system
// releases it if the process is killed. Otherwise unlock also removes it, so that nobody has to ignore it.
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
		// The last holder removed the file that this one was waiting on, and a third may have made it anew.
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
