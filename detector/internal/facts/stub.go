package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// ShortWords is the length under which a body that says that it has moved has no room for anything else.
const ShortWords = 150

var (
	// movedWords has every word that saysMoved can match by.
	movedWords = strings.Fields("deprecated moved renamed retired obsolete redirect superseded merged replaced consolidated")
	// saysMoved wants the skill itself as the subject: many a short skill moves files or finds what is deprecated.
	saysMoved = regexp.MustCompile(`(?im)^\W*(deprecated|moved|renamed|retired|obsolete|redirect|superseded|merged|replaced)` +
		`(\W*$|[^\w ]| (to|into|by|alias|[-–—]))|` +
		`\bthis (skill|command|agent) (has|was|is)( been| now)? (moved|renamed|merged|replaced|superseded|consolidated|deprecated|retired)`)
	// namesTarget takes a name with a hyphen, or in backticks, that is no path or address.
	namesTarget = regexp.MustCompile(`(?i)\b(?:(?:moved|renamed|merged|consolidated) (?:in)?to|(?:replaced|superseded) by|use|see|open) (?:the )?\**` +
		"(?:`/?([a-z0-9][\\w-]*)`|/?([a-z0-9]+(?:-[a-z0-9]+)+)(?:$|[\\s,*)]|\\.(?:\\s|$)))")
)

func (s *Facts) readRedirect(source corpus.Source) {
	if len(s.Text.Body) >= ShortWords {
		return
	}
	text := source.Description + "\n" + source.Body.Text
	// The patterns are slow, and few texts have one of their words.
	lower := strings.ToLower(text)
	s.HasMoved = slices.ContainsFunc(movedWords, func(word string) bool { return strings.Contains(lower, word) }) && saysMoved.MatchString(text)
	if !s.HasMoved {
		return
	}
	// With an address, it has moved out of this catalog.
	if target := namesTarget.FindStringSubmatch(text); target != nil && !strings.Contains(text, "://") {
		s.MovedTo = strings.ToLower(target[1] + target[2])
	}
}
