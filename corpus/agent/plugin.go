package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"github.com/overlap-lint/overlap/corpus"
)

// A plugin is one that is enabled, at its installed version.
type plugin struct{ name, folder string }

// addPlugin takes a key such as name@marketplace, and the file that lists it.
func (s *search) addPlugin(key, folder, list string) {
	if folder == "" || !exists(folder) {
		s.warn(list, "the plugin "+key+" is enabled, but its files are missing; install it again")
		return
	}
	name, _, _ := strings.Cut(key, "@")
	s.plugins = append(s.plugins, plugin{name, folder})
}

// A manifest says where a plugin keeps its entries, besides the usual folders.
type manifest struct {
	Name                     string
	Skills, Commands, Agents paths
	Source                   paths
}

// paths is one or a list. What has another shape names no file.
type paths []string

func (p *paths) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*p = paths{one}
	} else if json.Unmarshal(data, (*[]string)(p)) != nil {
		*p = nil
	}
	return nil
}

// manifestOf returns a plugin's own, or else its entry in a marketplace that it shares its folder with.
func (s *search) manifestOf(p plugin) (own manifest, isShared bool) {
	for _, folder := range []string{"." + s.Agent.ID + "-plugin", ".claude-plugin", ".github/plugin", "."} {
		if name := filepath.Join(p.folder, folder, "plugin.json"); exists(name) {
			return readJSON[manifest](s, name), false
		}
	}
	return s.listedIn(p.folder, p.name), true
}

func (s *search) listedIn(marketplace, name string) manifest {
	for _, folder := range []string{".claude-plugin", ".github/plugin"} {
		listed := readJSON[struct{ Plugins []manifest }](s, filepath.Join(marketplace, folder, "marketplace.json")).Plugins
		if at := slices.IndexFunc(listed, func(m manifest) bool { return m.Name == name }); at >= 0 {
			return listed[at]
		}
	}
	return manifest{}
}

func (s *search) lookInPlugin(p plugin) {
	own, isShared := s.manifestOf(p)
	if len(own.Skills) == 0 || s.Agent.addsListed && !isShared {
		own.Skills = append(own.Skills, "skills")
	}
	if own.Skills[0] == "skills" && !exists(filepath.Join(p.folder, "skills")) {
		own.Skills = paths{"."}
	}
	for _, part := range []struct {
		kind, usual string
		paths       paths
	}{{corpus.Skill, "", own.Skills}, {"command", "commands", own.Commands}, {"agent", "agents", own.Agents}} {
		if !slices.ContainsFunc(s.Agent.folders, func(f folder) bool { return f.kind == part.kind }) {
			continue
		}
		if part.paths == nil {
			part.paths = paths{part.usual}
		}
		as := corpus.Installation{Kind: part.kind, Plugin: cmp.Or(own.Name, p.name), Scope: corpus.FileOnDisk(p.folder).Path, IsImported: true}
		for _, name := range part.paths {
			if name = filepath.FromSlash(name); filepath.IsLocal(name) {
				s.lookAt(filepath.Join(p.folder, name), p, as)
			}
		}
	}
}

// lookAt takes a path of a manifest, which is one entry or a folder of them.
func (s *search) lookAt(name string, p plugin, as corpus.Installation) {
	switch base, isFile := strings.CutSuffix(filepath.Base(name), ".md"); {
	case as.Kind != corpus.Skill && isFile:
		as.Name = base
		s.found = append(s.found, find{main: name, Installation: as})
	case as.Kind == corpus.Skill && s.addSkill(name, as):
	case name != p.folder:
		s.look(name, ".md", as)
	}
}

// readJSON returns the zero value for a file that is missing or damaged, and reports the damage.
func readJSON[T any](s *search, name string) T { return decodeJSON[T](s, corpus.FileOnDisk(name)) }

// readCommentedJSON is readJSON for the agents that allow comments.
func readCommentedJSON[T any](s *search, name string) T {
	file := corpus.FileOnDisk(name)
	if text, err := file.Text(); err == nil {
		file = corpus.InMemory(file.Path, string(jsonc.ToJSON([]byte(text))))
	}
	return decodeJSON[T](s, file)
}

func decodeJSON[T any](s *search, file corpus.File) (value T) {
	if text, err := file.Text(); errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		return value
	}
	if err := file.JSON(&value); err != nil {
		s.Problems = append(s.Problems, corpus.ProblemOf(file, corpus.Error, err))
	}
	return value
}
