package corpus

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const skillFile = "SKILL.md"

// dependencyFolder holds other projects' files, and is not searched unless it is itself a skill.
const dependencyFolder = "node_modules"

var (
	agentHomes = []string{
		".agents", ".claude", ".github", ".cursor", ".codex", ".gemini", ".opencode", ".copilot", ".curated", ".experimental", ".system",
	}
	// setAside matches the names of hidden folders that hold old or temporary files, such as
	// .backup and .venv. Any other hidden folder that contains skills is treated as an agent's own
	// folder, like .claude.
	setAside     = regexp.MustCompile(`(?i)archiv|backup|trash|deprecated|disabled|retired|worktree|caches?$|venv|^\.(git|hg|svn|old|bak|te?mp)$|[-_.](old|bak)$`)
	licenceNames = []string{"license", "licence", "licenses", "licences", "unlicense", "copying", "copyright", "notice", "notices", "ofl"}
)

func isFeature(name string) bool { return strings.HasSuffix(name, ".feature") }

// isSkipped reports whether the search skips entry, the file or folder at p. It skips
// .claude/worktrees, and anything hidden except an agent's own folder, such as .claude.
func (p location) isSkipped(entry fs.DirEntry) bool {
	switch name := entry.Name(); {
	case name == "worktrees":
		return path.Base(path.Dir(p.real)) == ".claude"
	case name[0] != '.' || slices.Contains(agentHomes, name):
		return false
	case entry.Type().IsRegular() || setAside.MatchString(name):
		return true
	default:
		// Search a hidden folder only if it has a skills/ folder. Some agents keep that one level
		// deeper, as in .config/opencode/skills.
		below, _ := fs.ReadDir(p.root.FS, p.name)
		return !p.hasSkills() && !slices.ContainsFunc(below, func(e fs.DirEntry) bool { return e.IsDir() && p.child(e.Name()).hasSkills() })
	}
}

func (p location) hasSkills() bool {
	info, err := fs.Stat(p.root.FS, p.child("skills").name)
	return err == nil && info.IsDir()
}

// isBundled reports whether a file in a skill's folder may contain code. A file without an
// extension may, if it turns out to start with a shebang.
func isBundled(name string) bool {
	switch languageOfFile(name) {
	case Markdown:
		return !isLicence(name)
	case Other:
		return path.Ext(name) == "" && !isLicence(name)
	default:
		return true
	}
}

var leftBehind = []string{
	"Thumbs.db", "desktop.ini", ".DS_Store", ".git", dependencyFolder, ".coverage", "worktrees", importMarker, originFolder,
}

// isCache reports whether a file was left behind by a tool, such as an editor or Python, and is not
// part of a skill.
func isCache(name string) bool {
	base := path.Base(name)
	return strings.Contains(name, "__pycache__/") || path.Ext(base) == ".pyc" || slices.Contains(leftBehind, base) || strings.HasSuffix(base, "~")
}

// isLicence reports whether a file name is that of a licence or notice, such as LICENSE.md,
// LICENSE-MIT or third_party_notices.md. It is false for license-audit.md, which is a skill's own
// text.
func isLicence(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	parts := strings.FieldsFunc(stem, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	for i, part := range parts {
		isLast := i == len(parts)-1
		if slices.Contains(licenceNames, strings.ToLower(part)) && (isLast || part == strings.ToUpper(part)) {
			return true
		}
	}
	return false
}

// matchesAny reports whether any of globs matches name, a path relative to the searched folder r. A
// glob is tried against three forms of the path: as reports show it, relative to r, and relative to
// the settings file. A glob without a slash is matched against the last path element only.
func (r Root) matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = path.Clean(glob)
		if !strings.Contains(glob, "/") {
			return doublestar.MatchUnvalidated(glob, path.Base(path.Join(r.Dir, name)))
		}
		return slices.ContainsFunc([]string{r.Dir, "", r.Anchor}, func(from string) bool {
			return doublestar.MatchUnvalidated(strings.TrimPrefix(glob, "/"), path.Join(from, name))
		})
	})
}

// covers reports whether any of globs matches name, a path relative to r, or one of the folders
// between r and name.
func (r Root) covers(globs []string, name string) bool {
	for ; len(globs) > 0 && name != path.Dir(name); name = path.Dir(name) {
		if r.matchesAny(globs, name) {
			return true
		}
	}
	return false
}

// Placed returns a copy of skill with the fields set that depend on which globs in options match
// its path: Imported, IsListedAsImported, Owner and Tree.
func (r Root) Placed(skill Entry, options Options) Entry {
	folder := path.Dir(skill.Main.Name)
	skill.IsListedAsImported = r.covers(options.Imported, skill.Main.Name) || r.liesUnder(options.Imported)
	skill.Imported = skill.Imported || skill.IsListedAsImported
	skill.Owner = r.folderMatching(options.Owners, folder)
	skill.Tree = r.folderMatching(options.Parallel, folder)
	return skill
}

// folderMatching returns the outermost folder that matches one of globs, as reports show it, or ""
// if none does. It tries the folder called name and each of its parents, stopping below the folder
// of the settings file.
func (r Root) folderMatching(globs []string, name string) (folder string) {
	for ; len(globs) > 0 && name != "."; name = path.Dir(name) {
		if r.matchesAny(globs, name) {
			folder = path.Join(r.Dir, name)
		}
	}
	above, shown := path.Join(".", r.Anchor), path.Join(".", r.Dir)
	for ; len(globs) > 0 && above != "."; above, shown = path.Dir(above), path.Join(shown, "..") {
		if (Root{}).matchesAny(globs, above) {
			folder = shown
		}
	}
	return folder
}

// liesUnder reports whether any of globs matches the searched folder r itself, or one of its
// parents below the folder of the settings file.
func (r Root) liesUnder(globs []string) bool {
	return Root{}.covers(globs, path.Join(".", r.Anchor))
}

// Matches reports whether any of globs matches the file that reports show at the path reported, or
// one of its parent folders. As with the globs in the settings, a glob may also be relative to one
// of roots or to the settings file.
func Matches(roots []Root, globs []string, reported string) bool {
	return len(globs) > 0 && (Root{}.covers(globs, reported) || slices.ContainsFunc(roots, func(r Root) bool {
		name, err := filepath.Rel(path.Join(".", r.Dir), reported)
		return err == nil && filepath.IsLocal(name) && r.covers(globs, filepath.ToSlash(name))
	}))
}
