package intern

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Normal returns text in a canonical form, so that text which looks the same compares equal. It
// applies Unicode NFKC and removes invisible characters such as soft hyphens. Superscript digits
// are kept, because 10² is not 102.
func Normal(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	text = strings.Map(func(r rune) rune {
		if r >= '\u00ad' && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
	var normal strings.Builder
	for {
		at := strings.IndexFunc(text, IsSuperscript)
		if at < 0 {
			return normal.String() + norm.NFKC.String(text)
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		normal.WriteString(norm.NFKC.String(text[:at]) + text[at:at+size])
		text = text[at+size:]
	}
}

// IsSuperscript reports whether r is a superscript digit.
func IsSuperscript(r rune) bool {
	return r == '¹' || r == '²' || r == '³' || r == '⁰' || '⁴' <= r && r <= '⁹'
}
