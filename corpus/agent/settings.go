package agent

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/semver"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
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

// newestIn returns the subfolder of cache that holds a plugin's highest version, or "" if there is
// none. A version named "local" takes precedence.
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

// forbidsPicking reports whether a skill's file agents/openai.yaml says that only the user may start
// the skill, and Codex may not pick it by itself.
func forbidsPicking(_ corpus.Header, main string) bool {
	var metadata struct{ Policy map[string]string }
	text, _ := corpus.FileOnDisk(filepath.Join(filepath.Dir(main), "agents", "openai.yaml")).Text()
	_ = yaml.Unmarshal([]byte(text), &metadata) // Codex loads the skill even if this file is missing or invalid.
	return metadata.Policy["allow_implicit_invocation"] == "false"
}

type copilotSettings struct {
	DisabledSkills         []string
	EnabledPlugins         map[string]bool
	ExtraKnownMarketplaces map[string]struct{ Source struct{ Source, Path string } }
}

func readCopilotLists(s *search) {
	home := s.homeOf(s.Agent)
	list := filepath.Join(home, "settings.json")
	settings := readSettings[copilotSettings](s, list, decodeCommentedJSON)
	for _, name := range settings.DisabledSkills {
		s.isOff[name] = true
	}
	for _, key := range slices.Sorted(maps.Keys(settings.EnabledPlugins)) {
		if !settings.EnabledPlugins[key] {
			continue
		}
		name, marketplace, _ := strings.Cut(key, "@")
		folder := filepath.Join(home, "installed-plugins", marketplace, name)
		// If the marketplace is a local folder, Copilot does not copy the plugin, but reads it from
		// there.
		if source := settings.ExtraKnownMarketplaces[marketplace].Source; source.Source == "directory" {
			for _, within := range s.listedIn(s.absolute(source.Path), name).Source {
				folder = filepath.Join(s.absolute(source.Path), within)
			}
		}
		s.addPlugin(plugin{key: key, folder: folder}, list)
	}
}

type geminiSettings struct{ Skills struct{ Disabled []string } }

func readGeminiLists(s *search) {
	home := s.homeOf(s.Agent)
	for _, folder := range append(s.places(s.Agent, "./.gemini"), home) {
		for _, name := range readSettings[geminiSettings](s, filepath.Join(folder, "settings.json"), decodeCommentedJSON).Skills.Disabled {
			s.isOff[name] = true
		}
	}
	extensions := filepath.Join(home, "extensions")
	list := filepath.Join(extensions, "extension-enablement.json")
	enablement := readJSON[map[string]struct{ Overrides []string }](s, list)
	for _, entry := range s.list(extensions) {
		folder := filepath.Join(extensions, entry.Name())
		// An extension installed by "gemini extensions link" is not copied. Its folder here holds
		// only this file, which gives the path of its source.
		record := filepath.Join(folder, ".gemini-extension-install.json")
		install := readJSON[struct{ Type, Source string }](s, record)
		switch {
		case !s.isEnabledBy(enablement[entry.Name()].Overrides):
		case install.Type == "link":
			s.addPlugin(plugin{key: entry.Name(), folder: s.absolute(install.Source)}, record)
		case fspath.CanReach(filepath.Join(folder, "gemini-extension.json")):
			s.addPlugin(plugin{key: entry.Name(), folder: folder}, list)
		}
	}
}

// isEnabledBy reports whether an extension is enabled, according to the last rule that covers the
// working folder. A rule is a folder, with a trailing "*" to include subfolders and a leading "!"
// to disable.
func (s *search) isEnabledBy(rules []string) bool {
	isEnabled, working := true, filepath.ToSlash(s.Working)+"/"
	for _, rule := range rules {
		folder, disables := strings.CutPrefix(rule, "!")
		if folder, isOpen := strings.CutSuffix(folder, "*"); working == folder || isOpen && strings.HasPrefix(working, folder) {
			isEnabled = !disables
		}
	}
	return isEnabled
}

type openClawSettings struct {
	Agents struct{ Defaults struct{ Workspace string } }
	Skills struct {
		Entries map[string]struct{ Enabled *bool }
	}
}

func readOpenClawLists(s *search) {
	home := s.homeOf(s.Agent)
	settings := readSettings[openClawSettings](s, filepath.Join(home, "openclaw.json"), decodeJSON5)
	for name, entry := range settings.Skills.Entries {
		s.isOff[name] = entry.Enabled != nil && !*entry.Enabled
	}
	workspace := s.absolute(cmp.Or(settings.Agents.Defaults.Workspace, filepath.Join(home, "workspace")))
	for _, f := range skillsIn(workspace, filepath.Join(workspace, ".agents")) {
		s.lookInFolder(filepath.Clean(f.path), f)
	}
}

type openCodeSettings struct {
	Skills struct{ Paths []string }
	// Permission is either one word, such as "allow", or an object with a key for each tool. The value
	// of the key "skill" has the same two forms.
	Permission json.RawMessage
}

func readOpenCodeLists(s *search) {
	// A setting in a later file overrides the same setting in an earlier one.
	folders := slices.Concat(s.places(s.Agent, "./.opencode"), s.places(s.Agent, "./"), []string{s.homeOf(s.Agent)})
	for _, folder := range slices.Backward(folders) {
		for _, name := range []string{"opencode.json", "opencode.jsonc"} {
			settings := readSettings[openCodeSettings](s, filepath.Join(folder, name), decodeCommentedJSON)
			var permission struct{ Skill map[string]string }
			// Decoding fails if the permission is a single word, such as "allow". That is harmless,
			// because a single word restricts no skill by name.
			_ = json.Unmarshal(settings.Permission, &permission)
			for skill, verdict := range permission.Skill {
				s.isOff[skill] = verdict == "deny"
			}
			for _, path := range settings.Skills.Paths {
				// The folder is loaded in every project only if the user's own settings name it by a
				// path that does not depend on the working folder.
				from := "."
				if folder == s.homeOf(s.Agent) && (filepath.IsAbs(path) || strings.HasPrefix(path, "~/")) {
					from = "~"
				}
				s.lookInFolder(s.absolute(path), skillsIn(from)[0])
			}
		}
	}
}
