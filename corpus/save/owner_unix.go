//go:build unix

package save

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives draft the owner of the old file, so that a run as root in a container does not
// leave a file owned by root. Only root may change an owner, so errors are ignored.
func keepOwner(draft *os.File, old fs.FileInfo) {
	if stat, isUnix := old.Sys().(*syscall.Stat_t); isUnix {
		_ = draft.Chown(int(stat.Uid), int(stat.Gid))
	}
}
