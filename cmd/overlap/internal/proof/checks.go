package proof

import (
	"fmt"
	"os"
	"strings"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// Checks returns those of the command line.
func Checks() []selftest.Check {
	return []selftest.Check{
		check("exit-status", "the command exits 0 when it passes, 1 when it blocks, and 2 on bad input", checkExitStatus),
		check("exit-failure", "it exits 3 when overlap itself fails", func(t *trial) {
			t.copies("skills/first-one")
			t.stages.Outcome = func(detector.Policy, detector.Report) detector.Outcome { panic("planted") }
			t.exits(3, "./skills")
			t.failsToWrite(3, "--version")
		}),
		check("outcome-flags", "--advisory, --strict and --level change the exit status", checkOutcomeFlags),
		check("flag-defaults", "a flag wins over the settings, and its default does not", checkFlagDefaults),
		check("settings-above", "settings are found above PATH, and by --config", func(t *trial) {
			t.copies("a/skills/first-one", "a/skills/second-one")
			t.write("other.yaml", "exclude: [a/skills/second-one]\n")
			t.exits(1, "./a/skills").exits(0, "./a/skills --config ./other.yaml")
			t.write(".overlap.yaml", "levels: {copy: warning}\n")
			t.exits(0, "./a/skills").says("warning")
			t.write(".overlap.yaml", "levls: {}\n")
			t.exits(2, "./a/skills")
			t.write("a/.git/HEAD", "") // The search stops at the top of a repository.
			t.exits(1, "./a/skills --no-ignore")
		}),
		check("labels-above", "a label is written, and is found above PATH", func(t *trial) {
			t.copies("a/skills/first-one", "a/skills/second-one")
			t.skill("a/skills/third-one", "another text")
			t.exits(0, "label first-one second-one distinct ./a/skills").exits(0, "./a/skills")
			t.exits(0, "label first-one third-one duplicate ./a/skills").exits(1, "./a/skills").says("labelled")
		}),
		check("two-paths", "every PATH is read", func(t *trial) {
			t.copies("a/first-one", "c/second-one")
			t.skill("b/third-one", "another text")
			t.exits(0, "./a ./b").exits(1, "./a ./b ./c").exits(1, "./c ./a")
			t.copies("dist/fourth-one")
			t.exits(1, "./a ./dist")
		}),
		check("candidate", "--candidate judges the candidates, and only them", checkCandidate),
		check("baseline-file", "--baseline passes what --write-baseline recorded, and no more", func(t *trial) {
			t.copies("skills/first-one", "skills/second-one")
			t.exits(2, "./skills --baseline ./known.json").exits(0, "./skills --write-baseline ./known.json").exits(0,
				"./skills --baseline ./known.json")
			t.copies("skills/third-one")
			t.exits(1, "./skills --baseline ./known.json")
			t.write("known.json", "{")
			t.exits(2, "./skills --baseline ./known.json")
		}),
		check("base", "--base blocks what the branch has added since it left, and nothing else", checkBase),
		check("git-ignores", "what git ignores is read only with --no-ignore", func(t *trial) {
			t.startRepository()
			t.copies("skills/first-one", "skills/built/second-one")
			t.write(".gitignore", "built/\n")
			t.exits(0, "./skills").exits(1, "./skills --no-ignore").exits(0, "./skills/built")
		}),
		check("formats", "every format holds each error, with both its files", checkFormats),
		check("scenarios-check", "overlap scenarios blocks only with --check", func(t *trial) {
			const feature = "Feature: F\n  Scenario: S\n    Given a cart\n"
			t.write("features/a/x.feature", feature)
			t.exits(0, "scenarios --check ./features")
			t.write("features/b/x.feature",
				strings.Replace(feature, "  Scenario", "  Background:\n    Given a shop\n  Rule: R\n  Background:\n    Given a till\n  Scenario", 1))
			t.write("features/c/x.feature", strings.Replace(feature, "  Scenario", "  Background:\n    Given a till\n  Scenario", 1))
			t.exits(0, "scenarios --check ./features")
			t.write("features/b/x.feature", feature)
			t.exits(0, "scenarios ./features").says("exact-duplicate").exits(1, "scenarios --check ./features").exits(1, "./features")
			t.exits(0, "./features --exclude b/x.feature")
		}),
		check("installed-claude", "--installed reads the homes and the enabled plugins, at their installed versions", checkInstalled),
		check("installed-others", "it reads each other agent's folders and lists, and judges each agent apart", checkOtherAgents),
		check("index-file", "an index is built, follows an edit to a body and to a bundle, and is asked", checkIndex),
		check("index-postings", "so is one that is too large to be loaded whole", func(t *trial) {
			t.stages.Neighbours.Whole = 0
			checkIndex(t)
		}),
	}
}

func checkExitStatus(t *trial) {
	t.exits(2, "./").exits(0, "./ --allow-empty").exits(2, "./missing").exits(2, "./ --no-such-flag")
	t.copies("skills/first-one")
	t.exits(0, "./skills").says("passed").processExits(0, "")
	t.copies("skills/second-one")
	t.exits(1, "./skills").says("blocked").processExits(1, "").says("blocked")
	t.write("skills/third-one/SKILL.md", "\x00")
	t.exits(2, "./skills").says("are copies", "third-one").processExits(2, "")
}

func checkOutcomeFlags(t *trial) {
	t.pair(10)
	t.exits(1, "./skills").exits(0, "./skills --advisory").exits(1, "./skills --advisory --strict").exits(1, "actions ./skills")
	t.exits(0, "./skills --level undeclared=warning").exits(0, "./skills --exclude frob-b")
	t.pair(8)
	t.exits(0, "./skills").exits(1, "./skills --strict").exits(1, "./skills --strict --format sarif").says(`(?s)"results".*"level": "error"`)
	for _, pair := range [][2]string{{"frob-a", "frob-b"}, {"frob-b", "frob-a"}} {
		t.write("skills/"+pair[0]+"/SKILL.md", plant.Skill("For the rest, use "+pair[1]+".", plant.Words(pair[0], 60)+plant.Shell("frob", 12)))
	}
	t.exits(0, "./skills").says("each description names the other").exits(1, "./skills --strict")
}

func checkFlagDefaults(t *trial) {
	t.pair(10)
	for settings, flag := range inOrder(map[string]string{"max-overlap: 0.9": "--max-overlap 0.75", "min-shared: 11": "--min-shared 8", "max-spread: 1": "--max-spread 5",
		"levels: {undeclared: note}": "--level undeclared=error"}) {
		t.write(".overlap.yaml", settings+"\n")
		t.exits(0, "./skills").exits(1, "./skills "+flag)
	}
	for settings, status := range inOrder(map[string]int{
		"exclude: [frob-a]": 0, "imported: [frob-*]": 0, `platform: ["flag:--frob*"]`: 0, "kinds: [agent]": 2,
		"max-spread: 1\nidentity: [\"flag:--frob*\"]":                           1,
		"allow: [{rule: undeclared, members: [frob-a, frob-b], reason: meant}]": 0,
	}) {
		t.write(".overlap.yaml", settings+"\n")
		t.exits(status, "./skills --exclude other")
	}
	t.write(".overlap.yaml", "")
	for source, status := range inOrder(map[string]int{"github": 0, "local": 1}) {
		t.write("skills-lock.json", fmt.Sprintf(`{"skills": {"frob-a": {"sourceType": %q}, "frob-b": {"sourceType": %[1]q}}}`, source))
		t.exits(status, "./")
	}
}

func checkCandidate(t *trial) {
	t.copies("skills/first-one", "skills/second-one", "copy/third-one", "again/first-one")
	t.skill("fresh/other-one", "another text")
	t.exits(0, "./skills --candidate ./fresh").says("passed .*other-one").omits("are copies")
	t.exits(1, "./skills --candidate ./copy --candidate ./fresh").says("blocked .*third-one")
	t.exits(1, "./skills --candidate ./fresh --candidate ./copy").exits(2, "./skills --candidate ./missing")
}

func checkBase(t *trial) {
	t.startRepository()
	t.copies("skills/first-one", "skills/second-one")
	t.skill("skills/other-one", "another text")
	t.commit()
	t.git("branch topic")
	// Since the branch left, main has mended the copy.
	t.must(os.RemoveAll(t.path("skills/second-one")))
	t.commit()
	t.git("checkout --quiet topic")
	t.exits(1, "./skills").exits(0, "./skills --base main").exits(2, "./skills --base no-such-ref")
	t.skill("skills/new-one", "another text")
	t.exits(1, "./skills --base main").says("new-one")
	t.commit()
	t.exits(1, "./skills --base main").exits(0, "./skills --base HEAD")
	t.copies("skills/other-one")
	t.exits(1, "./skills --base HEAD").says("edited")
	t.exits(0, "./skills --write-baseline ./known.json").exits(0, "./skills --base HEAD --baseline ./known.json")
	t.skill("skills/other-one", "a third text")
	t.exits(0, "label other-one new-one duplicate ./skills")
	t.commit()
	t.skill("skills/other-one", "a third text", "One more line.")
	t.exits(0, "./skills --base HEAD")
	t.commit()
	t.git("sparse-checkout set skills/first-one skills/late-one")
	t.skill("skills/late-one", "another text")
	t.exits(1, "./skills --base HEAD")
}

func checkFormats(t *trial) {
	t.copies("skills/first-one", "skills/second-one")
	t.skill("skills/third-one", "another text")
	t.skill("skills/fourth-one", "another text")
	for format, mark := range inOrder(map[string]string{
		"text": "2 errors", "brief": "error copy", "json": `"level": "error"`, "toon": "level: error",
		"github": "::error file=", "sarif": `"level": "error"`,
		"markdown": "2 errors: copy", "html": `data-level="error"`,
	}) {
		t.exits(1, "./skills --top 1 --format "+format).says(mark, "first-one", "second-one", "third-one", "fourth-one")
	}
	t.exits(1, "./skills --json").says(`"outcome": "blocked"`)
	t.exits(0, "./skills --json --top 1 --level copy=warning").says("first-one/SKILL.md", "third-one/SKILL.md")
	t.write("skills/bad-one/SKILL.md", "\x00")
	for _, format := range []string{"text", "brief", "json", "toon", "github", "sarif", "markdown", "html"} {
		t.exits(2, "./skills --format "+format).says("bad-one/SKILL.md")
	}
	t.exits(2, "./skills --format github").says("::error file=.*bad-one")
}

func checkIndex(t *trial) {
	const update, ask = "index ./skills --index ./db", "--index ./db --candidate ./new"
	t.skill("skills/first-one", "first text")
	t.skill("skills/second-one", "second text")
	t.write("skills/second-one/run.sh", "true\n")
	t.skill("new/copy-one", "new text", plant.Shell("zed", 6))
	t.exits(2, ask).exits(0, update).says("2 added").exits(0, ask)
	t.skill("skills/first-one", "new text", plant.Shell("zed", 6))
	t.exits(0, update).says("1 changed").exits(1, ask).says("copy-one and first-one are copies")
	t.must(os.RemoveAll(t.path("skills/first-one")))
	t.exits(0, update).says("1 removed").exits(0, ask)
	t.write("skills/second-one/run.sh", "zed --zed1 --zed2 --zed3 --zed4 --zed5\n")
	t.exits(0, update).says("1 changed").exits(1, ask).says("subsumed")
	t.skill("other/second-one", "second text", "An edit.")
	t.exits(0, "--index ./db --candidate ./other").says("have diverged")
	t.write("other.yaml", "levels: {subsumed: warning}\n")
	for _, folder := range []string{"skills/old", "features"} {
		t.write(folder+"/x.feature", "Feature: F\n  Scenario: S\n    Given a cart\n")
	}
	t.exits(0, update+" --config ./other.yaml").exits(0, ask).exits(1, ask+" --candidate ./features")
	t.write("db", "overlap index\n and then damage")
	t.exits(2, ask)
}
