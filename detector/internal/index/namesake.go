package index

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

// PlainName is equal for names that differ only in case, "_" and "-".
func PlainName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// findNamesakes joins the entries that have one folder's name, and declare no different ones. It also
// sets translations aside, whatever they declare: their original stands for them.
func (x *Index) findNamesakes() {
	x.compared = slices.Clone(x.Texts)
	for i := range x.Entries {
		x.Entries[i].parent = path.Join(x.Entries[i].ID, "..")
	}
	x.nameBy(func(e *Entry) string { return PlainName(e.Name) })
	for _, entries := range x.Namesakes {
		x.markTranslations(entries)
	}
	x.nameBy(func(e *Entry) string {
		if e.IsTranslation {
			e = &x.Entries[e.Original]
		}
		if e.Files.Called != "" {
			return PlainName(e.Name) // It declares nothing, so one file name in many groups is one finding.
		}
		return PlainName(e.Name) + "/" + PlainName(e.declared())
	})
	for _, entries := range x.Namesakes {
		x.markPackaged(entries)
	}
}

// declared is the name that an agent knows the entry by.
func (e *Entry) declared() string { return strings.ReplaceAll(e.AllNames[len(e.AllNames)-1], " ", "-") }

func (x *Index) nameBy(nameOf func(*Entry) string) {
	names := intern.NewStrings()
	x.nameOf = make([]uint32, len(x.Entries))
	for i := range x.Entries {
		x.nameOf[i] = names.ID(x.Entries[i].Kind + "/" + nameOf(&x.Entries[i]))
	}
	x.Namesakes = make([][]int, names.Len())
	for s, name := range x.nameOf {
		x.Namesakes[name] = append(x.Namesakes[name], s)
	}
	x.Namesakes = slices.DeleteFunc(x.Namesakes, func(entries []int) bool { return len(entries) < 2 })
}

// markPackaged gives a namesake with no bundle the version of one that has the same main file, and a bundle.
func (x *Index) markPackaged(namesakes []int) {
	withBundle := map[uint64]uint64{}
	for _, s := range slices.Backward(namesakes) {
		if e := &x.Entries[s]; len(e.Bundle) > 0 {
			withBundle[e.mainDigest] = e.Digest
		}
	}
	for _, s := range namesakes {
		if e := &x.Entries[s]; len(e.Bundle) == 0 {
			e.Version = cmp.Or(withBundle[e.mainDigest], e.Digest)
		}
	}
}

// AreNamesakes reports whether two entries have one kind and one name.
func (x *Index) AreNamesakes(a, b int) bool { return x.nameOf[a] == x.nameOf[b] }

// NameOf is equal for namesakes.
func (x *Index) NameOf(s int) int { return int(x.nameOf[s]) }

// AreMirrors reports whether the skills all have one name and one owner, each under another parent.
func (x *Index) AreMirrors(skills ...int) bool {
	first := &x.Entries[skills[0]]
	if slices.ContainsFunc(skills, func(s int) bool {
		return !x.AreNamesakes(s, skills[0]) || x.Entries[s].Files.Owner != first.Files.Owner
	}) {
		return false
	}
	parents := map[string]bool{}
	for _, s := range skills {
		parents[x.Entries[s].parent] = true
	}
	return len(parents) == len(skills)
}

// A locale is a language's code, alone or with a region or script. Codes that
// are also a team's or a tool's name, such as it and hr, need the region or a folder that says what they are.
var locale = regexp.MustCompile(`(?i)(?:^|/)(?:(?:ar|bn|de|es|fa|fr|he|hi|ja|ko|nl|pt|ru|sv|th|tr|uk|vi|zh)(?:[-_](?:[a-z]{2}|han[st]))?|(?-i:[a-df-z][a-z][-_][A-Z]{2})|` +
	`(?:i18n|l10n|locales?|translations?)/[a-df-z][a-z]|docs/(?:it|id|pl|cs|da|fi|no|ro|hu|el))(?:/|$)`)

