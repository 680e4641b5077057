package cli

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/overlap-lint/overlap/corpus"
)

// A glob is the shell pattern, such as skills/*, that several PATHs appear to have come from. At an
// earlier commit the same pattern may have matched other folders.
type glob struct {
	folder, pattern string
	endings         map[string]bool // of the files among its matches
}

// globOf guesses the pattern that produced roots. It returns false unless the roots are exactly the
// pattern's current matches.
func globOf(roots []corpus.Root) (glob, bool) {
	g := glob{endings: map[string]bool{}}
	var parts []string
	for _, root := range roots {
		own := strings.Split(pathOf(root), "/")
		if parts == nil {
			parts = own
		} else if len(own) != len(parts) {
			return g, false
		}
		for i := range own {
			if own[i] != parts[i] {
				parts[i] = "*"
			}
		}
		g.endings[path.Ext(root.Only)] = root.Only != ""
	}
	first := slices.Index(parts, "*")
	if first < 0 {
		return g, false
	}
	g.folder, g.pattern = path.Join(".", path.Join(parts[:first]...)), path.Join(parts[first:]...)
	return g, slices.Equal(sortedPaths(g.matchesIn(os.DirFS(g.folder))), sortedPaths(roots))
}

// matchesIn returns the pattern's matches in folder, as roots with only their paths set. Like a
// shell, it skips hidden files.
func (g glob) matchesIn(folder fs.FS) (matches []corpus.Root) {
	names, _ := doublestar.Glob(folder, g.pattern, doublestar.WithNoHidden())
	for _, name := range names {
		info, err := fs.Stat(folder, name)
		if name = path.Join(g.folder, name); err == nil && info.IsDir() {
			matches = append(matches, corpus.Root{Dir: name})
		} else if err == nil && g.endings[path.Ext(name)] {
			matches = append(matches, corpus.Root{Dir: path.Dir(name), Only: path.Base(name)})
		}
	}
	return matches
}

func pathOf(root corpus.Root) string { return path.Join(root.Dir, root.Only) }

func sortedPaths(roots []corpus.Root) (paths []string) {
	for _, root := range roots {
		paths = append(paths, pathOf(root))
	}
	slices.Sort(paths)
	return paths
}
