package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"

	"github.com/overlap-lint/overlap/corpus"
)

// This file decides which of the files that a search has found the agent would load, and under which names.

// choose adds to s.Roots those files in s.found that the agent would load. It also records which of
// them are shadowed by an earlier entry with the same name.
func (s *search) choose() {
	type name struct{ rivals, called string }
	isSeen, winners := map[string]bool{}, map[name]string{}
	for _, f := range s.found {
		s.name(&f)
		if isSeen[f.Real] || !s.loads(f) {
			continue
		}
		isSeen[f.Real] = true
		f.IsManual = s.isManual[f.Name] && f.Plugin == "" || s.Agent.isManual(f.header, f.main)
		kind, _ := corpus.Options{}.KindNamed(f.Kind)
		key := name{kind.Rivals, f.Called}
		if isTOMLCommand(f.header, f.main) {
			key.rivals = f.Kind // If a skill has the same name, Gemini CLI renames the command and loads both.
		}
		f.HiddenBy = winners[key]
		if f.HiddenBy == "" && s.Agent.hides {
			winners[key] = f.Main
		}
		s.addSteps(&f)
		s.count(f)
		f.root.Installed = &f.Installation
		s.Roots = append(s.Roots, f.root)
	}
	if s.Budget != nil {
		slices.SortStableFunc(s.Budget.Plugins, func(a, b Usage) int { return b.Characters - a.Characters })
	}
}

// name sets the fields that identify f, including its own name (Name), the name by which the agent
// calls it (Called), and an ID that tells it from others of the same name (Place).
func (s *search) name(f *find) {
	if f.Kind == "agent" || f.Kind == corpus.Skill && (!s.Agent.byFolder || f.isListed) {
		f.Name = cmp.Or(f.header.Name, f.Name)
	}
	f.Agent, f.Main = s.Agent.Name, corpus.FileOnDisk(f.main).Path
	f.Called = strings.ReplaceAll(f.Name, "/", ":") // as in the command git:commit
	if f.Kind == corpus.Skill && s.Agent.byFolder {
		f.Called = strings.ReplaceAll(f.Name, "/", "-")
	}
	id := corpus.IDOf(filepath.ToSlash(f.main))
	switch {
	case f.From != nil && f.Kind == corpus.Skill:
		f.Place = f.From.Key + ":" + f.Called
	case f.From != nil:
		f.Place = f.From.Key + ":" + f.Kind + "/" + f.Called
	case f.IsLocal:
		below, _ := filepath.Rel(cmp.Or(s.Repository, s.Working), id) // Rel does not fail here, since both paths are absolute.
		f.Place = "./" + filepath.ToSlash(below)
	default:
		f.Place = s.shown(id)
	}
	if f.From != nil && s.Agent.Prefixes {
		f.Called = f.Plugin + ":" + f.Called
	}
}

// loads reports whether the agent would load the file f. It records a problem if f cannot be read
// or is a skill that the agent rejects. It records none if the user's settings disable f, or if f
// defines an agent but has no description.
func (s *search) loads(f find) bool {
	isSwitchable := f.Kind == "agent" || f.From == nil || s.Agent.switchesPlugins
	switch why := s.Agent.rejects(f.header); {
	case isSwitchable && (s.isOff[switchKey(f.Kind, f.Called)] || s.isOff[f.main] || s.isOff[f.Real]):
	case f.err != nil && f.Kind == corpus.Skill && f.Real != "":
		s.Problems = append(s.Problems, corpus.ProblemOf(f.Main, corpus.Error, f.err))
	case f.err != nil:
		s.Problems = append(s.Problems, corpus.ProblemOf(f.Main, corpus.Warning, f.err))
	case f.Kind == corpus.Skill && why != "":
		s.warn(f.main, s.Agent.Name+" does not load this skill: "+why)
	default:
		return f.Kind != "agent" || f.header.Description != ""
	}
	return false
}

// addSteps records how the user can delete a found entry or disable it.
func (s *search) addSteps(f *find) {
	if f.From == nil && !f.IsBuiltIn {
		f.Delete = "rm -r " + shellquote.Join(corpus.IDOf(filepath.ToSlash(f.main)))
	}
	var step string
	switch {
	case f.Kind == "agent" && !f.IsLocal:
		step = s.Agent.switchOffAgent
	case f.Kind != corpus.Skill || f.From != nil && !s.Agent.switchesPlugins:
	case f.IsLocal:
		step = s.Agent.switchOffHere
	default:
		step = s.Agent.switchOff
	}
	f.SwitchOff = s.step(step, "{name}", f.Called, "{file}", filepath.ToSlash(f.main))
	f.SwitchKey = switchKey(f.Kind, f.Called)
	if strings.Contains(step, "{file}") {
		f.SwitchKey = f.main
	}
}

// switchKey returns the key under which an entry can be disabled. Skills and commands share one
// namespace, and agents have their own.
func switchKey(kind, name string) string {
	if kind == "agent" {
		return "Agent(" + name + ")"
	}
	return name
}

// step returns an instruction for the user, such as how to disable a skill, by filling in the
// template text. values alternates placeholders, such as "{name}", and their replacements. A
// template that starts with "in " describes a change to a settings file. Any other is a shell
// command, so its values are quoted.
func (s *search) step(text string, values ...string) string {
	for i := 1; i < len(values) && !strings.HasPrefix(text, "in "); i += 2 {
		values[i] = shellquote.Join(values[i])
	}
	return strings.NewReplacer(append(values, "{home}", s.shown(s.homeOf(s.Agent)))...).Replace(text)
}

// A Budget is the number of characters that an agent allows for the names and descriptions of all
// its skills. Beyond that, the agent lists some skills by name only, and is then unlikely to pick
// them.
type Budget struct {
	Limit   int     `json:"limit"`
	Used    int     `json:"used"`
	Plugins []Usage `json:"plugins"` // sorted by characters used, largest first
}

// Usage is the part of a Budget that one plugin uses.
type Usage struct {
	Plugin     string `json:"plugin"`
	Characters int    `json:"characters"`
}

// count adds the loaded entry f to its plugin's number of entries. It also adds to s.Budget the
// characters that f's name and description take up in the list of skills that the agent shows to
// the model.
func (s *search) count(f find) {
	if f.From != nil {
		f.From.Entries++
	}
	if s.Budget == nil || f.Kind == "agent" || f.IsManual || f.HiddenBy != "" {
		return
	}
	length := len("- : \n") + utf8.RuneCountInString(f.Called)
	if f.From != nil || !s.isNameOnly[f.Name] {
		length += min(s.Agent.Cut, utf8.RuneCountInString(f.header.Description+f.header.WhenToUse))
	}
	s.Budget.Used += length
	if f.From == nil {
		return
	}
	// A plugin's entries are consecutive, so only the last element can be this plugin's.
	if plugins := s.Budget.Plugins; len(plugins) == 0 || plugins[len(plugins)-1].Plugin != f.From.Key {
		s.Budget.Plugins = append(s.Budget.Plugins, Usage{Plugin: f.From.Key})
	}
	s.Budget.Plugins[len(s.Budget.Plugins)-1].Characters += length
}
