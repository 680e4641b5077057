package shape

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// PlainName normalises a name for comparison. It ignores case, and treats "_", " " and "-" as the
// same.
func PlainName(name string) string { return separators.Replace(strings.ToLower(name)) }

var separators = strings.NewReplacer("_", "-", " ", "-")

// groupBy groups the positions of the entries by kind and by the normalised result of nameOf.
func (r *reading) groupBy(nameOf func(i int) string) [][]int {
	return lists.GroupBy(lists.Range(len(r.entries)), func(i int) string { return r.entries[i].Files.Kind + "/" + PlainName(nameOf(i)) })
}

// findNamesakes gives the same NameID to entries of the same kind and name, and adds each set of two
// or more to r.Namesakes. A translation is grouped under its original's name, not under the name in
// its own front matter.
func (r *reading) findNamesakes() {
	for id, namesakes := range r.groupBy(func(i int) string { return r.Shapes[r.Shapes[i].Original].Name }) {
		for _, i := range namesakes {
			r.Shapes[i].NameID = id
		}
		if len(namesakes) > 1 {
			r.Namesakes = append(r.Namesakes, namesakes)
			r.markPackaged(namesakes)
		}
	}
}

// markPackaged makes an entry that merely lacks bundled files count as identical to the complete one.
// Such an entry was packaged with no files at all, or links to files that were read elsewhere. It gets
// the Version (content hash) of a namesake that has the same main file and all of its other files.
func (r *reading) markPackaged(namesakes []int) {
	complete, incomplete := lists.Split(namesakes, func(i int) bool { return r.entries[i].HasBundle && !r.entries[i].Files.HasSkippedLink })
	byMain := lists.ByKey(complete, func(i int) uint64 { return r.entries[i].MainContent })
	for _, i := range incomplete {
		if wholes := byMain[r.entries[i].MainContent]; wholes != nil && r.entries[wholes[0]].hasFilesOf(&r.entries[i]) {
			r.Shapes[i].Version = r.entries[wholes[0]].Content
		}
	}
}

func (e *Entry) hasFilesOf(other *Entry) bool {
	return lists.All(other.Bundle, func(wanted facts.File) bool {
		return slices.ContainsFunc(e.Bundle, func(own facts.File) bool { return own.Name == wanted.Name && own.Digest == wanted.Digest })
	})
}

// A site is a location that can hold at most one mirror of the entry original. folder is a scope,
// such as a plugin or .claude, or else the mirror's parent folder. tree is the enclosing folder
// that the setting "parallel" matches, if any.
type site struct {
	original     int
	folder, tree string
}

func (r *reading) siteOf(i, original int) site {
	return site{original, cmp.Or(r.Shapes[i].Scope, r.parentOf(i)), r.entries[i].Files.Tree}
}

// parentOf returns the folder that holds an entry, given its main file.
func parentOf(main string) string { return path.Join(corpus.IDOf(main), "..") }

func (r *reading) parentOf(i int) string { return parentOf(r.entries[i].Files.Main.Path) }

// maxOriginalsTried limits how many entries of the same name are tried as the original of a mirror.
// It keeps the work linear if thousands of entries in one scope have the same name.
const maxOriginalsTried = 32

// markMirrors decides which of namesakes, a list of entries with the same name, are mirrors
// (deliberate copies), and sets their Original. A mirror must be in a different scope from its
// original, such as another plugin, unless the two are in folders that mirror each other.
func (r *reading) markMirrors(namesakes []int) {
	var originals []int
	isTaken, isPlaced := map[site]bool{}, map[int]bool{}
	for _, i := range slices.SortedStableFunc(slices.Values(namesakes), r.likeliestSourceFirst) {
		s := &r.Shapes[i]
		if s.IsTranslation {
			continue
		}
		if at := slices.IndexFunc(r.partners[i], func(partner int) bool { return isPlaced[partner] }); at >= 0 {
			s.Original = r.Shapes[r.partners[i][at]].Original
		} else {
			s.Original = r.originalFor(i, originals[:min(len(originals), maxOriginalsTried)], isTaken)
		}
		if s.Original == i {
			originals = append(originals, i)
		}
		isTaken[r.siteOf(i, s.Original)], isPlaced[i] = true, true
	}
	for _, i := range namesakes {
		if s := &r.Shapes[i]; s.IsTranslation {
			s.Original = r.Shapes[s.Original].Original
		}
	}
}