// In a translation into another script, code and names stay in Latin letters, and an English text may quote a little.
const (
	mostForeignInOriginal     = 0.03
	leastForeignInTranslation = 0.15
)

func (x *Index) markTranslations(skills []int) {
	common := x.Entries[skills[0]].parent + "/"
	for _, s := range skills {
		for common != "" && !strings.HasPrefix(x.Entries[s].parent+"/", common) {
			common = common[:strings.LastIndexByte(common[:len(common)-1], '/')+1]
		}
	}
	// A folder above them all is no locale, but it may say what the next one is.
	above := path.Base(common) + "/"
	if locale.MatchString(above) {
		above = ""
	}
	isInLocale := func(s int) bool {
		return locale.MatchString(above + strings.TrimPrefix(x.Entries[s].parent+"/", common))
	}
	foreign := make([]float64, len(skills))
	originals := map[string]int{} // by owner: the best so far, as a place in skills
	rank := func(i int) float64 {
		if isInLocale(skills[i]) {
			return 2 + foreign[i]
		}
		return foreign[i]
	}
	ranks := make([]float64, len(skills))
	for i, s := range skills {
		foreign[i] = x.foreignShare(s)
		ranks[i] = rank(i)
		if best, seen := originals[x.Entries[s].Files.Owner]; !seen || ranks[i] < ranks[best]-mostForeignInOriginal {
			originals[x.Entries[s].Files.Owner] = i
		}
	}
	for i, s := range skills {
		best := originals[x.Entries[s].Files.Owner]
		inOtherScript := foreign[best] < mostForeignInOriginal && foreign[i] >= leastForeignInTranslation && x.keepsCodeOf(s, skills[best])
		if x.AreMirrors(s, skills[best]) && (inOtherScript || ranks[i] >= 2) {
			x.Entries[s].IsTranslation, x.Entries[s].Original, x.compared[s] = true, skills[best], prose.Text{}
		}
	}
}

// keepsCodeOf is false if most of an entry's actions are not another's. Code is not translated, so that one was written apart.
func (x *Index) keepsCodeOf(s, original int) bool {
	own, theirs := slices.Sorted(slices.Values(x.Entries[s].Actions)), slices.Sorted(slices.Values(x.Entries[original].Actions))
	return len(own) < action.Floor || 2*join.Shared(own, theirs, 0) >= len(own)
}

// foreignShare is the share of a body's words that are not in Latin letters.
func (x *Index) foreignShare(s int) float64 {
	const sample = 200
	body, foreign, seen := x.Texts[s].Body, 0, 0
	for i := 0; i < len(body); i += 1 + len(body)/sample {
		seen++
		if first, _ := utf8.DecodeRuneInString(x.Words.String(body[i])); first >= utf8.RuneSelf && !unicode.Is(unicode.Latin, first) {
			foreign++
		}
	}
	return float64(foreign) / float64(max(1, seen))
}

// OriginalOf returns the skill that stands for one: itself, unless it is a translation.
func (x *Index) OriginalOf(s int) int {
	if x.Entries[s].IsTranslation {
		return x.Entries[s].Original
	}
	return s
}

// A Claim is a name that skills answer to, though their folders are named differently.
type Claim struct {
	Name   string
	Skills []int
}

// Claims returns them in the order of their first skills.
func (x *Index) Claims() (claims []Claim) {
	placeOf := make(map[string]int, len(x.Entries))
	for s := range x.Entries {
		if x.Entries[s].IsTranslation {
			continue
		}
		name := x.Entries[s].declared()
		if at, seen := placeOf[PlainName(name)]; seen {
			claims[at].Skills = append(claims[at].Skills, s)
		} else {
			placeOf[PlainName(name)], claims = len(claims), append(claims, Claim{name, []int{s}})
		}
	}
	return slices.DeleteFunc(claims, func(c Claim) bool {
		return !slices.ContainsFunc(c.Skills, func(s int) bool { return !x.AreNamesakes(s, c.Skills[0]) })
	})
}
