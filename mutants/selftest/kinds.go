package selftest

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

func kindChecks() []Check {
	text := plant.Skill("Ships it.", plant.Words("one text", 60))
	const home = ".claude/"
	raised := func(p *detector.Policy) { p.Levels = map[detector.Rule]corpus.Level{detector.Copy: corpus.Error} }
	lowered := func(p *detector.Policy) { p.Levels = map[detector.Rule]corpus.Level{detector.Copy: corpus.Note} }
	agents := plant.Files{home + "agents/first-one.md": text, home + "agents/second-one.md": text}
	acting := plant.Words("one text", 60) + plant.Shell("zed", 6)
	return []Check{
		Expect("kinds", "a command competes with a skill, and an agent only with agents",
			Fixture{Files: files(agents, plant.Files{
				home + "skills/ship-it/SKILL.md": text, home + "commands/release.md": text, "docs/commands/page.md": text,
			}),
				Want: want("warning copy release ship-it", "warning copy first-one second-one")}),
		Expect("kinds-block", "other kinds block only where levels says so", Fixture{
			Files: agents, Settings: raised, Want: want("error copy first-one second-one"),
		}),
		Expect("commands-call", "a command that only calls a skill is no duplicate, and one with its name hides it",
			Fixture{Files: files(skill(home+"skills/ship-it", plant.Shell("zed", 6)),
				plant.Files{home + "commands/go.md": "Use ship-it.\n" + plant.Shell("zed", 6)})},
			Fixture{
				Files: files(skill(home+"skills/ship-it"), plant.Files{home + "commands/ship-it.md": "Go."}),
				Want:  want("warning same-name ship-it ship-it"),
			}),
		Expect("shell-spans", "a span after an exclamation mark is shell", bothHave(each(5, "Now: !`zedN`"))),
		Expect("lowered-copy", "a copy that is lowered keeps the finding that it would otherwise get",
			Fixture{
				Files: files(saying("first-one", acting), saying("second-one", acting)), Settings: lowered,
				Want: want("error subsumed first-one second-one"),
			}),
	}
}
