// Package action extracts what a skill does from its code, and finds the skills that do the same
// things.
//
// An action is a command, flag, environment variable, module, API member or URL path, written with
// its kind, as in "cmd:helm". A skill's signature is its set of actions, without the everyday ones
// listed in platform.txt. Read extracts actions from shell, Python and JavaScript. A Table then
// finds the pairs of signatures that overlap.
package action

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// The prefixes that give the kind of an action, as in "cmd:helm".
const (
	command   = "cmd:"
	flag      = "flag:"
	variable  = "env:"
	module    = "mod:"
	attribute = "api:"
	endpoint  = "path:"
)

// A Sighting is an action, such as "cmd:vllm", and where it was first seen.
type Sighting struct {
	Action string `json:"action"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	// SetUp is true if the action occurs only in set-up code, which installs or signs in, or in
	// commands that run another skill's script.
	SetUp bool `json:"set_up,omitempty"`
	// OnlyIn lists the bundled files that use the action outside set-up code, each by its index in the
	// bundle. It is empty if the main file, such as SKILL.md, uses it outside set-up code too.
	OnlyIn []int `json:"-"`
	// Calls lists how the action is used outside set-up code: the subcommands of a command, such as
	// "pr create", or the HTTP methods of a URL path. They are not actions themselves, and serve
	// only to tell apart two skills that use the same tool for different jobs.
	Calls []string `json:"-"`
	// LastLine is the line of the action's last occurrence in the main file, or 0 if it occurs only
	// in bundled files.
	LastLine int `json:"-"`
}

// Read returns the actions in one skill's files, each once. files has the main file first. The
// result includes the everyday actions in platform.txt, which Patterns.Sift can remove.
func Read(files []corpus.Content) ([]Sighting, []corpus.Problem) {
	r := readers.Get().(*reader)
	defer r.release()
	r.setUpFiles = setUpFilesOf(files)
	r.borrowed = sync.OnceValue(func() map[string]bool { return borrowedScripts(files) })
	for i, file := range files {
		r.path = file.Path
		r.file = i
		r.isAboutStyles = sync.OnceValue(func() bool { return isAboutStyles(file.Visible) })
		sections := section{headings: file.Headings, isBundle: i > 0, isWhole: i > 0 && namesSetUp(stemOf(file))}
		// An import applies to the later code fences of the same file, but not to other files.
		clear(r.python)
		clear(r.script)
		for _, code := range file.Code {
			r.inSetUp = sections.holdsSetUp(code)
			r.readCode(code)
		}
	}
	isOwn := func(s Sighting) bool {
		if name, isCommand := strings.CutPrefix(s.Action, command); isCommand {
			return r.functions[name]
		}
		name, isVariable := strings.CutPrefix(s.Action, variable)
		return isVariable && r.variables[name] == assigned|expanded
	}
	return append([]Sighting(nil), slices.DeleteFunc(r.actions, isOwn)...), r.problems
}

// A usage records how a skill's shell code uses a variable. A variable that is only assigned and
// expanded is local to the script, so it is not an action.
type usage uint8

const (
	assigned usage = 1 << iota // NAME=value, as a statement
	expanded                   // $NAME
	exported                   // exported, passed to a program, or read from the environment
)

type reader struct {
	borrowed      func() map[string]bool // returns the base names of other skills' files that the code refers to
	path          string
	file          int // the position of the current file
	setUpFiles    []string
	inSetUp       bool
	method        string // of the HTTP request that is being read, if it is known
	isAboutStyles func() bool
	actions       []Sighting
	problems      []corpus.Problem
	seen          map[string]int  // maps an action to its index in actions
	functions     map[string]bool // functions defined in the skill's own shell code
	variables     map[string]usage
	python        bindings
	script        bindings

	// These parsers and buffers are reused from one skill to the next, to save allocations.
	shell, zsh *syntax.Parser
	tokens     []token
	key        []byte
}

var readers = sync.Pool{New: func() any {
	return &reader{
		seen: map[string]int{}, functions: map[string]bool{}, variables: map[string]usage{},
		python: bindings{}, script: bindings{},
		shell: syntax.NewParser(syntax.Variant(syntax.LangBash)), zsh: syntax.NewParser(syntax.Variant(syntax.LangZsh)),
	}
}}

func (r *reader) release() {
	clear(r.actions)
	r.actions = r.actions[:0]
	r.problems, r.isAboutStyles, r.borrowed = nil, nil, nil
	clear(r.seen)
	clear(r.functions)
	clear(r.variables)
	readers.Put(r)
}

func (r *reader) readCode(code corpus.Code) {
	switch code.Language {
	case corpus.Shell, corpus.Unlabelled:
		r.readShell(code)
	case corpus.Python:
		r.readPython(code)
	case corpus.JavaScript:
		r.readJavaScript(code)
	case corpus.Inline:
		r.readInline(code)
	case corpus.Markdown, corpus.Other:
	}
}

// add records the action whose text is the concatenation of parts. The returned pointer is valid
// until the next call of add.
func (r *reader) add(line int, parts ...string) *Sighting {
	r.key = r.key[:0]
	for _, part := range parts {
		r.key = append(r.key, part...)
	}
	at, isSeen := r.seen[string(r.key)]
	if !isSeen {
		action := string(r.key)
		at, r.seen[action] = len(r.actions), len(r.actions)
		r.actions = append(r.actions, Sighting{Action: action, Path: r.path, Line: line, SetUp: true})
	}
	s := &r.actions[at]
	if r.file == 0 {
		s.LastLine = line
	}
	switch inBundle := r.file - 1; {
	case r.inSetUp || r.isOfSetUpFile(s.Action):
	case r.file == 0:
		s.SetUp = false
	case s.SetUp || len(s.OnlyIn) > 0 && s.OnlyIn[len(s.OnlyIn)-1] != inBundle:
		s.SetUp = false
		s.OnlyIn = append(s.OnlyIn, inBundle)
	}
	return s
}

// An alphabet is a set of bytes.
type alphabet [256]bool

func newAlphabet(sets ...string) *alphabet {
	var a alphabet
	for _, c := range []byte(strings.Join(sets, "")) {
		a[c] = true
	}
	return &a
}

// span returns the length of the longest prefix of s whose bytes are all in the alphabet.
func (a *alphabet) span(s string) int {
	n := 0
	for n < len(s) && a[s[n]] {
		n++
	}
	return n
}

// occursIn reports whether s has any byte of the alphabet. Unlike strings.ContainsAny, it does not
// build a set on each call.
func (a *alphabet) occursIn(s string) bool {
	for i := range len(s) {
		if a[s[i]] {
			return true
		}
	}
	return false
}

func (a *alphabet) spells(s string) bool { return s != "" && a.span(s) == len(s) }

func (a *alphabet) starts(s string) bool { return s != "" && a[s[0]] }

const lower, upper, digit = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"

var (
	spaces        = newAlphabet(" \n")
	smallLetters  = newAlphabet(lower)
	letters       = newAlphabet(lower, upper)
	capitals      = newAlphabet(upper)
	digits        = newAlphabet(digit)
	nameBytes     = newAlphabet(lower, upper, digit, "_")
	variableBytes = newAlphabet(upper, digit, "_")
	flagBytes     = newAlphabet(lower, upper, digit, "_-.")
	pathBytes     = newAlphabet(lower, upper, digit, "_-./")
)

// Set-up is what a skill does before its real work: installing, signing in and checking prerequisites.
// All skills for one product have the same set-up, so it is no evidence that they do the same job.

var (
	setUpWords = strings.Fields(`install installs installing installation setup prerequisite prerequisites prereqs requirements preflight bootstrap
		auth authenticate authenticating authentication login signin credentials`)
	setUpPhrases = []string{
		"set up", "setting up", "sign in", "signing in", "log in", "logging in", "pre requisites", "pre flight",
		"before you begin", "before you start", "environment variables",
	}
	setUpInOtherScripts = strings.Fields("安装 安裝 前置 前提 登录 认证 インストール セットアップ 認証 설치 인증")
)

// setUpStarts holds the first three letters of each of setUpWords and setUpPhrases, packed into an
// integer.
var setUpStarts = lists.Set(lists.Map(slices.Concat(setUpWords, setUpPhrases), startOf))

func startOf(word string) uint32 {
	return uint32(word[0]) | uint32(word[1])<<8 | uint32(word[2])<<16 | 0x202020
}

// mayNameSetUp is a fast pre-check for namesSetUp. It rejects most headings without splitting them
// into words, which would take 4% of a run.
func mayNameSetUp(title string) bool {
	inWord := false
	for i, r := range title {
		isLetter := unicode.IsLetter(r)
		if isLetter && (r >= utf8.RuneSelf || !inWord && i+3 <= len(title) && slices.Contains(setUpStarts, startOf(title[i:]))) {
			return true
		}
		inWord = isLetter
	}
	return false
}

// namesSetUp reports whether a heading or a name is about set-up.
func namesSetUp(title string) bool {
	if !mayNameSetUp(title) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) })
	spaced := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(setUpWords, word) }) ||
		slices.ContainsFunc(setUpPhrases, func(phrase string) bool { return strings.Contains(spaced, " "+phrase+" ") }) ||
		slices.ContainsFunc(setUpInOtherScripts, func(word string) bool { return strings.Contains(title, word) })
}

// A section tracks the current heading in a file, to tell which code is set-up.
type section struct {
	headings []corpus.Heading // headings not yet reached
	level    int              // level of the enclosing set-up heading, or 0
	isWhole  bool             // the file's name marks all of it as set-up
	isBundle bool
}

func stemOf(file corpus.Content) string {
	return strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
}

// holdsSetUp reports whether code is under a set-up heading. It must be called for a file's code
// blocks in order.
func (s *section) holdsSetUp(code corpus.Code) bool {
	above := make([]corpus.Heading, 0, 8) // the headings since the previous code block that enclose this one
	for ; len(s.headings) > 0 && s.headings[0].Line <= code.Line; s.headings = s.headings[1:] {
		heading := s.headings[0]
		if heading.Level <= s.level {
			s.level = 0
		}
		above = append(slices.DeleteFunc(above, func(h corpus.Heading) bool { return h.Level >= heading.Level }), heading)
	}
	for _, heading := range above {
		// Ignore a level 1 heading in the main file, such as SKILL.md. It is the title, so a word
		// such as "install" in it would mark the whole skill as set-up.
		if s.level == 0 && (heading.Level > 1 || s.isBundle) && namesSetUp(heading.Text) {
			s.level = heading.Level
		}
	}
	// Under a heading of level 3 or deeper, such as "### Setup", Python or JavaScript is usually one
	// step of the work itself, so it does not count as set-up.
	isProgram := code.Language == corpus.Python || code.Language == corpus.JavaScript
	return s.isWhole || s.level > 0 && (s.level <= 2 || !isProgram)
}

// setUpFilesOf returns the names, without extensions, of the bundled files whose names suggest
// set-up, such as "install" for install.sh.
func setUpFilesOf(files []corpus.Content) []string {
	return lists.Filter(lists.Map(files[min(1, len(files)):], stemOf), namesSetUp)
}

// isOfSetUpFile reports whether an action runs or imports a bundled file whose name marks it as
// set-up, such as install.sh.
func (r *reader) isOfSetUpFile(action string) bool {
	if r.setUpFiles == nil {
		return false
	}
	_, name, _ := strings.Cut(action, ":")
	name, _, _ = strings.Cut(name, ".")
	return slices.Contains(r.setUpFiles, name)
}

// inSkillFolder matches a file below ../NAME/ or skills/NAME/. Its groups are NAME and the file's name.
var inSkillFolder = regexp.MustCompile(`(?:\.\.|skills)/([\w-]+)/(?:[\w.-]+/)*([\w-]+\.\w+)`)

// borrowedScripts returns the base names of the files that a skill's code refers to in another
// skill's folder, such as "run.py" for ../other/scripts/run.py. Running such a file, by its path or
// by its name alone, counts as using the other skill. files has the main file first.
func borrowedScripts(files []corpus.Content) map[string]bool {
	// inSkillFolder is slow, so run it only on the words that could match.
	mayHavePath := func(text string) bool { return strings.Contains(text, "../") || strings.Contains(text, "skills/") }
	names := map[string]bool{}
	for _, file := range files {
		for _, code := range file.Code {
			if !mayHavePath(code.Text) {
				continue
			}
			words := lists.Filter(strings.Fields(code.Text), mayHavePath)
			for _, match := range inSkillFolder.FindAllStringSubmatch(strings.Join(words, " "), -1) {
				if folder := match[1]; folder != path.Base(path.Dir(files[0].Path)) && folder != "scripts" {
					names[match[2]] = true
				}
			}
		}
	}
	// If the skill bundles a file of the same name, the script is its own: the skill was copied from
	// the other one, and its code still has the old path.
	for _, file := range files {
		delete(names, path.Base(file.Path))
	}
	return names
}