// originalFor returns the element of originals of which entry i is a mirror (a deliberate copy),
// preferring an identical one. If there is none, it returns i. It skips an original if isTaken shows
// that it, or another mirror of it, is already in the same location as i.
func (r *reading) originalFor(i int, originals []int, isTaken map[site]bool) int {
	best := i
	for _, original := range originals {
		isOfOneOwner := r.entries[i].Files.Owner == r.entries[original].Files.Owner
		if !isOfOneOwner || !r.mayBeInstalledApart(i, original) || isTaken[r.siteOf(i, original)] {
			continue
		}
		if r.Shapes[original].Version == r.Shapes[i].Version {
			return original
		}
		if best == i {
			best = original
		}
	}
	return best
}

// mayBeInstalledApart reports whether the places of two entries with one name suggest that an
// installer, and not a person, made one from the other. That is so if both are in a scope, or if their
// folders have one name. Otherwise, a renamed folder with unedited front matter is a copy. The working
// folder's name does not count: in a repository with a single skill, it is up to whoever clones it.
func (r *reading) mayBeInstalledApart(a, b int) bool {
	left, right := &r.entries[a].Files, &r.entries[b].Files
	isAtTop := func(i int) bool { return corpus.IDOf(r.entries[i].Files.Main.Path) == "." && !r.entries[i].IsCandidate }
	return r.Shapes[a].Scope != "" && r.Shapes[b].Scope != "" || PlainName(left.Name) == PlainName(right.Name) || isAtTop(a) || isAtTop(b)
}

// likeliestSourceFirst compares entries a and b, which have the same name. The one that is likelier
// to be the original, which people edit, sorts first.
func (r *reading) likeliestSourceFirst(a, b int) int {
	distance := func(i int) int {
		switch files := &r.entries[i].Files; {
		case files.Main.Aside != "":
			return 5
		case r.entries[i].IsCandidate:
			return 4
		case r.Shapes[i].IsPointer || files.Target != "":
			return 3
		case r.Shapes[i].IsImported:
			return 2
		case files.Scope != "" && files.Scope != files.Plugin: // an agent's folder, such as .claude
			return 1
		default:
			return 0
		}
	}
	return distance(a) - distance(b)
}

// MinTree is how many skill names two folders must have in common to count as mirrors of each other
// ("mirror trees").
const MinTree = 5

// maxPaired bounds the work for one name: each entry is paired with at most that many earlier
// entries of the same name.
const maxPaired = 32

// Trees describes a set of folders that mirror each other, directly or through a third folder. It
// has one element for each name that they share, which lists the entries with that name.
type Trees [][]int

// A mirroredPair holds the positions of two entries with the same name, in order of their paths.
type mirroredPair struct{ first, second int }

