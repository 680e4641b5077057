package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// A Machine holds the folders in which to look for agents. They are absolute, and Repository may be
// empty.
type Machine struct {
	Working, Repository, Home string
	Getenv                    func(string) string
}

// IDs returns the values that --installed accepts.
func IDs() []string { return lists.Map(All(), func(a Agent) string { return a.ID }) }

// Named returns the agent with the given ID, or with a name such as claude-code.
func Named(name string) (Agent, bool) {
	for _, a := range All() {
		if strings.EqualFold(name, a.ID) || strings.EqualFold(name, strings.ReplaceAll(a.Name, " ", "-")) {
			return a, true
		}
	}
	return Agent{}, false
}

// Found returns those of the given agents that the user or the project has set up. If there is
// none, the error lists the places tried. A folder that several agents read does not show which one
// is in use, so it counts only for the first agent, and only if no other is found.
func (m Machine) Found(among []Agent) (found []Agent, err error) {
	var tried []string
	anyExists := func(places []string) bool {
		tried = append(tried, places...)
		return slices.ContainsFunc(places, fspath.CanReach)
	}
	for _, a := range among {
		if anyExists(append(m.places(a, "./"+a.mark), m.homeOf(a))) {
			found = append(found, a)
		}
	}
	for i := 0; i < len(among) && found == nil; i++ {
		if slices.ContainsFunc(among[i].folders, func(f folder) bool { return anyExists(m.places(among[i], f.path)) }) {
			found = among[i : i+1]
		}
	}
	if found == nil {
		return nil, fmt.Errorf("no agent was found; none of these exists:\n\t%s", strings.Join(lists.Set(tried), "\n\t"))
	}
	return found, nil
}

func (m Machine) homeOf(a Agent) string {
	if named := m.Getenv(a.variable); a.variable != "" && named != "" {
		return filepath.Join(m.absolute(named), a.belowVariable)
	}
	return filepath.Join(m.Home, a.home)
}

func (m Machine) absolute(name string) string {
	if rest, isInHome := strings.CutPrefix(name, "~/"); isInHome {
		return filepath.Join(m.Home, rest)
	} else if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(m.Working, name)
}

// places expands a path from the table into real folders, nearest first.
func (m Machine) places(a Agent, path string) (places []string) {
	switch path[0] {
	case '@':
		return []string{filepath.Join(m.homeOf(a), path[1:])}
	case '.':
		for folder := m.Working; ; folder = filepath.Dir(folder) {
			// The user's home is no project, though it has the same folders.
			if folder != m.Home {
				places = append(places, filepath.Join(folder, path))
			}
			if !a.climbs || m.Repository == "" || folder == m.Repository || folder == filepath.Dir(folder) {
				return places
			}
		}
	default:
		return []string{m.absolute(path)}
	}
}

// shown abbreviates an absolute path inside the user's home, as in "~/.claude".
func (m Machine) shown(name string) string {
	if below, err := filepath.Rel(m.Home, name); err == nil && filepath.IsLocal(below) {
		return "~/" + filepath.ToSlash(below)
	}
	return filepath.ToSlash(name)
}
