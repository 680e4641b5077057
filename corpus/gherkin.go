package corpus

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

// The parser joins a doc string's lines in quadratic time.
const maxDocStringLines = 5000

func parseGherkin(text string) (feature *messages.Feature, descriptions []descriptionLine, err error) {
	scanner := &lineScanner{rest: text}
	defer func() {
		// The builder goes on after a syntax error, and can trip over the half-made tree.
		if recovered := recover(); recovered != nil {
			err = &lineError{scanner.line, "Gherkin syntax: the parser gave up here"}
		}
	}()
	builder := &watchedBuilder{AstBuilder: gherkin.NewAstBuilder(func() string { return "" })}
	parser := gherkin.NewParser(builder)
	parser.StopAtFirstError(true)
	err = parser.Parse(scanner, gherkin.NewMatcher(gherkin.DialectsBuiltin()))
	if builder.refused != nil {
		return nil, nil, builder.refused
	}
	if err != nil {
		return nil, nil, syntaxError(err)
	}
	return builder.GetGherkinDocument().Feature, builder.descriptions, nil
}

var gherkinError = regexp.MustCompile(`(?m)^\((\d+):\d+\): (.*)`)

// syntaxError takes the first error out of the parser's message, the only place that has its line.
func syntaxError(err error) error {
	match := gherkinError.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	line, _ := strconv.Atoi(match[1])
	cause := strings.ReplaceAll(match[2], "#", "")
	if _, got, found := strings.Cut(match[2], ", got '"); found {
		expected, _, _ := strings.Cut(cause, ", got '")
		cause = fmt.Sprintf("unexpected %.80q (%s)", strings.TrimSpace(strings.TrimSuffix(got, "'")), expected)
	}
	return &lineError{line, "Gherkin syntax: " + cause}
}

// lineScanner replaces the parser's own, which panics on a line of 64 KiB.
type lineScanner struct {
	rest string
	line int
}

func (s *lineScanner) Scan() (*gherkin.Line, bool, error) {
	atEnd := s.rest == ""
	var text string
	text, s.rest, _ = strings.Cut(s.rest, "\n")
	s.line++
	// Text pasted from a web page or a chat often has no-break spaces, after keywords too.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	trimmed := strings.TrimLeft(text, " \t")
	return &gherkin.Line{LineText: text, LineNumber: s.line, TrimmedLineText: trimmed, AtEof: atEnd}, atEnd, nil
}

// watchedBuilder notes the lines that become descriptions, and cuts off an overlong doc string.
type watchedBuilder struct {
	gherkin.AstBuilder
	under        gherkin.TokenType // the last keyword line
	docStringAt  int               // the line of the open doc string, or 0
	descriptions []descriptionLine
	refused      error
}

func (b *watchedBuilder) Build(token *gherkin.Token) (bool, error) {
	switch line := token.Location.Line; token.Type {
	case gherkin.TokenTypeDocStringSeparator:
		if b.docStringAt != 0 {
			line = 0
		}
		b.docStringAt = line
	case gherkin.TokenTypeOther:
		if b.docStringAt == 0 {
			takesSteps := b.under == gherkin.TokenTypeScenarioLine || b.under == gherkin.TokenTypeBackgroundLine
			b.descriptions = append(b.descriptions, descriptionLine{line, strings.TrimSpace(token.Text), takesSteps})
		} else if line-b.docStringAt > maxDocStringLines {
			b.refused = &lineError{b.docStringAt, fmt.Sprintf("over the limit of %d lines in a doc string", maxDocStringLines)}
			return true, nil
		}
	case gherkin.TokenTypeComment, gherkin.TokenTypeEmpty:
	default:
		b.under = token.Type
	}
	return b.AstBuilder.Build(token)
}
