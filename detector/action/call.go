package action

import (
	"path"
	"slices"
	"strings"
)

type shellWord struct {
	text     string
	line     int
	isQuoted bool
}

// A wrapper describes a command that runs another command, as sudo and xargs do.
type wrapper struct {
	verbs      string // subcommands, one of which must follow the wrapper's name, as in "uv run"
	valueFlags string // its options that take the next word as their value
	// switches is set only for container tools such as docker. It lists the options that take no
	// value; all others are assumed to take one. The first word after the options names the image
	// or container, and the wrapped command follows it.
	switches    string
	onlyScripts bool // it runs a script file or, after -m, a module, but not another command
	isShell     bool // it also runs a command given after -c
}

var shell = wrapper{onlyScripts: true, isShell: true}

var container = wrapper{
	verbs: "run exec", switches: "-d -i -t -it -ti -itd -dit -P --rm --detach --interactive --tty --privileged --init --read-only",
}

var wrappers = map[string]wrapper{
	"docker": container, "podman": container,
	"sudo":    {valueFlags: "-u -g -h -p -C -D --user --group"},
	"doas":    {valueFlags: "-u"},
	"env":     {valueFlags: "-u -C --unset --chdir"},
	"time":    {valueFlags: "-f -o"},
	"timeout": {valueFlags: "-s -k --signal --kill-after"},
	"nice":    {valueFlags: "-n"},
	"watch":   {valueFlags: "-n"},
	"xargs":   {valueFlags: "-I -n -P -d -L -a"},
	"repeat":  {},
	"noglob":  {}, "nocorrect": {},
	"nohup": {}, "exec": {}, "command": {}, "setsid": {}, "stdbuf": {}, "bunx": {},
	"npx":    {valueFlags: "-p --package"},
	"uvx":    {valueFlags: "--from --with --python -p"},
	"uv":     {verbs: "run", valueFlags: "--with --python -p --extra --group --project --directory --package --env-file"},
	"conda":  {verbs: "run", valueFlags: "-n -p --name --prefix"},
	"poetry": {verbs: "run"},
	"pipx":   {verbs: "run", valueFlags: "--spec"},
	"pnpm":   {verbs: "exec"},
	"bundle": {verbs: "exec"},
	"python": {onlyScripts: true}, "python3": {onlyScripts: true}, "node": {onlyScripts: true},
	"bash": shell, "sh": shell, "zsh": shell,
}

var commandBytes = newAlphabet(lower, upper, digit, "_-.+")

// readCall records the actions of one simple shell command, given as words. If the command runs
// another, as in "sudo helm install", it records both.
func (r *reader) readCall(words []shellWord) {
	if len(words) > 0 && (words[0].text == "echo" || words[0].text == "printf") {
		return // The arguments are text to print, so they are not actions.
	}
	if len(words) > 0 && words[0].text == "read" {
		for _, word := range words[1:] {
			r.variables[word.text] |= assigned
		}
	}
	for rest := words; len(rest) > 0; {
		name, ok := commandName(rest[0].text)
		if !ok {
			break
		}
		if !r.inSetUp && path.Ext(name) != "" && r.borrowed()[path.Base(rest[0].text)] {
			// The script belongs to another skill. Treat it like set-up code (installing, signing
			// in), whose actions are not evidence that two skills do the same job.
			r.inSetUp = true
			defer func() { r.inSetUp = false }()
		}
		r.add(rest[0].line, command, name)
		w, wraps := wrappers[name]
		if !wraps {
			r.addInvocation(name, rest[1:])
			break
		}
		rest = r.wrapped(w, rest[1:])
	}
	r.readArguments(words)
}

// wrapped returns the words of the command that the wrapper w runs, given w's arguments, or nil if
// there is none. It records a module after -m, or shell code after -c, itself and returns nil.
func (r *reader) wrapped(w wrapper, arguments []shellWord) []shellWord {
	if w.verbs != "" {
		if len(arguments) == 0 || !isOneOf(arguments[0].text, w.verbs) {
			return nil
		}
		arguments = arguments[1:]
	}
	for i := 0; i < len(arguments); i++ {
		word := arguments[i].text
		_, isAssignment := assignedName(word)
		switch {
		case w.onlyScripts && word == "-m" && i+1 < len(arguments):
			target := arguments[i+1]
			if name := target.text[:nameBytes.span(target.text)]; letters.starts(name) {
				r.add(target.line, module, name)
			}
			return nil
		case w.isShell && (word == "-c" || word == "-lc") && i+1 < len(arguments):
			// Ignore quoted text that is not valid shell.
			_ = r.parseShell(r.shell, arguments[i+1].text, arguments[i+1].line)
			return nil
		case w.onlyScripts && (word == "-c" || word == "-e" || word == "-"):
			return nil
		case strings.HasPrefix(word, "-"):
			if isOneOf(word, w.valueFlags) || w.switches != "" && !isOneOf(word, w.switches) && !strings.Contains(word, "=") {
				i++
			}
		case w.switches != "":
			return arguments[i+1:]
		case isAssignment, digits.spells(strings.TrimRight(word, "smh")):
		case w.onlyScripts && path.Ext(word) == "":
			return nil
		default:
			return arguments[i:]
		}
	}
	return nil
}

