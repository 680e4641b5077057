package agent

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/titanous/json5"

	"github.com/overlap-lint/overlap/corpus"
)

type openClawSettings struct {
	Agents struct{ Defaults struct{ Workspace string } }
	Skills struct {
		Entries map[string]struct{ Enabled *bool }
	}
}

func readOpenClawLists(s *search) {
	home := s.homeOf(s.Agent)
	var settings openClawSettings
	file := corpus.FileOnDisk(filepath.Join(home, "openclaw.json"))
	text, err := file.Text()
	if err == nil {
		err = json5.Unmarshal([]byte(text), &settings)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problem := corpus.ProblemOf(file, corpus.Error, err)
		if damage, isDamaged := errors.AsType[*json5.SyntaxError](err); isDamaged {
			problem.Line = 1 + strings.Count(text[:damage.Offset], "\n")
		}
		s.Problems = append(s.Problems, problem)
	}
	for name, entry := range settings.Skills.Entries {
		s.isOff[name] = entry.Enabled != nil && !*entry.Enabled
	}
	workspace := s.absolute(cmp.Or(settings.Agents.Defaults.Workspace, filepath.Join(home, "workspace")))
	for _, f := range skillsIn(workspace, filepath.Join(workspace, ".agents")) {
		s.lookInFolder(filepath.Clean(f.path), f)
	}
}
