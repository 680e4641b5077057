//go:build unix

package save

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner spares a user a file that is root's after a run in a container. Only root can give a file away, so it may fail.
func keepOwner(draft *os.File, old fs.FileInfo) {
	if stat, isUnix := old.Sys().(*syscall.Stat_t); isUnix {
		_ = draft.Chown(int(stat.Uid), int(stat.Gid))
	}
}
