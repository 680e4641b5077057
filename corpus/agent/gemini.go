package agent

import (
	"path/filepath"
	"strings"

	"github.com/overlap-lint/overlap/corpus/fspath"
)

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
		// A linked extension stays where it was written, and its folder here holds only this record.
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
