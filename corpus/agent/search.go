package agent

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A Set is everything that one agent loads: a root for each entry, and the problems found while
// searching.
type Set struct {
	Agent    Agent
	Roots    []corpus.Root
	Problems []corpus.Problem
	// Budget is nil unless the agent is known to limit the total length of its descriptions.
	Budget *Budget
}

type search struct {
	Machine
	Set
	plugins []plugin
	// isOff and isManual have the skills that the settings restrict, by name or by the path of their main file.
	isOff, isManual map[string]bool
	// isNameOnly has those that the agent lists without their descriptions.
	isNameOnly map[string]bool
	found      []find
}

// A find is a file that the search found and that may be an entry.
type find struct {
	main     string // absolute path of its main file
	isListed bool   // a manifest names this very skill, and not a folder of skills
	corpus.Installation
	root   corpus.Root
	header corpus.Header
	err    error
}

// Load returns what an agent would load.
func (m Machine) Load(a Agent) Set {
	s := &search{Machine: m, Set: Set{Agent: a}, isOff: map[string]bool{}, isManual: map[string]bool{}, isNameOnly: map[string]bool{}}
	a.readLists(s)
	for _, f := range a.folders {
		for _, place := range m.places(a, f.path) {
			s.lookInFolder(place, f)
		}
	}
	for _, p := range s.plugins {
		s.lookInPlugin(p)
	}
	parallel.For(len(s.found), func(i int) { s.found[i].read() })
	s.choose()
	return s.Set
}

// lookInFolder searches place, which is one of the real folders that a folder in the table expands
// to.
func (s *search) lookInFolder(place string, f folder) {
	scope := corpus.FileOnDisk(filepath.Dir(place)).Path
	s.look(place, f.suffix, corpus.Installation{Kind: f.kind, Scope: scope, IsLocal: f.path[0] == '.', IsBuiltIn: f.isBuiltIn})
}

// maxFileDepth stops a loop of links among the folders of commands.
const maxFileDepth = 6

func (s *search) look(place, suffix string, as corpus.Installation) {
	if as.Kind == corpus.Skill {
		s.lookForSkills(place, s.Agent.depth, as)
	} else {
		s.lookForFiles(place, suffix, maxFileDepth, as)
	}
}

func (s *search) lookForSkills(folder string, depth int, as corpus.Installation) {
	for _, entry := range s.list(folder) {
		below := filepath.Join(folder, entry.Name())
		if entry.Type().IsRegular() || entry.Name() == "node_modules" || entry.Name()[0] == '.' && !s.Agent.readsHidden {
			continue
		}
		if !fspath.CanReach(below) {
			s.warn(below, "link leads nowhere; skipped")
		} else if isSkill := s.addSkill(below, as); depth > 1 && (!isSkill || s.Agent.nests) {
			s.lookForSkills(below, depth-1, as)
		}
	}
}

func (s *search) addSkill(folder string, as corpus.Installation) bool {
	main := filepath.Join(folder, "SKILL.md")
	if !fspath.Exists(main) {
		return false
	}
	as.Name = filepath.Base(folder)
	s.found = append(s.found, find{main: main, Installation: as})
	return true
}

// lookForFiles finds entries that are single files. An entry in a subfolder gets a name such as
// git/commit.
func (s *search) lookForFiles(folder, suffix string, depth int, as corpus.Installation) {
	for _, entry := range s.list(folder) {
		below, own := filepath.Join(folder, entry.Name()), as
		if name, isEntry := strings.CutSuffix(entry.Name(), suffix); isEntry && !entry.IsDir() {
			own.Name += strings.TrimSuffix(name, ".agent")
			s.found = append(s.found, find{main: below, Installation: own})
		} else if depth > 1 && !entry.Type().IsRegular() && entry.Name()[0] != '.' {
			own.Name += entry.Name() + "/"
			s.lookForFiles(below, suffix, depth-1, own)
		}
	}
}

// list returns a folder's contents, or nothing if the path is not a folder.
func (s *search) list(folder string) []fs.DirEntry {
	if !fspath.IsFolder(folder) {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		s.Problems = append(s.Problems, corpus.ProblemOf(corpus.FileOnDisk(folder).Path, corpus.Error, err))
	}
	return entries
}

func (s *search) warn(name, message string) {
	s.Problems = append(s.Problems, corpus.Problem{Path: corpus.FileOnDisk(name).Path, Line: 1, Level: corpus.Warning, Message: message})
}

func (f *find) read() {
	if f.Real, f.err = filepath.EvalSymlinks(f.main); f.err != nil {
		f.err = errors.New("link leads nowhere")
		return
	}
	if f.root, f.err = corpus.OnDisk(filepath.Dir(f.main)); f.err == nil {
		if f.Kind != corpus.Skill {
			f.root.Only = filepath.Base(f.main)
		}
		f.header, f.err = corpus.ReadHeader(corpus.FileOnDisk(f.main))
	}
}
