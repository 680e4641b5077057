package corpus

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	gherkin "github.com/cucumber/gherkin/go/v42"
	"github.com/hbollon/go-edlib"
)

// A descriptionLine is a line that Gherkin read as free text.
type descriptionLine struct {
	line       int
	text       string
	takesSteps bool // it is under a Scenario or a Background, where a step could stand
	indent     int
	// continuesTitle is true for the line directly below a title. firstStep is the step that
	// follows the description, if any.
	continuesTitle bool
	firstStep      *gherkin.Token
}

// mistypedKeywords finds description lines that were probably meant as
// keywords. Gherkin accepts them, and silently loses the steps.
func mistypedKeywords(lines []descriptionLine, dialect *gherkin.Dialect) (typos []lineError) {
	if len(lines) == 0 {
		return nil
	}
	titles := slices.Concat(dialect.ScenarioOutlineKeywords(), dialect.ScenarioKeywords(), dialect.BackgroundKeywords(), dialect.RuleKeywords())
	titlesAndExamples := slices.Concat(titles, dialect.ExamplesKeywords())
	steps := slices.DeleteFunc(slices.Clone(dialect.StepKeywords()), func(keyword string) bool { return keyword == "* " })
	isStep := func(i int) bool {
		return i < len(lines) && slices.ContainsFunc(steps, func(keyword string) bool { return strings.HasPrefix(lines[i].text, keyword) })
	}
	for i, line := range lines {
		// In the middle of a paragraph, "when" and "example:" are only words.
		startsParagraph := i == 0 || lines[i-1].line != line.line-1 || lines[i-1].text == "" ||
			len(typos) > 0 && typos[len(typos)-1].line == line.line-1
		meant := ""
		switch {
		case line.takesSteps && startsParagraph:
			if meant = mistypedTitle(line.text, titlesAndExamples, false); meant == "" {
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

// isWrappedTitle reports whether a line that looks like a mistyped step is really the continuation
// of a long title. That is so if it is in lower case, directly below the title, and is either
// indented differently from the steps or has a keyword that cannot come before the first step.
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
