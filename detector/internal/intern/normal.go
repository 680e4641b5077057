package intern

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Normal spells alike what looks alike: NFKC, without zero-width characters and soft hyphens.
func Normal(text string) string {
	return norm.NFKC.String(strings.Map(func(r rune) rune {
		if r >= '\u00ad' && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text))
}
