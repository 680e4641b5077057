package shape

import (
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// locale matches a folder named after a language code, with or without a region or script. Codes
// that are also common folder names, such as "it" and "hr", count only with a region or below a
// folder such as i18n/.
var locale = regexp.MustCompile(`(?i)(?:^|/)(?:(?:ar|bn|de|es|fa|fr|he|hi|ja|ko|nl|pt|ru|sv|th|tr|uk|vi|zh)(?:[-_](?:[a-z]{2}|han[st]))?|(?-i:[a-df-z][a-z][-_][A-Z]{2})|` +
	`(?:i18n|l10n|locales?|translations?)/[a-df-z][a-z]|docs/(?:it|id|pl|cs|da|fi|no|ro|hu|el))(?:/|$)`)

// These are shares of a body's words that are not in Latin letters. In a translation, code and names
// stay in Latin letters, and an English text may quote a little.
const (
	mostForeignInOriginal     = 0.03
	leastForeignInTranslation = 0.15
)

// markTranslations finds the entries that are translations of another. It matches entries by folder
// name, since the declared name may be translated too. A translation is either below a locale's
// folder, or is written in another script and has the same code.
func (r *reading) markTranslations() {
	sets := r.groupBy(func(i int) string { return r.entries[i].Files.Name })
	for _, set := range lists.Filter(sets, func(set []int) bool { return len(set) > 1 }) {
		isInLocale, foreign := r.inLocales(set), map[int]float64{}
		originals := map[string]int{} // the original for each owner
		for _, i := range set {
			foreign[i] = r.foreignShare(i)
			best, exists := originals[r.entries[i].Files.Owner]
			isCloser := isInLocale[i] == isInLocale[best] && foreign[i] < foreign[best]-mostForeignInOriginal
			if !exists || isInLocale[best] && !isInLocale[i] || isCloser {
				originals[r.entries[i].Files.Owner] = i
			}
		}
		for _, i := range set {
			original := originals[r.entries[i].Files.Owner]
			isInOtherScript := foreign[original] < mostForeignInOriginal && foreign[i] >= leastForeignInTranslation && r.keepsCode(i, original)
			// A live entry is not a translation of one that is set aside.
			canStandFor := r.entries[original].Files.Main.Aside == "" || r.entries[i].Files.Main.Aside != ""
			if r.parentOf(i) != r.parentOf(original) && canStandFor && (isInOtherScript || isInLocale[i]) {
				r.Shapes[i].IsTranslation, r.Shapes[i].Original = true, original
			}
		}
	}
}

// inLocales reports which of some entries lie under a locale's folder that they do not all share.
func (r *reading) inLocales(entries []int) map[int]bool {
	common := r.parentOf(entries[0]) + "/"
	for _, i := range entries {
		for common != "" && !strings.HasPrefix(r.parentOf(i)+"/", common) {
			common = common[:strings.LastIndexByte(common[:len(common)-1], '/')+1]
		}
	}
	// A folder that contains all the entries is not a locale. It is kept as context, since a name
	// such as i18n/ marks the next folder as one.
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
	const sample = 200
	body, foreign, seen := r.entries[i].Text.Body, 0, 0
	for word := 0; word < len(body); word += 1 + len(body)/sample {
		seen++
		if first, _ := utf8.DecodeRuneInString(r.words.String(body[word])); first >= utf8.RuneSelf && !unicode.Is(unicode.Latin, first) {
			foreign++
		}
	}
	return float64(foreign) / float64(max(1, seen))
}
