package corpus

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Files by which installers mark a skill as imported. The front matter can carry such a mark too.
const (
	lockFile     = "skills-lock.json" // by the skills command, at the top of a project
	originFolder = ".clawhub"         // written by clawhub; contains origin.json
	importMarker = ".source.json"     // written by the user to mark an imported skill
)

// readLock records which skills a skills-lock.json lists as installed from elsewhere. A skill
// installed from a local folder is not imported, because it is written in this repository.
func (m manifests) readLock(top string, file File) []Problem {
	var lock struct {
		Skills map[string]struct{ SourceType string }
	}
	if err := file.JSON(&lock); err != nil {
		return []Problem{ProblemOf(file.Path, Warning, err)}
	}
	for name, skill := range lock.Skills {
		m.isLocked[[2]string{top, installedName(name)}] = skill.SourceType != "local"
	}
	return nil
}

var notInInstalledName = regexp.MustCompile(`[^a-z0-9._]+`)

// installedName returns the folder that the skills command installs a skill in: "Convex Best Practices" is convex-best-practices.
func installedName(name string) string {
	return strings.Trim(notInInstalledName.ReplaceAllString(strings.ToLower(name), "-"), ".-")
}

// isLocked reports whether a lock file lists the skill in folder. The installer writes only to the
// skills/ folder of an agent's home next to the lock file, such as .agents/skills. A skill with the
// same name elsewhere belongs to the project.
func (w *walker) isLocked(folder location) bool {
	if len(w.manifests.isLocked) == 0 || path.Base(path.Dir(folder.real)) != "skills" {
		return false
	}
	for home := path.Dir(path.Dir(folder.real)); path.Dir(home) != home; home = path.Dir(home) {
		if strings.HasPrefix(path.Base(home), ".") {
			return w.manifests.isLocked[[2]string{path.Dir(home), path.Base(folder.real)}]
		}
	}
	return false
}

// markOf reports whether an installer has marked a skill's folder, and returns the origin that the mark names, if any.
func (w *walker) markOf(folder location, entries []fs.DirEntry) (origin string, isMarked bool) {
	mark := folder.child(importMarker)
	if !hasFile(entries, importMarker) {
		mark = folder.child(originFolder).child("origin.json")
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == originFolder }) || !mark.exists() {
			return "", w.isLocked(folder)
		}
	}
	var says struct{ Registry, Repo, Repository, Source, URL, Slug, Path string }
	_ = mark.file().JSON(&says) // An empty or invalid marker file still counts.
	return originOf(cmp.Or(says.Registry, says.Repo, says.Repository, says.Source, says.URL), cmp.Or(says.Slug, says.Path)), true
}

// originOf joins a repository and a path in it. Without the path, a mark does not identify one skill, so it returns "".
func originOf(repository, name string) string {
	if name == "" {
		return ""
	}
	return repository + "/" + IDOf(path.Clean(name))
}
