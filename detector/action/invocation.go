package action

import (
	"slices"
	"strings"
)

// This file records how a command is called: its subcommands, fixed flag values and HTTP method.
// These tell apart two skills that use the same client. File names and free values are ignored, so
// that a paraphrase of a skill makes the same calls.

var subcommandBytes = newAlphabet(lower, upper, digit, "-_:+")

const (
	// openVerbs are too general as a first subcommand, so the resource after them is kept too, as
	// in "get pods".
	openVerbs = "get list create delete describe show update add call api request query search"
	// closingVerbs are verbs that end a chain of subcommands. The next word is the name of the
	// thing acted on, so it is not part of the action.
	closingVerbs = openVerbs + " install uninstall upgrade deploy run exec start stop restart remove rm set init build push pull send " +
		"read write open view edit apply clone copy cp move mv convert export import upload download backup restore rollback status logs test new"
	// choiceNouns are the endings of flag names whose value selects one of a few jobs.
	choiceNouns = "type kind mode action operation op task command method job phase"
	// valueNouns are the endings of placeholder names such as BUCKET_NAME.
	valueNouns = "id ids name key token secret path file dir url uri arn value here"
)

// addInvocation records what a command is told to do.
func (r *reader) addInvocation(name string, arguments []shellWord) {
	if r.inSetUp || builtin.Match(command+name) {
		return
	}
	parts := subcommandsOf(arguments)
	for i := range arguments {
		if choice := choiceAt(arguments[i:]); choice != "" {
			parts = append(parts, choice)
		}
	}
	if first := slices.IndexFunc(parts, isChoice); first >= 0 {
		slices.Sort(parts[first:])
	}
	r.addCall(&r.actions[r.seen[command+name]], strings.Join(parts, " "))
}

// maxCalls bounds the list of one action.
const maxCalls = 256

func (r *reader) addCall(s *Sighting, call string) {
	if call != "" && !r.inSetUp && len(s.Calls) < maxCalls && !slices.Contains(s.Calls, call) {
		s.Calls = append(s.Calls, call)
	}
}

// subcommandsOf returns a command's subcommands: the unquoted words up to a closing verb, an option
// or a value. Leading options and their values are skipped.
func subcommandsOf(arguments []shellWord) (words []string) {
	for len(arguments) > 1 && strings.HasPrefix(arguments[0].text, "-") {
		if !strings.Contains(arguments[0].text, "=") && !strings.HasPrefix(arguments[1].text, "-") {
			arguments = arguments[1:]
		}
		arguments = arguments[1:]
	}
	for _, word := range arguments {
		text := word.text
		isBare := subcommandBytes.spells(text) && !word.isQuoted && !strings.Contains(text, placeholder)
		if !isBare || text[0] == '-' || digits.starts(text) || !smallLetters.occursIn(text) {
			break
		}
		words = append(words, text)
		verb, _, isCompound := strings.Cut(strings.ReplaceAll(text, "_", "-"), "-")
		isOpen := len(words) == 1 && !isCompound && isOneOf(verb, openVerbs)
		if text[0] == '+' || !isOpen && isOneOf(verb, closingVerbs) || len(words) == 2 && isOneOf(words[0], openVerbs) {
			break
		}
	}
	return words
}

// isChoice reports whether a word of a call is a flag with its fixed word, such as "--task-type=testing".
func isChoice(word string) bool { return strings.HasPrefix(word, "--") }

// choiceAt returns "--flag=value" if arguments starts with a flag whose value is one of a few fixed
// words, and otherwise "". The value counts as fixed if the flag has a name such as --mode, or if
// the value is written like a constant and is not a placeholder.
func choiceAt(arguments []shellWord) string {
	name, value, hasValue := strings.Cut(arguments[0].text, "=")
	if !hasValue && len(arguments) > 1 {
		value = arguments[1].text
	}
	if !strings.HasPrefix(name, "--") || !subcommandBytes.spells(value) || !letters.starts(value) || strings.Contains(value, placeholder) {
		return ""
	}
	lastOf := func(text string) string { return strings.ToLower(text[strings.LastIndexAny(text, "-_")+1:]) }
	const shortestConstant = 6 // Tickers, countries and project keys are shorter, and are free values.
	isCapitals := !smallLetters.occursIn(value)
	isPlaceholder := isCapitals && (lastOf(value) == lastOf(name) || isOneOf(lastOf(value), valueNouns) ||
		strings.HasPrefix(value, "YOUR") || strings.HasPrefix(value, "MY_"))
	isConstant := isCapitals && len(value) >= shortestConstant && !digits.occursIn(value) && !isOneOf(lastOf(name), valueNouns)
	if isPlaceholder || !isConstant && !isOneOf(lastOf(name), choiceNouns) {
		return ""
	}
	return name + "=" + strings.ToLower(value)
}

// methodOf returns the HTTP method of a command line, or "" if it does not say.
func methodOf(words []shellWord) (method string) {
	for i, word := range words {
		named := strings.TrimPrefix(word.text, "-X")
		if i > 0 && isOneOf(words[i-1].text, "-X --request --method") {
			named = strings.ToUpper(named)
		}
		switch {
		case isHTTPMethod(named):
			return named
		case word.text == "curl":
			method = "GET"
		case method != "" && (isOneOf(word.text, "-d -F --form --json") || strings.HasPrefix(word.text, "--data")):
			method = "POST"
		}
	}
	return method
}
