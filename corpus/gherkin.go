package corpus

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
	"github.com/hbollon/go-edlib"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// maxDocStringLines limits doc strings, because the parser takes quadratic time to join their
// lines.
const maxDocStringLines = 5000

// parseGherkin parses the text of a feature file. Its keywords are read in the given language, such
// as "en", unless a "# language:" line at the top names another. descriptions are the lines that
// Gherkin read as free text.
func parseGherkin(text, language string) (feature *messages.Feature, descriptions []descriptionLine, err error) {
	builder := &watchedBuilder{AstBuilder: gherkin.NewAstBuilder(func() string { return "" })}
	scanner := &lineScanner{rest: text, docStringAt: &builder.docStringAt}
	defer func() {
		// After a syntax error the AST builder keeps running, and can panic on the incomplete tree.
		if recovered := recover(); recovered != nil {
			err = &lineError{scanner.line, "Gherkin syntax: the parser gave up here"}
		}
	}()
	parser := gherkin.NewParser(builder)
	parser.StopAtFirstError(true)
	err = parser.Parse(scanner, gherkin.NewLanguageMatcher(dialects{}, language))
	if builder.refused != nil {
		return nil, nil, builder.refused
	}
	if err != nil {
		return nil, nil, syntaxError(err)
	}
	return builder.GetGherkinDocument().Feature, builder.descriptions, nil
}

// dialects looks up Gherkin languages. Like the .NET runner Reqnroll, it also accepts a name with a
// region, such as de-DE.
type dialects struct{}

func (dialects) GetDialect(name string) *gherkin.Dialect {
	language, _, _ := strings.Cut(name, "-")
	return cmp.Or(gherkin.DialectsBuiltin().GetDialect(name), gherkin.DialectsBuiltin().GetDialect(language))
}

// IsLanguage reports whether Gherkin has a language of that name, such as de or de-DE.
func IsLanguage(name string) bool { return dialects{}.GetDialect(name) != nil }

// languageThatFits returns the Gherkin language, such as "de", in which parsing text finds the most
// steps. It returns "" if no language finds any.
func languageThatFits(text string) (best string) {
	// The parser has no function that lists its languages, so read its map's keys by reflection.
	languages := lists.Set(lists.Map(reflect.ValueOf(gherkin.DialectsBuiltin()).MapKeys(), reflect.Value.String))
	most := 0
	for _, language := range languages {
		hasKeyword := func(keyword string) bool { return strings.Contains(text, keyword+":") }
		if !slices.ContainsFunc(dialects{}.GetDialect(language).FeatureKeywords(), hasKeyword) {
			continue
		}
		feature, _, err := parseGherkin(text, language)
		if err != nil || feature == nil {
			continue
		}
		if steps := lists.Sum(scenariosOf(feature, ""), func(s Scenario) int { return len(s.Steps) }); steps > most {
			best, most = language, steps
		}
	}
	return best
}

var gherkinError = regexp.MustCompile(`(?m)^\((\d+):\d+\): (.*)`)

// syntaxError converts the parser's error to a lineError. The line number is available only in the
// message text.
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

// ValueOpeners are the characters that start a quoted value or placeholder in a step. ValueClosers
// has the matching closing characters, in the same order.
const (
	ValueOpeners = "\"'`<“„‘«「＂"
	ValueClosers = "\"'`>”“’»」＂"
)

// lineScanner splits a feature file into lines for the Gherkin parser. It replaces the parser's own
// scanner, which panics on a line of 64 KiB.
type lineScanner struct {
	rest        string
	line        int
	docStringAt *int // points to the builder's field of the same name
}

func (s *lineScanner) Scan() (*gherkin.Line, bool, error) {
	atEnd := s.rest == ""
	var text string
	text, s.rest, _ = strings.Cut(s.rest, "\n")
	s.line++
	// Text pasted from a web page or a chat often has no-break spaces, even after keywords. Replace
	// them with spaces, except inside values, where they may be deliberate.
	if strings.Contains(text, "\u00a0") {
		plain := strings.TrimLeft(text, " \t\u00a0")
		if *s.docStringAt == 0 || strings.HasPrefix(plain, `"""`) || strings.HasPrefix(plain, "```") {
			value := strings.IndexAny(text+"|", "|"+ValueOpeners)
			text = strings.ReplaceAll(text[:value], "\u00a0", " ") + text[value:]
		}
	}
	trimmed := strings.TrimLeft(text, " \t")
	return &gherkin.Line{LineText: text, LineNumber: s.line, TrimmedLineText: trimmed, AtEof: atEnd}, atEnd, nil
}

// watchedBuilder wraps Gherkin's AST builder. It records the lines that were read as free-text
// descriptions, which may be mistyped keywords, and stops at a doc string that is too long.
type watchedBuilder struct {
	gherkin.AstBuilder
	under        gherkin.TokenType // the type of the last keyword line, such as Scenario or a step
	underAt      int
	docStringAt  int // the line of the open doc string, or 0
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
			b.descriptions = append(b.descriptions, descriptionLine{
				line: line, text: strings.TrimSpace(token.Text), takesSteps: takesSteps,
				indent:         len(token.Text) - len(strings.TrimLeft(token.Text, " \t")),
				continuesTitle: takesSteps && line == b.underAt+1,
			})
		} else if line-b.docStringAt > maxDocStringLines {
			b.refused = &lineError{b.docStringAt, fmt.Sprintf("over the limit of %d lines in a doc string", maxDocStringLines)}
			return true, nil
		}
	case gherkin.TokenTypeComment, gherkin.TokenTypeEmpty:
	default:
		for i := len(b.descriptions) - 1; i >= 0 && b.descriptions[i].line > b.underAt && token.Type == gherkin.TokenTypeStepLine; i-- {
			b.descriptions[i].firstStep = token
		}
		b.under, b.underAt = token.Type, line
	}
	return b.AstBuilder.Build(token)
}

