package facts

import (
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
)

func TestAFileIsTrivialUnderTheLeastSize(t *testing.T) {
	for size, want := range map[int]bool{minFileBytes - 1: true, minFileBytes: false} {
		files := filesOf(corpus.Source{Bundle: []corpus.Document{{Text: strings.Repeat("x", size)}}, Attachments: []corpus.Attachment{{Size: size}}})
		if files[0].IsTrivial != want || files[1].IsTrivial != want {
			t.Errorf("at %d bytes: %+v", size, files)
		}
	}
}

func TestABodysLinesAreASet(t *testing.T) {
	var once, twice Facts
	once.readBundle(corpus.Source{Body: corpus.Document{Text: plant.Words("a", 1000)}})
	twice.readBundle(corpus.Source{Body: corpus.Document{Text: strings.Repeat(plant.Words("a", 1000), 2)}})
	if len(once.BodyLines) == 0 || !slices.Equal(once.BodyLines, twice.BodyLines) {
		t.Errorf("once there are %v, and twice %v", once.BodyLines, twice.BodyLines)
	}
}

func TestNamesAreKeptOnce(t *testing.T) {
	if got := withoutRepeats([]NameKey{1, 2, 1, 2}); !slices.Equal(got, []NameKey{1, 2}) {
		t.Errorf("got %v", got)
	}
	if got := (&Facts{Identity: Identity{FolderName: "a"}}).Names(); !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %q", got)
	}
}
