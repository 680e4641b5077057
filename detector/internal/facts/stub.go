package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// ShortWords is the body length, in words, below which an entry can be a redirect stub or a
// pointer.
const ShortWords = 150

var (
	// movedWords lists the words of which saysMoved needs at least one.
	movedWords = strings.Fields("deprecated moved renamed retired obsolete redirect superseded merged replaced consolidated")
	// saysMoved matches a statement that the skill itself has moved. It must not match a skill that
	// moves files or finds deprecated code.
	saysMoved = regexp.MustCompile(`(?im)^\W*(deprecated|moved|renamed|retired|obsolete|redirect|superseded|merged|replaced)` +
		`(\W*$|[^\w ]| (to|into|by|alias|[-–—]))|` +
		`\bthis (skill|command|agent) (has|was|is)( been| now)? (moved|renamed|merged|replaced|superseded|consolidated|deprecated|retired)`)
	// namesTarget matches the name that a stub points to. The name must have a hyphen or be in
	// backticks, and must not be a path or URL.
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
	// A URL means that it has moved out of this catalog.
	if target := namesTarget.FindStringSubmatch(text); target != nil && !strings.Contains(text, "://") {
		s.MovedTo = strings.ToLower(target[1] + target[2])
	}
}
