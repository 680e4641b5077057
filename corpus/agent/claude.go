package agent

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
)

type claudeSettings struct {
	EnabledPlugins             map[string]json.RawMessage
	SkillOverrides             map[string]string
	SkillListingBudgetFraction float64
	Permissions                struct{ Deny []string }
}

type claudeList struct{ Plugins map[string]claudeInstalls }

type claudeInstall struct {
	InstallPath, ProjectPath string
	// EntryDeclarations is the marketplace's record of the plugin. It may list skills that the
	// plugin's own manifest does not.
	EntryDeclarations *manifest
}

// claudeInstalls holds a plugin's installations, as recorded in installed_plugins.json. Version 2 of
// that file has a list, and version 1 a single object.
type claudeInstalls []claudeInstall

func (c *claudeInstalls) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*c = claudeInstalls{{}}
		return json.Unmarshal(data, &(*c)[0])
	}
	return json.Unmarshal(data, (*[]claudeInstall)(c))
}

// Claude Code limits the list of skill names and descriptions that it shows to the model. By default
// the limit is claudeListingShare * claudeContext characters.
const (
	claudeContext      = 3_000_000 // characters in a context of a million tokens
	claudeListingShare = 0.01
	claudeOwnListing   = 6400 // characters that the built-in skills use in the list
)

func readClaudeLists(s *search) {
	home := s.homeOf(s.Agent)
	// A setting in a later file overrides the same setting in an earlier one.
	files := []string{filepath.Join(home, "settings.json")}
	for _, project := range slices.Backward(s.places(s.Agent, "./.claude")) {
		files = append(files, filepath.Join(project, "settings.json"), filepath.Join(project, "settings.local.json"))
	}
	isEnabled, share := map[string]bool{}, claudeListingShare
	enabledIn := map[string]string{} // the first file that enables each plugin
	for _, name := range files {
		settings := readJSON[claudeSettings](s, name)
		for key, value := range settings.EnabledPlugins {
			isEnabled[key] = string(value) != "false" && string(value) != "null"
			if isEnabled[key] && enabledIn[key] == "" {
				enabledIn[key] = name
			}
		}
		for skill, state := range settings.SkillOverrides {
			s.isOff[skill] = state == "off"
			s.isManual[skill] = state == "user-invocable-only"
			s.isNameOnly[skill] = state == "name-only"
		}
		for _, rule := range settings.Permissions.Deny {
			if strings.HasPrefix(rule, "Agent(") {
				s.isOff[rule] = true
			}
		}
		share = cmp.Or(settings.SkillListingBudgetFraction, share)
	}
	limit, _ := strconv.Atoi(s.Getenv("SLASH_COMMAND_TOOL_CHAR_BUDGET")) // It is 0 if the variable is not set.
	s.Budget = &Budget{Limit: cmp.Or(limit, int(math.Round(share*claudeContext))), Used: claudeOwnListing}

	list, before := filepath.Join(home, "plugins", "installed_plugins.json"), len(s.Problems)
	installed := readJSON[claudeList](s, list).Plugins
	isDamaged := len(s.Problems) > before
	for _, key := range slices.Sorted(maps.Keys(isEnabled)) {
		switch installs, isListed := installed[key]; {
		case !isEnabled[key] || isDamaged && !isListed || strings.HasSuffix(key, inSkillsFolder) || strings.HasSuffix(key, "@builtin"):
		case !isListed:
			s.addPlugin(plugin{key: key}, enabledIn[key])
		default:
			if install, applies := s.installHere(installs); applies {
				isUsersToo := slices.ContainsFunc(installs, func(i claudeInstall) bool {
					return i.ProjectPath == "" && s.absolute(i.InstallPath) == install.InstallPath
				})
				isLocal := !isUsersToo || enabledIn[key] != files[0]
				s.addPlugin(plugin{key: key, folder: install.InstallPath, declared: install.EntryDeclarations, isLocal: isLocal}, list)
			}
		}
	}
	s.addPluginsAmongSkills(isEnabled)
}

// inSkillsFolder is the suffix of the key (as in "name@skills-dir") of a plugin that lies in a
// skills/ folder. Such a plugin is enabled unless the settings disable it.
const inSkillsFolder = "@skills-dir"

func (s *search) addPluginsAmongSkills(isEnabled map[string]bool) {
	for i, place := range append(s.places(s.Agent, "@/skills"), s.places(s.Agent, "./.claude/skills")...) {
		for _, entry := range s.list(place) {
			folder := filepath.Join(place, entry.Name())
			if own := filepath.Join(folder, ".claude-plugin", "plugin.json"); fspath.CanReach(own) {
				key := cmp.Or(readJSON[manifest](s, own).Name, entry.Name()) + inSkillsFolder
				if enabled, isSet := isEnabled[key]; enabled || !isSet {
					s.addPlugin(plugin{key: key, folder: folder, isLocal: i > 0}, own)
				}
			}
		}
	}
}

// installHere picks, among a plugin's installations, the one for the innermost project that
// contains the working folder, or else the user-level one. applies is false if there is neither.
// The result's InstallPath is made absolute, unless it is empty.
func (s *search) installHere(installs claudeInstalls) (install claudeInstall, applies bool) {
	installs = lists.Filter(installs, func(i claudeInstall) bool {
		return i.ProjectPath == "" || liesIn(s.Working, s.absolute(i.ProjectPath))
	})
	if len(installs) == 0 {
		return install, false
	}
	install = slices.MaxFunc(installs, func(a, b claudeInstall) int { return cmp.Compare(len(a.ProjectPath), len(b.ProjectPath)) })
	if install.InstallPath != "" {
		install.InstallPath = s.absolute(install.InstallPath)
	}
	return install, true
}

func liesIn(inner, outer string) bool {
	return fspath.IsWithin(fspath.Resolved(inner), fspath.Resolved(outer))
}
