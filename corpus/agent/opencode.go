package agent

import (
	"encoding/json"
	"path/filepath"
	"slices"
)

type openCodeSettings struct {
	Skills struct{ Paths []string }
	// Permission is one word for everything, or an object. So is its "skill".
	Permission json.RawMessage
}

func readOpenCodeLists(s *search) {
	// A later file overrules an earlier one.
	folders := slices.Concat(s.places(s.Agent, "./.opencode"), s.places(s.Agent, "./"), []string{s.homeOf(s.Agent)})
	for _, folder := range slices.Backward(folders) {
		for _, name := range []string{"opencode.json", "opencode.jsonc"} {
			settings := readSettings[openCodeSettings](s, filepath.Join(folder, name), decodeCommentedJSON)
			var permission struct{ Skill map[string]string }
			// A single word applies to all skills and restricts none by name.
			_ = json.Unmarshal(settings.Permission, &permission)
			for skill, verdict := range permission.Skill {
				s.isOff[skill] = verdict == "deny"
			}
			for _, path := range settings.Skills.Paths {
				s.lookInFolder(s.absolute(path), skillsIn(path)[0])
			}
		}
	}
}
