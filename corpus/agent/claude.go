package agent

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
)

type claudeSettings struct {
	EnabledPlugins map[string]json.RawMessage
	SkillOverrides map[string]string
}

type claudeList struct{ Plugins map[string]claudeInstalls }

type claudeInstall struct{ InstallPath, ProjectPath string }

// claudeInstalls is a list since version 2 of the file, and was one install before.
type claudeInstalls []claudeInstall

func (c *claudeInstalls) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*c = claudeInstalls{{}}
		return json.Unmarshal(data, &(*c)[0])
	}
	return json.Unmarshal(data, (*[]claudeInstall)(c))
}

func readClaudeLists(s *search) {
	home := s.homeOf(s.Agent)
	// A later file overrules an earlier one.
	files := []string{filepath.Join(home, "settings.json")}
	for _, project := range slices.Backward(s.places(s.Agent, "./.claude")) {
		files = append(files, filepath.Join(project, "settings.json"), filepath.Join(project, "settings.local.json"))
	}
	isEnabled, enabledIn := map[string]bool{}, map[string]string{}
	for _, name := range files {
		settings := readJSON[claudeSettings](s, name)
		for key, value := range settings.EnabledPlugins {
			isEnabled[key], enabledIn[key] = string(value) != "false" && string(value) != "null", name
		}
		for skill, state := range settings.SkillOverrides {
			s.isOff[skill], s.isManual[skill] = state == "off", state == "user-invocable-only"
		}
	}
	list, before := filepath.Join(home, "plugins", "installed_plugins.json"), len(s.Problems)
	installed := readJSON[claudeList](s, list).Plugins
	isDamaged := len(s.Problems) > before
	for _, key := range slices.Sorted(maps.Keys(isEnabled)) {
		switch installs, isListed := installed[key]; {
		case !isEnabled[key] || isDamaged && !isListed:
		case !isListed:
			s.addPlugin(key, "", enabledIn[key])
		default:
			if install, applies := s.installHere(installs); applies {
				s.addPlugin(key, install, list)
			}
		}
	}
}

// installHere returns the folder of the install for the innermost project around the working folder, or else of the user's.
func (s *search) installHere(installs claudeInstalls) (folder string, applies bool) {
	installs = slices.DeleteFunc(installs, func(i claudeInstall) bool {
		return i.ProjectPath != "" && !liesIn(s.Working, s.absolute(i.ProjectPath))
	})
	if len(installs) == 0 {
		return "", false
	}
	innermost := slices.MaxFunc(installs, func(a, b claudeInstall) int { return cmp.Compare(len(a.ProjectPath), len(b.ProjectPath)) })
	if innermost.InstallPath == "" {
		return "", true
	}
	return s.absolute(innermost.InstallPath), true
}

func liesIn(inner, outer string) bool {
	inner, _ = filepath.EvalSymlinks(inner)
	outer, _ = filepath.EvalSymlinks(outer)
	below, err := filepath.Rel(outer, inner)
	return outer != "" && err == nil && filepath.IsLocal(below)
}
