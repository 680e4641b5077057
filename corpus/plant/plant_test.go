package plant_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
)

func TestDerivedSkills(t *testing.T) {
	const body = "a\nb `--c`\n```sh\nd\n```\ne\nf\ng\nh\nijk\n"
	source := corpus.Source{
		FrontMatter: "---\n---\n", Body: corpus.Document{Path: "s/old/SKILL.md", Language: corpus.Markdown, Text: body},
		Bundle: []corpus.Document{{Path: "s/old/a/x.md", Text: "x"}, {Path: "s/old/y.sh", Text: "y"}},
	}
	want := []plant.Files{
		{"new/SKILL.md": "---\n---\n" + body, "new/a/x.md": "x", "new/y.sh": "y"},
		{"new/SKILL.md": "---\n---\na\nb `--c`\n```sh\nd\n```\ne\n", "new/a/x.md": "x"},
		{"new/SKILL.md": "---\n---\n" + strings.Replace(body, "ijk", "jkl", 1), "new/a/x.md": "x", "new/y.sh": "y"},
	}
	if diff := cmp.Diff(want, []plant.Files{plant.Copy(source, "new"), plant.Slice(source, "new"), plant.Drift(source, "new")}); diff != "" {
		t.Error(diff)
	}
	if text := plant.Paraphrase(source, "new")["new/SKILL.md"]; strings.Contains(text, "ijk") ||
		!strings.Contains(text, "`` --c ``") || !strings.Contains(text, "bash\nd\n") {
		t.Errorf("the paraphrase is %q", text)
	}
}

func TestDriftChangesLettersOfEachScript(t *testing.T) {
	const kept = "1\n2\n3\n4\n5\n6\n7\n"
	source := corpus.Source{Body: corpus.Document{Text: kept + "ayz AYZ 一龥 [é\n"}}
	if got, want := plant.Drift(source, "new")["new/SKILL.md"], kept+"bzz BZZ 丁龥 [é\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAParaphraseIsAboutAsLongAsItsSource(t *testing.T) {
	source := corpus.Source{Body: corpus.Document{Language: corpus.Markdown, Text: plant.Words("old", 1000)}}
	if words := len(strings.Fields(plant.Paraphrase(source, "new")["new/SKILL.md"])); words < 1000 || words > 1200 {
		t.Errorf("it has %d words", words)
	}
}
