package stored

import (
	"os"
	"path/filepath"
	"strings"
)

// relocate points Origin.Working at the checkout that the index is used in, which need not be the one that it was built in.
// That is the nearest folder with the catalog's files, at or above the working folder or else the index file.
// If there is none, Origin.Working stays as it was stored.
func (f *file) relocate() {
	top := f.top()
	below, err := filepath.Rel(top, f.Origin.Working)
	if err != nil {
		return
	}
	sample := f.samplePaths()
	for _, start := range []string{".", filepath.Dir(f.name)} {
		folder, err := filepath.Abs(start)
		for ; err == nil; folder = filepath.Dir(folder) {
			if working := filepath.Join(folder, below); hasMost(working, sample) {
				f.Origin.Working = working
				return
			}
			if folder == filepath.Dir(folder) {
				break
			}
		}
	}
}

// top returns the innermost folder that held both the working folder and every root when the index was built.
func (m meta) top() string {
	top := m.Origin.Working
	for _, r := range m.Roots {
		up := strings.Count(r.Dir+"/", "../")
		if folder := filepath.Join(m.Origin.Working, strings.Repeat("../", up)); len(folder) < len(top) {
			top = folder
		}
	}
	return top
}

// samplePaths returns the paths of a few items, spread over the catalog.
func (f *file) samplePaths() (paths []string) {
	const size = 16
	for item := 0; item < f.Items; item += 1 + f.Items/size {
		paths = append(paths, f.place(item).Path)
	}
	return paths
}

// hasMost reports whether more than half of paths exist, relative to folder.
func hasMost(folder string, paths []string) bool {
	found := 0
	for _, name := range paths {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			found++
		}
	}
	return 2*found > len(paths)
}
