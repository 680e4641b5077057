package action

import (
	"path"
	"strings"
)

type shellWord struct {
	text     string
	line     int
	isQuoted bool
}

// A wrapper is a command that runs another.
type wrapper struct {
	verbs       string // one of these must come next, as in "uv run"
	valueFlags  string // its options that take the next word as their value
	switches    string // if set, the only options without a value; a container name then precedes the command
	onlyScripts bool   // what it runs is a file, or a module after -m
	isShell     bool   // it also runs a command given after -c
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

// readCall reads one simple command, and each that it wraps.
func (r *reader) readCall(words []shellWord) {
	if len(words) > 0 && (words[0].text == "echo" || words[0].text == "printf") {
		return // What follows is output.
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
		if !r.inSetUp && r.borrowed[path.Base(rest[0].text)] {
			// The script belongs to another skill, so like set-up code it does not count as this
			// skill's own work.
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

// wrapped returns the command that a wrapper's arguments hold, if any.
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

// commandName returns the program that word names, and false if it is not a program's name. Output
// pasted into a script, such as "Done.", "error:" or "42", is not.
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
