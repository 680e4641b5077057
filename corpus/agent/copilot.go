package agent

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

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
		// A plugin from a marketplace on this machine is not copied.
		if source := settings.ExtraKnownMarketplaces[marketplace].Source; source.Source == "directory" {
			for _, within := range s.listedIn(s.absolute(source.Path), name).Source {
				folder = filepath.Join(s.absolute(source.Path), within)
			}
		}
		s.addPlugin(plugin{key: key, folder: folder}, list)
	}
}
