package selftest

import (
	"fmt"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// precisionChecks pair each reason to spare two skills with the nearest case that must still block.
func precisionChecks() []Check {
	const flags = " --zed-id 1 --zed-cc a --zed-to b --zed-from c --zed-html"
	calling := func(left, right string, findings ...string) Fixture {
		return Fixture{Files: files(skill("first-one", fence("bash", left)), skill("second-one", fence("bash", right))), Want: findings}
	}
	subsumed, undeclared := "error subsumed first-one second-one", "error undeclared frob-a frob-b"
	routes := func(method string) string { return each(5, "curl -X "+method+" http://localhost/v1/zedN") }
	long := func(left, right int, likelihood float64, finding string) Fixture {
		return Fixture{Likelihood: likelihood, Want: want(finding), Settings: without("same-job"), Files: files(
			saying("first-one", plant.Words("a", 400), plant.Shell("zed", left)),
			saying("second-one", plant.Words("b", 400), plant.Shell("zed", right)))}
	}
	naming := func(first, second, finding string) Fixture {
		return Fixture{Want: want(finding), Files: files(
			described("first-one", first, plant.Words("a", 40)+plant.Shell("zed", 6)),
			described("second-one", second, plant.Words("b", 40)+plant.Shell("zed", 9)))}
	}
	closePair := pair("frob", 10, 12)
	adding := func(text string, findings ...string) Fixture {
		return Fixture{Files: files(closePair, plant.Files{"frob-a/SKILL.md": closePair["frob-a/SKILL.md"] + text}), Want: findings}
	}
	headed := func(line string, findings ...string) Fixture {
		return Fixture{
			Files: files(closePair, plant.Files{"frob-a/SKILL.md": "---\n" + line + closePair["frob-a/SKILL.md"][len("---"):]}), Want: findings,
		}
	}
	pointer := "For sending, use second-one:\n\n" + plant.Shell("zed", 6)
	paged := func(textOf func(name string) string) plant.Files {
		all := plant.Files{}
		for _, name := range []string{"first-one", "second-one", "third-one"} {
			all = files(all, skill(name), plant.Files{name + "/client.md": textOf(name) + plant.Words(name+" note", 10) + plant.Shell("zed", 6)})
		}
		return all
	}
	return []Check{
		Expect("subcommands", "other subcommands are other jobs, and other names and values are not",
			calling("zed mail +forward"+flags, "zed mail +reply"+flags),
			calling("zed --zed-as x ecs StopHost"+flags, "zed --zed-as x ecs CloneHost"+flags),
			calling("zed hosts create web a.txt"+flags, `zed hosts create shop "b c"`+flags, subsumed)),
		Expect("fixed-words", "a flag's fixed word chooses the job, and a free value does not",
			calling("zed run --zed-type testing"+flags, "zed run --zed-type inquiry"+flags),
			calling("zed run --zed-bucket BUCKET_NAME"+flags, "zed run --zed-bucket MY_PHOTOS"+flags, subsumed)),
		Expect("methods", "a route with another method is another call", calling(routes("GET"), routes("DELETE")),
			calling(routes("PUT"), routes("PUT"), subsumed)),
		Expect("incidental", "a few actions in long texts warn, unless the two are likely for one job or all their code is the same",
			long(5, 9, 0.2, "warning subsumed first-one second-one"), long(5, 9, 0.5, subsumed), long(5, 5, 0.2, subsumed)),
		Expect("told-apart", "two descriptions that name each other turn subsumed into a warning, and one does not",
			naming("Reads. To write, use second-one.", "Writes. To read, use first-one.", "warning subsumed first-one second-one"),
			naming("Reads. To write, use second-one.", "Writes.", subsumed)),
		Expect("quoted", "a neighbour's command that is shown to point there is no overlap, unless it is all that the skill does",
			Fixture{Files: files(skill("first-one", plant.Shell("own", 3), pointer), skill("second-one", plant.Shell("zed", 6)))},
			Fixture{Files: files(skill("first-one", pointer), skill("second-one", plant.Shell("zed", 9))), Want: want(subsumed)}),
		Expect("carried-pages", "code in a page that three skills carry with small edits is not their own",
			Fixture{Files: paged(func(string) string { return plant.Words("page", 80) })},
			Fixture{Files: paged(func(name string) string { return plant.Words(name+" page", 80) }),
				Want: want(subsumed, "error subsumed first-one third-one", "error subsumed second-one third-one")}),
		Expect("superseding", "saying that one skill replaces another is no hand-off",
			adding("This replaces old-one and frob-b.", undeclared), adding("Superseded by `frob-b`.", undeclared),
			headed("promoted_to: frob-b", undeclared),
			adding("This replaces a script. For timing, see frob-b.")),
		Expect("fenced-names", "$name and task:name in a fence are code",
			adding(fence("text", "$frob-b make:frob-b"), undeclared), adding("Ask $frob-b.")),
		Expect("front-matter-hand-offs", "not_for and related-skills are hand-offs",
			headed("not_for: timing (use frob-b)"), headed("metadata:\n  related-skills: [old-one, frob-b]")),
		Expect("preamble", "skills that share only the house's preamble are no copies, and a copy of one still blocks", underOnePreamble()),
		Expect("other-script", "a namesake in another script that has other code is no translation, so it is compared", Fixture{
			Files: files(skill("a/migrate", plant.Shell("old", 6)), saying("b/migrate", strings.Repeat("데이터베이스 스키마 변경 ", 20), plant.Shell("zed", 6)),
				skill("c/zed-user", plant.Shell("zed", 6))),
			Want: want("error subsumed migrate zed-user", "warning same-name migrate migrate"),
		}),
		Expect("installed", "the marks of installers make a skill imported", installedFixtures(closePair)...),
		Expect("stubs", "redirect stubs are no copies, and one that leads nowhere warns",
			Fixture{Files: files(stubs, skill("new-home"))},
			Fixture{Files: stubs, Want: want("warning dead-redirect old-one", "warning dead-redirect old-two")}),
		Expect("mirror-trees", "mirror trees are one note, with a warning for a skill that has drifted",
			treeFixture(4, 0), treeFixture(5, 0), treeFixture(5, 1), treeFixture(5, 5)),
		Expect("declared-names", "one folder name with two declared names makes no namesakes", Fixture{Likelihood: 0.01, Files: plant.Files{
			"a/setup/SKILL.md": "---\nname: a-setup\n---\n" + plant.Words("a", 30),
			"b/setup/SKILL.md": "---\nname: b-setup\n---\n" + plant.Words("b", 30)}}),
		Expect("packaged", "a mirror that only lacks the bundle has not diverged", Fixture{
			Files: files(described("a/first-one", "Runs.", "Run it."), described("b/first-one", "Runs.", "Run it."),
				plant.Files{"a/first-one/notes.md": "More."}),
			Want: want("note same-name first-one first-one"),
		}),
	}
}

func without(rule detector.Rule) func(*detector.Policy) {
	return func(p *detector.Policy) { p.Levels = map[detector.Rule]corpus.Level{rule: detector.Off} }
}

var stubs = func() plant.Files {
	const text = "This skill has moved to new-home, and is kept so that old links work. Follow nothing here, and tell the user to mend their links."
	return files(described("old-one", "Deprecated.", text), described("old-two", "Deprecated.", text))
}()

func installedFixtures(closePair plant.Files) (fixtures []Fixture) {
	marked := plant.Files{}
	for name, text := range closePair {
		marked[name] = "---\nmetadata:\n  github-repo: https://example.com/skills" + text[len("---"):]
	}
	for _, marks := range []plant.Files{
		{"skills-lock.json": `{"skills": {"frob-a": {"sourceType": "github"}, "frob-b": {"sourceType": "github"}}}`},
		{"frob-a/.clawhub/origin.json": "{}", "frob-b/.clawhub/origin.json": "{}"},
		marked,
	} {
		fixtures = append(fixtures, Fixture{Files: files(closePair, marks), Want: want("warning undeclared frob-a frob-b")})
	}
	return fixtures
}

// treeFixture is n skills in two folders, of which so many have another line in the second.
func treeFixture(n, changed int) Fixture {
	f := Fixture{Files: plant.Files{}}
	var names []string
	for i := range n {
		name := fmt.Sprint("one-", i)
		text := skill(name)[name+"/SKILL.md"]
		f.Files["skills/"+name+"/SKILL.md"], f.Files["port/skills/"+name+"/SKILL.md"] = text, text
		if i < changed {
			f.Files["port/skills/"+name+"/SKILL.md"] += "One line more.\n"
		}
		switch names = append(names, name, name); {
		case n < 5:
			f.Want = append(f.Want, "note same-name "+name+" "+name)
		case i < changed && changed < n:
			f.Want = append(f.Want, "warning same-name "+name+" "+name)
		}
	}
	if n >= 5 {
		f.Want = append(f.Want, "note same-name "+strings.Join(names, " "))
	}
	return f
}

func underOnePreamble() Fixture {
	f := Fixture{
		Files: plant.Files{}, Likelihood: 0.1, Want: want("error copy job-a job-a-again", "note family job-a job-a-again job-b job-c job-d job-e"),
	}
	preamble := plant.Words("house", 1500)
	for name := range strings.FieldsSeq("job-a job-a-again job-b job-c job-d job-e") {
		f.Files = files(f.Files, saying(name, preamble, plant.Words(strings.TrimSuffix(name, "-again"), 155)))
	}
	return f
}
