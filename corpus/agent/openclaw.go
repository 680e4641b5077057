package agent

import (
	"cmp"
	"path/filepath"
)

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
