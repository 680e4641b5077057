package intern

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Normal spells alike what looks alike: NFKC, without zero-width characters and soft hyphens.
// A superscript stays as it is, since 10² is not 102.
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

// IsSuperscript knows the raised digits.
func IsSuperscript(r rune) bool {
	return r == '¹' || r == '²' || r == '³' || r == '⁰' || '⁴' <= r && r <= '⁹'
}
