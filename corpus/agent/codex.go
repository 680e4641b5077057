package agent

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/semver"

	"github.com/overlap-lint/overlap/corpus"
)

type codexConfig struct {
	Plugins map[string]struct{ Enabled *bool }
	Skills  struct {
		Config []struct {
			Name, Path string
			Enabled    bool
		}
	}
}

func readCodexLists(s *search) {
	home := s.homeOf(s.Agent)
	list := filepath.Join(home, "config.toml")
	config := readSettings[codexConfig](s, list, corpus.DecodeTOML)
	for _, skill := range config.Skills.Config {
		if skill.Path != "" {
			s.isOff[s.absolute(skill.Path)] = !skill.Enabled
		} else if skill.Name != "" {
			s.isOff[skill.Name] = !skill.Enabled
		}
	}
	for _, key := range slices.Sorted(maps.Keys(config.Plugins)) {
		if enabled := config.Plugins[key].Enabled; enabled == nil || *enabled {
			name, marketplace, _ := strings.Cut(key, "@")
			s.addPlugin(plugin{key: key, folder: s.newestIn(filepath.Join(home, "plugins", "cache", marketplace, name))}, list)
		}
	}
}

// newestIn returns the folder of a plugin's highest version. A version named "local" takes
// precedence.
func (s *search) newestIn(cache string) string {
	newest := ""
	for _, entry := range s.list(cache) {
		if name := entry.Name(); entry.IsDir() && newest != "local" && (name == "local" || semver.Compare("v"+name, "v"+newest) >= 0) {
			newest = name
		}
	}
	if newest == "" {
		return ""
	}
	return filepath.Join(cache, newest)
}

// forbidsPicking reports whether a skill tells Codex, in its own file for that, that only the user may start it.
func forbidsPicking(_ corpus.Header, main string) bool {
	var metadata struct{ Policy map[string]string }
	text, _ := corpus.FileOnDisk(filepath.Join(filepath.Dir(main), "agents", "openai.yaml")).Text()
	_ = yaml.Unmarshal([]byte(text), &metadata) // Codex also loads the skill, whatever is wrong with that file.
	return metadata.Policy["allow_implicit_invocation"] == "false"
}
