package stored

import (
	"io/fs"
	"syscall"
)

// changeTime tells an edit that kept the size and set the time back, as unpacking an archive can.
func changeTime(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ctim.Nano()
	}
	return 0
}