func isOneOf(word, list string) bool {
	return strings.Contains(list, word) && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}

// commandName returns the program that word names, without its folder or version. It returns false
// if word does not look like a program, as with "Done.", "error:" or "42" in pasted output.
func commandName(word string) (string, bool) {
	slash := strings.LastIndexByte(word, '/')
	name := word[slash+1:]
	if at := strings.IndexByte(name, '@'); at > 0 && (digits.starts(name[at+1:]) || name[at+1:] == "latest") {
		name = name[:at]
	}
	isSentence := slash < 0 && capitals.starts(name) && !strings.ContainsAny(name, ".-") && name != "Rscript"
	isName := commandBytes.spells(name) && nameBytes.starts(name) && smallLetters.occursIn(name) && !strings.HasSuffix(name, ".")
	return name, isName && !isSentence && !strings.Contains(name, placeholder) && !strings.Contains(word, "://") && word[0] != '-'
}

func (r *reader) readArguments(words []shellWord) {
	r.method = methodOf(words)
	defer func() { r.method = "" }()
	for i, word := range words {
		r.addFlag(word.text, word.line)
		r.addAssigned(word.text, exported, word.line)
		if _, value, ok := strings.Cut(word.text, "="); ok && strings.HasPrefix(word.text, "--env=") {
			r.addAssigned(value, exported, word.line)
		}
		if !spaces.occursIn(word.text) {
			r.addEndpoint(word.text, word.line)
		}
		// "docker run -e HF_TOKEN" passes a variable on by name.
		if i > 0 && (words[i-1].text == "-e" || words[i-1].text == "--env") && strings.Contains(word.text, "_") {
			r.addVariable(word.text, exported, word.line)
		}
	}
}

// The functions below record how a command is called: its subcommands, fixed flag values and HTTP
// method. These tell apart two skills that use the same tool, as "gh pr create" differs from "gh
// issue list". File names and other values that the user chooses are ignored, so that a reworded
// copy of a skill still has the same calls.

var subcommandBytes = newAlphabet(lower, upper, digit, "-_:+")

const (
	// openVerbs are verbs that say too little on their own. If one is the first subcommand, the
	// word after it is recorded too, as in "get pods".
	openVerbs = "get list create delete describe show update add call api request query search"
	// closingVerbs are verbs that end a chain of subcommands. The next word is the name of the
	// thing acted on, so it is not part of the action.
	closingVerbs = openVerbs + " install uninstall upgrade deploy run exec start stop restart remove rm set init build push pull send " +
		"read write open view edit apply clone copy cp move mv convert export import upload download backup restore rollback status logs test new"
	// choiceNouns are the last words of flags, such as --task-type, whose value selects what the
	// command does.
	choiceNouns = "type kind mode action operation op task command method job phase"
	// valueNouns are the endings of placeholder names such as BUCKET_NAME.
	valueNouns = "id ids name key token secret path file dir url uri arn value here"
)

// addInvocation records the subcommands and fixed flag values with which the command name is called,
// such as "pr create".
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

// maxCalls limits how many distinct subcommands or HTTP methods are recorded for one action.
const maxCalls = 256

func (r *reader) addCall(s *Sighting, call string) {
	if call != "" && !r.inSetUp && len(s.Calls) < maxCalls && !slices.Contains(s.Calls, call) {
		s.Calls = append(s.Calls, call)
	}
}

// subcommandsOf returns the subcommands in a command's arguments, such as "pr create". It skips
// leading options and their values, and then takes unquoted words. It stops before an option or a
// value, or after one of closingVerbs, such as "install".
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

// isChoice reports whether word, an element of a string in Sighting.Calls, is a flag with a fixed
// value, such as "--task-type=testing", and not a subcommand.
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
	const shortestConstant = 6 // Shorter upper-case values, such as stock tickers and country codes, are user data.
	isCapitals := !smallLetters.occursIn(value)
	isPlaceholder := isCapitals && (lastOf(value) == lastOf(name) || isOneOf(lastOf(value), valueNouns) ||
		strings.HasPrefix(value, "YOUR") || strings.HasPrefix(value, "MY_"))
	isConstant := isCapitals && len(value) >= shortestConstant && !digits.occursIn(value) && !isOneOf(lastOf(name), valueNouns)
	if isPlaceholder || !isConstant && !isOneOf(lastOf(name), choiceNouns) {
		return ""
	}
	return name + "=" + strings.ToLower(value)
}

// methodOf returns the HTTP method of the command line in words, or "" if it is unknown. If curl is
// not given a method, it is GET, or POST when an option such as -d sends data.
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
