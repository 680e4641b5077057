package decide

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// FindReferences fills in each drop's ReferencedIn. It reads every text file and link under the roots, since
// a manifest, a README or a script breaks as surely as a hand-off does.
func (a *Advice) FindReferences(roots []corpus.Root) {
	spelt, isGoing := map[string][]*Drop{}, map[string]bool{}
	for _, group := range a.Groups {
		for i := range group.Drop {
			drop := &group.Drop[i]
			isGoing[corpus.IDOf(drop.Path)] = true
			for _, spelling := range drop.spellings {
				spelt[spelling] = append(spelt[spelling], drop)
			}
		}
	}
	if len(spelt) == 0 {
		return
	}
	files := filesUnder(roots, isGoing)
	found := make([]map[string]int, len(files))
	parallel.For(len(files), func(i int) { found[i] = firstLines(textOf(files[i]), spelt) })
	for i, lines := range found {
		for spelling, line := range lines {
			for _, drop := range spelt[spelling] {
				drop.ReferencedIn = append(drop.ReferencedIn, fmt.Sprintf("%s:%d", files[i].Path, line))
			}
		}
	}
	for _, drops := range spelt {
		for _, drop := range drops {
			slices.Sort(drop.ReferencedIn)
			drop.ReferencedIn = slices.Compact(drop.ReferencedIn)
		}
	}
}

func filesUnder(roots []corpus.Root, isGoing map[string]bool) (files []corpus.File) {
	for _, root := range roots {
		// What cannot be listed has been reported with the catalog's problems.
		_ = fs.WalkDir(root.FS, path.Join(".", root.Only), func(name string, entry fs.DirEntry, err error) error {
			shown := path.Join(root.Dir, name)
			isSkipped := err != nil || isGoing[shown] || entry.Name() == ".git" || entry.Name() == "node_modules"
			if isSkipped && entry != nil && entry.IsDir() {
				return fs.SkipDir
			} else if !isSkipped && !entry.IsDir() {
				files = append(files, corpus.File{FS: root.FS, Name: name, Path: shown})
			}
			return nil
		})
	}
	return files
}

// textOf returns the text of a file, or the target of a link. It returns "" for a binary or
// unreadable file.
func textOf(file corpus.File) string {
	if target, err := fs.ReadLink(file.FS, file.Name); err == nil {
		return target
	}
	text, _ := file.Text()
	return text
}

func isInName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' || r == '.' || r == '/'
}

// firstLines returns, for each key of spelt that occurs in text, the first line on which it occurs.
// A name that is an ordinary word counts only if it is marked as a name, as in /review or `review`.
func firstLines(text string, spelt map[string][]*Drop) map[string]int {
	lines, line := map[string]int{}, 0
	for content := range strings.Lines(text) {
		line++
		for word := range strings.FieldsFuncSeq(content, func(r rune) bool { return !isInName(r) }) {
			above := ""
			for part := range strings.SplitSeq(word, "/") {
				name := strings.TrimSuffix(strings.TrimRight(part, "."), ".md")
				if spelt[name] != nil && lines[name] == 0 && (strings.ContainsAny(name, "-_") || isMarked(content, name)) {
					lines[name] = line
				}
				if within := above + "/" + name; above != "" && spelt[within] != nil && lines[within] == 0 {
					lines[within] = line
				}
				above = part
			}
		}
	}
	return lines
}

func isMarked(line, name string) bool {
	return strings.Contains(line, name+"/") || slices.ContainsFunc([]string{"/", "`", ":", "$", `"`, "["}, func(mark string) bool {
		return strings.Contains(line, mark+name)
	})
}
