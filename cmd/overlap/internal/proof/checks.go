package proof

import (
	"os"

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
		}),
		check("candidate", "--candidate judges the candidates, and only them", checkCandidate),
		check("baseline-file", "--baseline passes what --write-baseline recorded, and no more", func(t *trial) {
			t.copies("skills/first-one", "skills/second-one")
			t.exits(2, "./skills --baseline ./known.json").exits(0, "./skills --write-baseline ./known.json").exits(0, "./skills --baseline ./known.json")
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
			t.exits(0, "./skills").exits(1, "./skills --no-ignore")
		}),
		check("formats", "every format holds each error, with both its files", checkFormats),
		check("scenarios-check", "overlap scenarios blocks only with --check", func(t *trial) {
			const feature = "Feature: F\n  Scenario: S\n    Given a cart\n"
			t.write("features/a/x.feature", feature)
			t.exits(0, "scenarios --check ./features")
			t.write("features/b/x.feature", feature)
			t.exits(0, "scenarios ./features").says("exact-duplicate").exits(1, "scenarios --check ./features").exits(1, "./features")
		}),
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
	t.exits(0, "./skills").exits(1, "./skills --strict")
}

func checkFlagDefaults(t *trial) {
	t.pair(10)
	for settings, flag := range map[string]string{"max-overlap: 0.9": "--max-overlap 0.75", "min-shared: 11": "--min-shared 8", "max-spread: 1": "--max-spread 5",
		"levels: {undeclared: note}": "--level undeclared=error"} {
		t.write(".overlap.yaml", settings+"\n")
		t.exits(0, "./skills").exits(1, "./skills "+flag)
	}
	t.write(".overlap.yaml", "exclude: [frob-a]\n")
	t.exits(0, "./skills --exclude other")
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
}

func checkFormats(t *trial) {
	t.copies("skills/first-one", "skills/second-one")
	t.skill("skills/third-one", "another text")
	t.skill("skills/fourth-one", "another text")
	for format, mark := range map[string]string{
		"text": "2 errors", "json": `"level": "error"`, "toon": "level: error", "github": "::error file=", "sarif": `"level": "error"`,
		"markdown": "2 errors: copy", "html": `data-level="error"`,
	} {
		t.exits(1, "./skills --top 1 --format "+format).says(mark, "first-one/SKILL.md", "second-one/SKILL.md", "third-one/SKILL.md", "fourth-one/SKILL.md")
	}
	t.exits(1, "./skills --json").says(`"outcome": "blocked"`)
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
	t.write("db", "overlap index\n and then damage")
	t.exits(2, ask)
}
