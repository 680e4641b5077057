package stored

import (
	"io/fs"
	"syscall"
)

// changeTime returns a file's inode change time. It reveals an edit that kept the size and restored
// the modification time, as unpacking an archive can.
func changeTime(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ctim.Nano()
	}
	return 0
}
