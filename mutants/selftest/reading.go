package selftest

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

func readingChecks() []Check {
	text := plant.Words("one text", 60)
	original := saying("first-one", text)
	closePair := pair("frob", 10, 12)
	describing := func(description string) Fixture {
		return Fixture{Files: files(closePair, described("frob-a", description, plant.Shell("frob", 10)+plant.Shell("own", 2)))}
	}
	licence := plant.Words("licence", 80) + plant.Shell("legal", 9)
	linked := fstest.MapFS{
		"real-one/SKILL.md": {Data: []byte(plant.Skill("A skill.", text))},
		"link-one":          {Data: []byte("real-one"), Mode: fs.ModeSymlink},
		"link-two":          {Data: []byte("link-one"), Mode: fs.ModeSymlink},
	}
	return []Check{
		Expect("discovery", "skills are found inside skills and in agents' homes", Fixture{
			Files: files(original, saying("first-one/inner-one", text), saying(".claude/skills/home-one", text)),
			Want:  want("error copy first-one home-one inner-one"),
		}),
		Expect("skipped-folders", "archives, dependencies and excluded folders are not read", Fixture{
			Files:    files(original, saying(".archive/old-one", text), saying("node_modules/lib/their-one", text), saying("drafts/new-one", text)),
			Settings: func(p *detector.Policy) { p.Exclude = []string{"drafts"} },
		}),
		Expect("build-like-folders", "a folder whose name only contains build, dist or coverage is read", Fixture{
			Files: files(saying("rebuild/first-one", text), saying("dist-tools/second-one", text), saying("test-coverage/third-one", text)),
			Want:  want("error copy first-one second-one third-one"),
		}),
		Expect("many-folders", "folders past the first thousand are read", Fixture{
			Roots: []corpus.Root{{FS: crowded(1100, copies("a-first", "z-last"))}}, Want: want("error copy a-first z-last"),
		}),
		Expect("links", "a link, and a link to that link, are no copies", Fixture{Roots: []corpus.Root{{FS: linked}}}),
		Expect("licences", "a shared licence file is no overlap", Fixture{
			Files: files(skill("first-one"), skill("second-one"), plant.Files{"first-one/LICENSE.md": licence, "second-one/LICENSE.md": licence}),
		}),
		Expect("front-matter", "folded, unquoted and dashed descriptions are read whole",
			describing(">-\n  Runs it.\n  Speed is for frob-b."), describing("Use when: running. Else frob-b."),
			describing(`"Runs --- and for speed, frob-b"`)),
		Expect("comments", "a name in an HTML comment is no hand-off", Fixture{
			Files: files(closePair, plant.Files{"frob-a/notes.md": "<!--\nSee frob-b.\n-->\n"}),
			Want:  want("error undeclared frob-a frob-b"),
		}),
		Expect("bad-file", "a file that does not parse is never clean, and the rest is judged", Fixture{
			Files:   files(closePair, plant.Files{"broken.feature": "not Gherkin\n"}),
			Want:    want("error undeclared frob-a frob-b"),
			Outcome: detector.Incomplete,
		}),
		Expect("nothing-read", "an empty catalog is never clean", Fixture{Outcome: detector.Incomplete}),
	}
}

// crowded is some files, with n empty folders beside them.
func crowded(n int, beside plant.Files) fs.FS { return crowdedFS{beside.Root().FS, n} }

// crowdedFS makes the folders up, since listing a thousand in memory takes quadratic time.
type crowdedFS struct {
	fs.FS
	folders int
}

func (c crowdedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if strings.HasPrefix(name, "empty-") {
		return nil, nil
	}
	entries, err := fs.ReadDir(c.FS, name)
	for i := 0; i < c.folders && name == "."; i++ {
		entries = append(entries, renamed{entries[0], fmt.Sprint("empty-", i)})
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

type renamed struct {
	fs.DirEntry
	name string
}

func (r renamed) Name() string { return r.name }
