package action

import (
	"path"
	"regexp"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// inSkillFolder matches a file below ../NAME/ or skills/NAME/. Its groups are NAME and the file's name.
var inSkillFolder = regexp.MustCompile(`(?:\.\.|skills)/([\w-]+)/(?:[\w.-]+/)*([\w-]+\.\w+)`)

// borrowedScripts returns the names of the files that a skill's code reaches through another skill's folder.
// Running one of those, by its path or by its name alone, is using the other skill. files has the main file first.
func borrowedScripts(files []corpus.Content) (names map[string]bool) {
	for _, file := range files {
		for _, code := range file.Code {
			if !strings.Contains(code.Text, "../") && !strings.Contains(code.Text, "skills/") {
				continue // The pattern is slow.
			}
			for _, match := range inSkillFolder.FindAllStringSubmatch(code.Text, -1) {
				if folder := match[1]; folder != path.Base(path.Dir(files[0].Path)) && folder != "scripts" {
					if names == nil {
						names = map[string]bool{}
					}
					names[match[2]] = true
				}
			}
		}
	}
	// A skill that bundles a script of the same name is a copy that has kept the old path.
	for _, file := range files {
		delete(names, path.Base(file.Path))
	}
	return names
}
