//go:build !linux

package stored

import "io/fs"

func changeTime(fs.FileInfo) int64 { return 0 }
