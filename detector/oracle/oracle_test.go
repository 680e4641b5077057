package oracle_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/corpus/synth"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/oracle"
)

func TestTwinsAgree(t *testing.T) {
	roots := []corpus.Root{sample.Demo()}
	for _, shape := range []synth.Shape{synth.Ordinary, synth.Scenarios} {
		files, err := synth.Catalog{Shape: shape, Size: 110, Seed: 3}.Files()
		if err != nil {
			t.Fatal(err)
		}
		roots = append(roots, files.Root())
	}
	// Skills under one long preamble, with so much text of their own that some are copies and some are not.
	housed := plant.Files{}
	for i := range 16 {
		housed[fmt.Sprintf("housed/job-%d/SKILL.md", i)] = plant.Skill("d",
			plant.Words("house", 1800)+plant.Words(fmt.Sprint(i/2), 100+10*i)+plant.Words(fmt.Sprint("more", i), 9*i))
	}
	roots = append(roots, housed.Root())
	listing, err := corpus.Find(t.Context(), roots, corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	twins := oracle.Load(listing).Twins()
	for _, twin := range twins {
		slow := twin.Slow()
		if diff := cmp.Diff(slow, twin.Fast()); diff != "" || len(slow) == 0 {
			t.Errorf("%s, with %d edges (-slow +fast):\n%s", twin.Name, len(slow), diff)
		}
	}
	if len(twins) != 5 {
		t.Errorf("%d twins ran", len(twins))
	}
}

// A live probe compares these two on users' catalogs, so they must agree on any name and text.
func FuzzHandOffs(f *testing.F) {
	for _, seed := range [][2]string{
		{"a-b", "A-B a-bc _a-b_"}, {"go", "use go, `Go`"}, {"é x", "É X"}, {"_a", "x _a"}, {"数据", "`数据`"}, {"a.", "a. a.b"}, {"-", "use -"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		name = strings.ToLower(name)
		root := plant.Files{"SKILL.md": plant.Skill("''", text)}.Root()
		files := corpus.Entry{Name: "/", Main: corpus.File{FS: root.FS, Name: "SKILL.md"}}
		skill, _ := corpus.ReadEntry(files)
		content, _ := corpus.Parse(skill.Body, corpus.Warning)
		if name == "" || !utf8.ValidString(name) || name == files.Name {
			return
		}
		mentions := handoff.NewNames([]string{name}).Find(content.Visible, nil)
		for _, mention := range mentions {
			if mention.Name != name {
				t.Errorf("the index found %q, and was asked for %q", mention.Name, name)
			}
		}
		isIndexed := len(mentions) > 0
		if isIndexed != oracle.IsNamed(content.Visible, name) {
			t.Errorf("the index says %t, and the scan does not", isIndexed)
		}
	})
}
