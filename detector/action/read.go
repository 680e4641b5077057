// Package action extracts what a skill does from its code, and finds the skills that do the same
// things.
//
// An action is a command, flag, environment variable, module, API member or URL path, written with
// its kind, as in "cmd:helm". A skill's signature is its set of actions, without the everyday ones
// listed in platform.txt. Read extracts actions from shell, Python and JavaScript. A Table then
// finds the pairs of signatures that overlap.
package action

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/overlap-lint/overlap/corpus"
)

// The kinds of action, as they are written before its name.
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
	// SetUp is true if the skill has it only where it installs or signs in, or runs another skill's script.
	SetUp bool `json:"set_up,omitempty"`
	// OnlyIn is the set of bundled files that use the action outside set-up. It is empty if the
	// main file does too.
	OnlyIn FileSet `json:"-"`
	// Calls lists the subcommands that a command is called with outside set-up, such as "pr
	// create", or the HTTP methods of a route. They are not actions, and serve only to tell apart
	// two users of one client.
	Calls []string `json:"-"`
	// LastLine is where the main file last has it, or 0 if only the bundle does.
	LastLine int `json:"-"`
}

// A FileSet is a set of the files passed to Read, with one bit for each. Files beyond the 64th
// share bits.
type FileSet uint64

// FileAt returns the set of one file.
func FileAt(position int) FileSet { return 1 << (position % 64) }

// Single returns the position of a set's only file.
func (s FileSet) Single() (position int, isSingle bool) {
	return bits.TrailingZeros64(uint64(s)), bits.OnesCount64(uint64(s)) == 1
}

// Read returns the actions in one skill's files, each once, platform actions included.
func Read(files []corpus.Content) ([]Sighting, []corpus.Problem) {
	r := readers.Get().(*reader)
	defer r.release()
	r.setUpFiles, r.borrowed = setUpFilesOf(files), borrowedScripts(files)
	for i, file := range files {
		r.path = file.Path
		r.file = i
		r.isAboutStyles = sync.OnceValue(func() bool { return isAboutStyles(file.Visible) })
		sections := section{headings: file.Headings, isBundle: i > 0, isWhole: i > 0 && namesSetUp(stemOf(file))}
		// An import in one fence holds for the fences below it.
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

// A usage is the ways in which a skill uses a variable. One that its shell only
// assigns and expands never reaches the environment: it is the script's own.
type usage uint8

const (
	assigned usage = 1 << iota // NAME=value, as a statement
	expanded                   // $NAME
	exported                   // passed to a program, or expected from outside
)

type reader struct {
	borrowed      map[string]bool // the names of other skills' scripts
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

	// These fields are reused from one skill to the next.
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
	r.actions, r.problems, r.isAboutStyles = r.actions[:0], nil, nil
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

// add records the action whose text is the concatenation of parts. The result is valid until the
// next call.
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
	switch {
	case r.inSetUp || r.isOfSetUpFile(s.Action):
	case r.file == 0:
		s.SetUp = false
	case s.SetUp || s.OnlyIn != 0:
		s.SetUp, s.OnlyIn = false, s.OnlyIn|FileAt(r.file)
	}
	return s
}
