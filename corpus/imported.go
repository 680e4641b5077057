package corpus

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// The marks that installers leave. The front matter can have one too.
const (
	lockFile     = "skills-lock.json" // by the skills command, at the top of a project
	originFolder = ".clawhub"         // by clawhub, with an origin.json in it
	importMarker = ".source.json"     // by hand
)

// readLock takes in the skills that were installed from elsewhere. One that was installed from a local folder is authored there.
func (m manifests) readLock(top string, file File) []Problem {
	var lock struct {
		Skills map[string]struct{ SourceType string }
	}
	if err := file.JSON(&lock); err != nil {
		return []Problem{refusal(file.Path, Warning, err)}
	}
	for name, skill := range lock.Skills {
		m.isLocked[[2]string{top, strings.ToLower(name)}] = skill.SourceType != "local"
	}
	return nil
}

// isMarked reports whether an installer has left its mark in a skill's folder, or in a lock file above it.
func (w *walker) isMarked(folder place, entries []fs.DirEntry) bool {
	for above := folder.real; len(w.manifests.isLocked) > 0 && path.Dir(above) != above; above = path.Dir(above) {
		if w.manifests.isLocked[[2]string{path.Dir(above), strings.ToLower(path.Base(folder.real))}] {
			return true
		}
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == originFolder }) {
		if _, err := fs.Stat(folder.root.FS, folder.child(originFolder).child("origin.json").opened()); err == nil {
			return true
		}
	}
	return holds(entries, importMarker)
}