// findTrees finds the folders that mirror each other, which are those that have at least MinTree skill
// names in common.
func (r *reading) findTrees() {
	byFolders := r.pairsByFolders()
	folders, linked := intern.NewStrings(), join.NewPartition(2*len(byFolders))
	order := slices.SortedFunc(maps.Keys(byFolders), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	r.partners = map[int][]int{}
	hasDrifted := map[int]bool{}
	for _, pair := range lists.FlatMap(order, func(both [2]string) []mirroredPair { return r.drifted(byFolders[both]) }) {
		hasDrifted[pair.first], hasDrifted[pair.second] = true, true
	}
	for _, both := range order {
		linked.Join(int(folders.ID(both[0])), int(folders.ID(both[1])))
		r.markPartners(byFolders[both], hasDrifted)
	}
	for _, connected := range lists.GroupBy(order, func(both [2]string) int { return linked.Find(int(folders.ID(both[0]))) }) {
		pairs := lists.FlatMap(connected, func(both [2]string) []mirroredPair { return byFolders[both] })
		entries := lists.Set(lists.FlatMap(pairs, func(pair mirroredPair) []int { return []int{pair.first, pair.second} }))
		slices.SortStableFunc(entries, func(a, b int) int { return r.Shapes[a].NameID - r.Shapes[b].NameID })
		r.Trees = append(r.Trees, lists.GroupBy(entries, func(i int) int { return r.Shapes[i].NameID }))
	}
}

// EachTreePair calls visit for the pairs of entries that could be in folders that mirror each
// other. mains holds the sorted main files of entries with the same name, and first and second are
// positions in it. trees holds the entries' parent folders without their common trailing elements:
// for a/skills/ops/x and b/skills/ops/x, it is a and b.
func EachTreePair(mains []string, visit func(first, second int, trees [2]string)) {
	for second := range mains {
		for first := max(0, second-maxPaired); first < second; first++ {
			left, right := parentOf(mains[first]), parentOf(mains[second])
			if left == right {
				continue
			}
			for path.Base(left) == path.Base(right) && left != "." && right != "." {
				left, right = path.Dir(left), path.Dir(right)
			}
			visit(first, second, [2]string{min(left, right), max(left, right)})
		}
	}
}

// pairsByFolders maps each two folders that mirror each other to their pairs of entries with the
// same name.
func (r *reading) pairsByFolders() map[[2]string][]mirroredPair {
	byFolders := map[[2]string][]mirroredPair{}
	for _, namesakes := range r.Namesakes {
		mains := lists.Map(namesakes, func(entry int) string { return r.entries[entry].Files.Main.Path })
		EachTreePair(mains, func(first, second int, trees [2]string) {
			if pair := (mirroredPair{namesakes[first], namesakes[second]}); r.entries[pair.first].Files.Owner == r.entries[pair.second].Files.Owner {
				byFolders[trees] = append(byFolders[trees], pair)
			}
		})
	}
	maps.DeleteFunc(byFolders, func(_ [2]string, pairs []mirroredPair) bool { return len(pairs) < MinTree })
	return byFolders
}

// drifted returns those of pairs that differ although they are meant to be identical. pairs are the
// entries of the same name in two folders that mirror each other. If at least half of them differ, one
// folder is a port or a translation, so differences are expected and none has drifted.
func (r *reading) drifted(pairs []mirroredPair) []mirroredPair {
	differing := lists.Filter(pairs, func(pair mirroredPair) bool { return r.Shapes[pair.first].Version != r.Shapes[pair.second].Version })
	if 2*len(differing) >= len(pairs) {
		return nil
	}
	return differing
}

// markPartners records pairs, the entries of the same name in two folders that mirror each other,
// and sets IsAsInTree on an entry that needs no finding of its own. hasDrifted has the entries that
// have drifted from their partners in these folders, or in any others.
func (r *reading) markPartners(pairs []mirroredPair, hasDrifted map[int]bool) {
	for _, pair := range pairs {
		r.partners[pair.first] = append(r.partners[pair.first], pair.second)
		r.partners[pair.second] = append(r.partners[pair.second], pair.first)
		if hasDrifted[pair.first] && hasDrifted[pair.second] && r.Shapes[pair.first].Version != r.Shapes[pair.second].Version {
			continue
		}
		// The finding about the two folders covers this pair. Mark a translation, else the entry that
		// has not drifted, else the one that is less likely to be the original.
		first, second := &r.Shapes[pair.first], &r.Shapes[pair.second]
		if cmp.Or(lists.TrueFirst(second.IsTranslation, first.IsTranslation), lists.TrueFirst(hasDrifted[pair.first], hasDrifted[pair.second]),
			r.likeliestSourceFirst(pair.first, pair.second)) > 0 {
			first.IsAsInTree = true
		} else {
			second.IsAsInTree = true
		}
	}
}

// locale matches a folder named after a language code, with or without a region or script. Codes
// that are also common folder names, such as "it" and "hr", count only with a region or below a
// folder such as i18n/.
var locale = regexp.MustCompile(`(?i)(?:^|/)(?:(?:ar|bn|de|es|fa|fr|he|hi|ja|ko|nl|pt|ru|sv|th|tr|uk|vi|zh)(?:[-_](?:[a-z]{2}|han[st]))?|(?-i:[a-df-z][a-z][-_][A-Z]{2})|` +
	`(?:i18n|l10n|locales?|translations?)/[a-df-z][a-z]|docs/(?:it|id|pl|cs|da|fi|no|ro|hu|el))(?:/|$)`)

// These are limits on the fraction of a body's words that are not in Latin letters. An original may
// have a few, because English text may quote other languages. A translation need not have many,
// because its code and names stay in Latin letters.
const (
	mostForeignInOriginal     = 0.03
	leastForeignInTranslation = 0.15
)

// markTranslations finds the entries that are translations of another. It matches entries by folder
// name, since the declared name may be translated too. A translation is either below a folder such
// as ja/ or zh-CN/, or is written in a non-Latin alphabet and has the same code as its original.
func (r *reading) markTranslations() {
	for _, set := range r.groupBy(func(i int) string { return r.entries[i].Files.Name }) {
		if len(set) == 1 {
			continue
		}
		isInLocale := r.inLocales(set)
		for _, owned := range lists.GroupBy(set, func(i int) string { return r.entries[i].Files.Owner }) {
			r.markTranslationsAmong(owned, isInLocale)
		}
	}
}

// markTranslationsAmong chooses one of entries as the original, and marks those that are
// translations of it. All of entries must have the same folder name and the same Files.Owner.
func (r *reading) markTranslationsAmong(entries []int, isInLocale map[int]bool) {
	foreign, original := map[int]float64{}, entries[0]
	for _, i := range entries {
		foreign[i] = r.foreignShare(i)
		isCloser := isInLocale[i] == isInLocale[original] && foreign[i] < foreign[original]-mostForeignInOriginal
		if isInLocale[original] && !isInLocale[i] || isCloser {
			original = i
		}
	}
	for _, i := range entries {
		isInOtherScript := foreign[original] < mostForeignInOriginal && foreign[i] >= leastForeignInTranslation && r.keepsCode(i, original)
		// A real entry is never a translation of one that is set aside, such as test data.
		canStandFor := r.entries[original].Files.Main.Aside == "" || r.entries[i].Files.Main.Aside != ""
		if r.parentOf(i) != r.parentOf(original) && canStandFor && (isInOtherScript || isInLocale[i]) {
			r.Shapes[i].IsTranslation, r.Shapes[i].Original = true, original
		}
	}
}

// inLocales reports, for each of entries, whether it is below a folder named after a language, such
// as ja/. A folder that contains all of entries does not count.
func (r *reading) inLocales(entries []int) map[int]bool {
	common := r.parentOf(entries[0]) + "/"
	for _, i := range entries {
		for common != "" && !strings.HasPrefix(r.parentOf(i)+"/", common) {
			common = common[:strings.LastIndexByte(common[:len(common)-1], '/')+1]
		}
	}
	// The innermost folder that contains all the entries cannot mark a translation itself. But keep
	// its name for the match, since i18n/, for example, shows that the next folder is a language.
	above := path.Base(common) + "/"
	if locale.MatchString(above) {
		above = ""
	}
	isInLocale := map[int]bool{}
	for _, i := range entries {
		isInLocale[i] = locale.MatchString(above + strings.TrimPrefix(r.parentOf(i)+"/", common))
	}
	return isInLocale
}

// keepsCode reports whether entry i has mostly the same actions as original. Code is not
// translated, so an entry with different code was written separately.
func (r *reading) keepsCode(i, original int) bool {
	own, theirs := lists.Set(r.entries[i].Actions), lists.Set(r.entries[original].Actions)
	return len(own) < action.Floor || 2*join.Shared(own, theirs, 0) >= len(own)
}

// foreignShare estimates the share of a body's words that are not in Latin letters.
func (r *reading) foreignShare(i int) float64 {
	const sampleSize = 200
	sample := r.words.Strings(lists.Sample(r.entries[i].Text.Body, sampleSize))
	foreign := lists.Count(sample, func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return first >= utf8.RuneSelf && !unicode.Is(unicode.Latin, first)
	})
	return float64(foreign) / float64(max(1, len(sample)))
}
