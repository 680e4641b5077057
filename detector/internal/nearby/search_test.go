package nearby

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/prose"
)

func newReader() *Reader { return NewReader(facts.Reading{ReadEntry: corpus.ReadEntry}, facts.Depth{}) }

func entryOf(folder, body string) corpus.Entry {
	return corpus.Entry{Kind: corpus.Skill, Name: path.Base(folder), Main: corpus.InMemory(folder+"/SKILL.md", body)}
}

func factsOf(name, body string) Keyed { return newReader().Read(entryOf(name, body)) }

// catalogOf has the postings of facts that are given.
func catalogOf(skills ...facts.Facts) Catalog {
	tally := NewTally()
	for id := range skills {
		tally.Add(ID(id), Keyed{Facts: &skills[id]})
	}
	for _, postings := range tally.Postings {
		slices.Sort(postings)
	}
	return &memory{skills: make([]corpus.Entry, len(skills)), tally: tally}
}

func words(stem string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%s%d ", stem, i)
	}
	return text.String()
}

// found returns the places of the bodies that one way of searching leads a newcomer to.
func found(by func(search), limits Limits, newcomer string, bodies ...string) []ID {
	var listing corpus.Listing
	for id, body := range bodies {
		listing.Entries = append(listing.Entries, entryOf(fmt.Sprint("s", id), body))
	}
	s := search{whole: &whole{catalog: InMemory(listing.Entries, newReader), near: map[ID]bool{}}, facts: factsOf("n", newcomer), limits: limits}
	by(s)
	return slices.Sorted(maps.Keys(s.near))
}

func TestEachKindOfSharedTextLeadsToItsSkills(t *testing.T) {
	common, rare, rest := words("common", 200), words("rare", 40), words("rest", 900)
	bodies := []string{
		common, common + words("a", 2000), common + words("b", 2000), rare + words("c", 2000), common + rest + words("d", 9000), words("e", 200),
	}
	for name, c := range map[string]struct {
		limits Limits
		want   []ID
	}{
		"a part of it, though others have that text, and a whole that holds it": {Limits{Copies: 10}, []ID{0, 4}},
		"the holders of its rarest text":                                        {Limits{Sharers: 1}, []ID{4}},
		"all who share any":                                                     {Limits{Sharers: 10}, []ID{0, 1, 2, 3, 4}},
	} {
		if got := found(search.byText, c.limits, common+rest+rare, bodies...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestWordingLeadsToTheSkillsAboutWhatTheNewcomerKeepsSaying(t *testing.T) {
	twice := func(text string) string { return text + " " + text }
	others := []string{twice("schema"), twice("schema"), twice("schema"), twice("schema"), twice("kettle"), twice("kettle")}
	for newcomer, want := range map[string]ID{
		strings.Repeat("prisma ", 20) + twice("otter heron"):             1,
		twice("prisma otter heron"):                                      0,
		twice("prisma") + strings.Repeat(" schema", 3):                   1,
		twice("prisma") + strings.Repeat(" schema", 30):                  2,
		"---\ndescription: kettle\n---\n" + twice("prisma otter schema"): 6,
	} {
		if got := found(search.byWording, Limits{Close: 1}, newcomer,
			append([]string{twice("otter heron"), twice("prisma")}, others...)...); !slices.Equal(got, []ID{want}) {
			t.Errorf("%q leads to %v, want %d", newcomer, got, want)
		}
	}
}

func TestASkillThatANewcomerReplacesIsNotCounted(t *testing.T) {
	var listing corpus.Listing
	for _, folder := range []string{"a/pdf", "b/pdf", "c/pdf", "d/pdf"} {
		listing.Entries = append(listing.Entries, entryOf(folder, "merge pages"))
	}
	near, whole := Around(InMemory(listing.Entries, newReader), []corpus.Entry{entryOf("b/pdf", "split")}, newReader(), index.Config{}, Limits{Copies: 9})
	got := fmt.Sprint(whole.Len(), whole.TermHolders(prose.Term("merge")), whole.TermHolders("split"), len(near))
	if want := "4 3 1 3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// foundAmong is found for facts that are given. An action is crowded from three holders.
func foundAmong(by func(search), newcomer facts.Facts, skills ...facts.Facts) []ID {
	w := &whole{catalog: catalogOf(skills...), crowd: 3, identity: action.Patterns{}.With([]string{"cmd:own*"})}
	w.near = map[ID]bool{}
	s := search{whole: w, facts: Keyed{Facts: &newcomer}, limits: Limits{Copies: 9, Sharers: 9}}
	by(s)
	return slices.Sorted(maps.Keys(s.near))
}

func TestANameAFileOrMovedLinesLeadToASkill(t *testing.T) {
	files := []facts.File{{Digest: 1}, {Digest: 2, IsTrivial: true}}
	newcomer := facts.Facts{Identity: facts.Identity{FolderName: "pdf"}, Bundle: files, BodyLines: []uint32{1, lineSample}, BundleLines: []uint32{2 * lineSample}}
	got := foundAmong(search.byText, newcomer,
		facts.Facts{Identity: facts.Identity{FolderName: "PDF"}}, facts.Facts{Bundle: files[:1]}, facts.Facts{BundleLines: []uint32{lineSample}},
		facts.Facts{BodyLines: []uint32{2 * lineSample}},
		facts.Facts{Bundle: files[1:]}, facts.Facts{BundleLines: []uint32{1}})
	if !slices.Equal(got, []ID{0, 1, 2, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestEnoughUncommonActionsLeadToASkill(t *testing.T) {
	acting := func(stem string, n int) (f facts.Facts) {
		for name := range strings.FieldsSeq(words("cmd:"+stem, n)) {
			f.SeenAt = append(f.SeenAt, action.Sighting{Action: name})
		}
		return f
	}
	byActions := func(s search) { s.byActions(action.Patterns{}.With([]string{"cmd:host*"})) }
	for _, c := range []struct {
		stem                   string
		shared, holders, found int
	}{
		{"zed", action.Floor, 2, 2}, {"zed", action.Floor - 1, 2, 0}, {"zed", action.Floor, 3, 0},
		{"own", action.Floor, 4, 4}, {"host", action.Floor, 2, 0},
	} {
		if got := foundAmong(byActions, acting(c.stem, 9),
			slices.Repeat([]facts.Facts{acting(c.stem, c.shared)}, c.holders)...); len(got) != c.found {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestWhatIsRareLeadsBeforeWhatManyHave(t *testing.T) {
	common, rare := words("common", 100), words("rare", 60)
	if got := found(search.byText, Limits{Sharers: 1}, common+rare, common, common, common, common, common, rare); !slices.Equal(got, []ID{5}) {
		t.Errorf("got %v", got)
	}
}

func TestUnseenHoldersAreCountedUpToEightCopiesOfEach(t *testing.T) {
	holder := []facts.Facts{{SeenAt: []action.Sighting{{Action: "cmd:zed"}}}}
	for holders, want := range map[int]int{8: 7, 9: math.MaxInt16} {
		w := &whole{catalog: catalogOf(slices.Repeat(holder, holders)...), near: map[ID]bool{0: true}, crowd: crowdOf(index.Config{Settings: index.Settings{MaxSpread: 1}})}
		if got := w.UnseenHolders("cmd:zed"); got != want || crowdOf(index.Config{}) != math.MaxInt32 {
			t.Errorf("of %d holders, one of them loaded, %d are unseen, not %d", holders, got, want)
		}
	}
}