// A descriptionLine is a line that Gherkin read as free text.
type descriptionLine struct {
	line       int
	text       string
	takesSteps bool // it is under a Scenario or a Background, where a step could stand
	indent     int
	// continuesTitle is true for the line directly below the title of a Scenario or a Background.
	// firstStep is the step that follows the description, if any.
	continuesTitle bool
	firstStep      *gherkin.Token
}

// mistypedKeywords returns a warning for each of lines that probably starts with a misspelt
// keyword, such as "Gvien" or "Senario:". Gherkin accepts such a line as free text, so the step or
// scenario is silently lost.
func mistypedKeywords(lines []descriptionLine, dialect *gherkin.Dialect) (typos []lineError) {
	if len(lines) == 0 {
		return nil
	}
	titles := slices.Concat(dialect.ScenarioOutlineKeywords(), dialect.ScenarioKeywords(), dialect.BackgroundKeywords(), dialect.RuleKeywords())
	titlesAndExamples := slices.Concat(titles, dialect.ExamplesKeywords())
	steps := lists.Filter(dialect.StepKeywords(), func(keyword string) bool { return keyword != "* " })
	isStep := func(i int) bool {
		return i < len(lines) && slices.ContainsFunc(steps, func(keyword string) bool { return strings.HasPrefix(lines[i].text, keyword) })
	}
	for i, line := range lines {
		// In the middle of a paragraph, a line that starts with "when" or "example:" is probably
		// ordinary prose and not a mistyped keyword.
		startsParagraph := i == 0 || lines[i-1].line != line.line-1 || lines[i-1].text == "" ||
			len(typos) > 0 && typos[len(typos)-1].line == line.line-1
		meant := ""
		switch {
		case line.takesSteps && startsParagraph:
			meant = mistypedTitle(line.text, titlesAndExamples, false)
			if meant == "" {
				meant = mistypedStep(line.text, steps)
			}
		case line.takesSteps:
			meant = mistypedStep(line.text, dialect.Keywords["given"][1:])
		default:
			if stepFollows := isStep(i + 1); startsParagraph || stepFollows {
				meant = mistypedTitle(line.text, titles, stepFollows)
			}
		}
		if meant != "" && !isWrappedTitle(line, meant, dialect) {
			typos = append(typos, lineError{line.line, fmt.Sprintf("%.40q was read as description; did you mean %q?", line.text, meant)})
		}
	}
	return typos
}

// isWrappedTitle reports whether line, which looks like a step with a mistyped keyword, is really
// the continuation of a long title. That is so if it starts with keyword in lower case, is directly
// below the title, and either is indented differently from the steps or would be out of order as a
// step, such as "when ..." above a Given.
func isWrappedTitle(line descriptionLine, keyword string, dialect *gherkin.Dialect) bool {
	if !line.continuesTitle || line.firstStep == nil || !strings.HasPrefix(line.text, strings.ToLower(keyword)+" ") {
		return false
	}
	own, first := stepTypes[dialect.StepKeywordType(keyword+" ")], stepTypes[line.firstStep.KeywordType]
	return line.indent != line.firstStep.Location.Column-1 || own == Any || own > Given && first != Any && own >= first
}

// mistypedTitle returns the keyword that text was probably meant to start with, or "". It
// recognises "Scenario :", "scenario:" and "Senario:". If a step follows, it also recognises
// "Scenario" without a colon.
func mistypedTitle(text string, keywords []string, stepFollows bool) string {
	head, _, hasColon := strings.Cut(strings.Replace(text, "：", ":", 1), ":")
	head = strings.Join(strings.Fields(head), " ")
	for _, keyword := range keywords {
		if hasColon && resembles(head, keyword) || stepFollows && strings.HasPrefix(strings.ToLower(text), strings.ToLower(keyword)) {
			return keyword + ":"
		}
	}
	return ""
}

// mistypedStep returns the step keyword that text was probably meant to start with, or "". It
// recognises "given", "Given:" and "Gvien".
func mistypedStep(text string, keywords []string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ':' })
	for _, keyword := range keywords {
		keyword = strings.TrimSpace(keyword)
		if n := strings.Count(keyword, " ") + 1; len(words) > n && resembles(strings.Join(words[:n], " "), keyword) {
			return keyword
		}
	}
	return ""
}

// resembles reports whether typed is keyword, ignoring case and allowing one typing error. In a
// short keyword only swapped letters count, since other errors make ordinary words, such as "They"
// for "Then".
func resembles(typed, keyword string) bool {
	typed, keyword = strings.ToLower(typed), strings.ToLower(keyword)
	if len(typed) > len(keyword)+4 || typed == keyword+"s" {
		return false
	}
	slips := edlib.OSADamerauLevenshteinDistance(typed, keyword)
	return slips == 0 || slips == 1 && (len(keyword) >= 5 || len(keyword) == 4 && edlib.LevenshteinDistance(typed, keyword) == 2)
}
