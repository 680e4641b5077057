package selftest

import (
	"fmt"
	"strings"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// each fills a pattern with 1 to n.
func each(n int, pattern string) string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = strings.ReplaceAll(pattern, "N", fmt.Sprint(i+1))
	}
	return strings.Join(lines, "\n")
}

// bothHave is two skills with the same code. It holds exactly five actions, so losing one loses the finding.
func bothHave(code string) Fixture {
	return Fixture{Files: files(skill("first-one", code), skill("second-one", code)), Want: want("error subsumed first-one second-one")}
}

// neitherHas is two skills with the same text, which only looks like five actions.
func neitherHas(code string) Fixture { return Fixture{Files: bothHave(code).Files} }

// crowd is n skills that run the same ten actions and ten of their own.
func crowd(n int) plant.Files {
	all := plant.Files{}
	for i := range n {
		all = files(all, skill(fmt.Sprint("house-", i), plant.Shell("house", 10), plant.Shell(fmt.Sprint("own", i, "x"), 10)))
	}
	return all
}

func actionChecks() []Check {
	script, closePair := each(5, "zedN"), pair("frob", 10, 12)
	undeclared := want("error undeclared frob-a frob-b")
	oneWord := func(sentence string, findings ...string) Fixture {
		return Fixture{Files: files(skill("review", plant.Shell("frob", 10), plant.Shell("own", 2)), plant.Files{
			"frob-b/SKILL.md": closePair["frob-b/SKILL.md"] + "\n" + sentence,
		}), Want: findings}
	}
	twinOf := func(folder string) plant.Files {
		return plant.Files{folder + "/SKILL.md": closePair["frob-a/SKILL.md"]}
	}
	return []Check{
		Expect("commands", "commands are read, also behind sudo, pipes and $(...)",
			bothHave(fence("bash", "sudo zed1 <file> | zed2", "env zed3 $(zed4) && zed5"))),
		Expect("flags", "long options are read, from shell and inline code",
			bothHave(fence("bash", "curl --zed1 --zed2=x --zed3")+"Set `--zed4` or `--zed5`.")),
		Expect("variables", "environment variables are read",
			bothHave(fence("bash", "export ZED_1=x", `ZED_2=y cat "$ZED_3"`)+fence("python", `os.getenv("ZED_4")`)+"Set `ZED_5`.")),
		Expect("paths", "endpoint paths are read", bothHave(fence("bash", each(5, "curl http://localhost/v1/zedN")))),
		Expect("python", "Python imports and attributes are read through aliases",
			bothHave(fence("python", "import zed as z", each(4, "z.callN()")))),
		Expect("javascript", "JavaScript imports and attributes are read",
			bothHave(fence("ts", `import z, { one } from "zed";`, each(3, "z.callN();")))),
		Expect("bundles", "bundled scripts are read", Fixture{
			Files: files(skill("first-one"), skill("second-one"), plant.Files{"first-one/run.sh": script, "second-one/scripts/go.sh": script}),
			Want:  want("error subsumed first-one second-one"),
		}),
		Expect("not-actions", "output, comments and strings are no actions",
			neitherHas(fence("bash", "$ ls", script)), neitherHas(fence("python", each(5, "# import zedN"), `"import zed"`))),
		Expect("min-shared", "eight shared actions are judged, and seven are not",
			Fixture{Files: files(pair("frob", 8, 9), pair("quux", 7, 8)), Want: undeclared}),
		Expect("threshold", "a pair blocks only strictly above max-overlap", Fixture{
			Files: files(pair("frob", 10, 13), pair("quux", 9, 12)), Want: want("error undeclared frob-a frob-b", "note undeclared quux-a quux-b"),
		}),
		Expect("pair-counts", "every pair is counted, in its class", Fixture{
			Files: files(closePair, skill("lone-tool", plant.Shell("lone", 5)), skill("tiny-tool", plant.Shell("tiny", 4)), crowd(6)),
			Want:  append(want("note family house-0 house-1 house-2 house-3 house-4 house-5"), undeclared...),
			Also:  countsAre(45, 1, 15, 20, 9),
		}),
		Expect("spread", "an action is distinctive in five skills, and common in six",
			Fixture{Files: files(closePair, holders(3)), Want: undeclared}, Fixture{Files: files(closePair, holders(4))}),
		Expect("distinctive-half", "a pair is judged if half of what it shares is distinctive", Fixture{
			Files: files(pair("frob", 14, 16), holders(4)), Want: undeclared,
		}, Fixture{Files: files(pair("frob", 13, 15), holders(4))}),
		Expect("identity", "identity keeps a common action distinctive", Fixture{
			Files: files(closePair, holders(4)), Want: undeclared, Settings: func(p *detector.Policy) { p.Identity = []string{"*:*frob*"} },
		}),
		Expect("copies-count-once", "copies do not make their actions common", Fixture{
			Files: files(closePair, twinOf("twin-1"), twinOf("twin-2"), twinOf("twin-3"), twinOf("twin-4")),
			Want:  append(want("error copy frob-a twin-1 twin-2 twin-3 twin-4"), undeclared...),
		}),
		Expect("early-hand-off", "a hand-off at the start of a long page counts",
			Fixture{Files: files(closePair, plant.Files{"frob-a/notes.md": "See frob-b first.\n" + plant.Words("notes", 40)})}),
		Expect("whole-names", "a longer name, or an ordinary word, is no hand-off",
			Fixture{Files: files(closePair, plant.Files{"frob-a/notes.md": "See frob-b-extra.\n"}), Want: undeclared},
			oneWord("Then review the output.", "error undeclared frob-b review"), oneWord("For audits, see the review skill.")),
	}
}

// holders is n skills that each have seven of the frob pair's actions: too few to be judged themselves.
func holders(n int) plant.Files {
	all := plant.Files{}
	for i := range n {
		all = files(all, skill(fmt.Sprint("holder-", i), plant.Shell("frob", 7), plant.Shell(fmt.Sprint("own", i, "x"), 3)))
	}
	return all
}

func countsAre(pairs, judged, family, underMinShared, underFloor int64) func(detector.Report) error {
	return func(report detector.Report) error {
		c := report.Coverage
		got, wanted := [...]int64{c.Pairs, c.Judged, *c.Family, *c.UnderMinShared, c.UnderFloor}, [...]int64{pairs, judged, family, underMinShared, underFloor}
		if got != wanted {
			return fmt.Errorf("all, judged, family, under min-shared and under the floor are %v, not %v", got, wanted)
		}
		return nil
	}
}
