package decide

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// This file plans the clean-up of the entries that agents have installed. The reasons to drop an
// entry are the same as in cleanup.go, but the user cannot edit a plugin. So an entry is dropped only
// if its folder can be deleted, its whole plugin disabled, or the entry switched off in the agent's
// settings.

// A Step is one command or change of settings by which the user removes duplicate entries from an
// agent.
type Step struct {
	Agent  string `json:"agent"`
	Action Action `json:"action"`
	// Command is the command to run, such as "rm -r FOLDER", or the change to make in the agent's
	// settings.
	Command string `json:"command"`
	// Drops are the entries that the agent then no longer loads.
	Drops []Replaced `json:"drops"`
	// AlsoLost lists the plugin's other parts, such as "hooks", which are disabled along with its
	// entries.
	AlsoLost []string `json:"also_lost,omitempty"`
}

// Replaced is a dropped entry, and the main file of the one that stays in its place.
type Replaced struct {
	Drop
	Keep string `json:"keep"`
}

// An Action is a kind of Step.
type Action string

// A step deletes an entry's files, disables a whole plugin, or switches an entry off in the agent's
// settings.
const (
	Delete    Action = "delete"
	Disable   Action = "disable"
	SwitchOff Action = "switch-off"
)

// A replacement records that one installed entry could be removed, because another one does its job.
type replacement struct {
	removal
	planner       *planner
	kept, dropped *corpus.Installation
}

type unloader struct {
	// replacements maps the main file of each entry that could be removed to its possible
	// replacements, the best first.
	replacements map[string][]replacement
	// onMachine has the entries of every agent on the machine, also of those that are not being
	// cleaned up.
	onMachine []*corpus.Installation
	// isGone has the entries that the steps so far remove, and isKeeper those that must stay to
	// replace them. Both are keyed by main file, and apply to the current agent only.
	isGone, isKeeper map[string]bool
	// isDeleted has the main files that the steps so far delete, and isNeeded those that must stay to
	// replace a removed entry. Their keys have symbolic links resolved, and they are shared by all
	// agents, so that a step for one agent cannot break another.
	isDeleted, isNeeded map[string]bool
	steps               []Step
}

// CleanUpInstalled advises which installed entries can be removed, on the same grounds as
// Run.Cleanup, and adds the steps that remove them. agents has one list for each agent, with a Run
// for each of its pools (sets of entries that are compared with each other). onMachine has the
// entries of every agent on the machine, so that no step deletes files that one of them needs.
func CleanUpInstalled(agents [][]Run, onMachine []*corpus.Installation, isKept func(main string) bool) Advice {
	u := &unloader{onMachine: onMachine, isDeleted: map[string]bool{}, isNeeded: map[string]bool{}}
	advice := Join(lists.FlatMap(agents, func(runs []Run) []Advice { return u.adviseOneAgent(runs, isKept) }))
	advice.Steps = u.steps
	return advice
}

func (u *unloader) adviseOneAgent(runs []Run, isKept func(main string) bool) (parts []Advice) {
	u.replacements = map[string][]replacement{}
	u.isGone = map[string]bool{}
	u.isKeeper = map[string]bool{}
	entries := installedIn(runs)
	for _, e := range entries {
		u.isGone[e.Main] = u.isDeleted[e.Real]
	}
	planners := make([]*planner, len(runs))
	for i, run := range runs {
		planners[i] = run.newPlanner(isKept)
		u.findReplacements(planners[i])
	}
	u.plan(entries)
	for _, p := range planners {
		for _, f := range lists.Filter(p.Findings, rules.SaysOverlap) {
			staying := lists.Filter(f.Entries, func(s int) bool { return !u.isGone[p.Entries[s].Path] })
			for i := 1; i < len(staying); i++ {
				p.leave(f, staying[0], staying[i])
			}
		}
		p.advice.Groups = p.groups()
		parts = append(parts, p.advice)
	}
	return parts
}

// installedIn returns the entries that one agent loads, given its runs. They are sorted by
// compareWorth, so the best ones to keep come last.
func installedIn(runs []Run) []*corpus.Installation {
	entries := lists.Map(runs[0].Catalog, func(e *index.Entry) *corpus.Installation { return e.Files.Installed })
	slices.SortStableFunc(entries, compareWorth)
	return entries
}

// compareWorth is positive if a is the better entry to keep: it is built in, is loaded in every
// project, or is in a larger plugin. A plugin's entry is preferred to a copy, because it gets
// updates.
func compareWorth(a, b *corpus.Installation) int {
	from := func(i *corpus.Installation) corpus.InstalledPlugin { return *cmp.Or(i.From, &corpus.InstalledPlugin{}) }
	return cmp.Or(lists.TrueFirst(b.IsBuiltIn, a.IsBuiltIn), lists.TrueFirst(a.IsLocal, b.IsLocal),
		from(a).Entries-from(b).Entries, cmp.Compare(from(b).Key, from(a).Key), cmp.Compare(b.Main, a.Main))
}

func (u *unloader) findReplacements(p *planner) {
	add := func(f finding.Finding, keep, drop int) {
		if keep == drop || p.bothStay(f, keep, drop) || p.isOnlyJudged(f, keep, drop) || !p.canRemove(keep, drop) {
			return
		}
		r := replacement{removal{keep, drop, "it stays installed", f.Rule}, p, p.Entries[keep].Files.Installed, p.Entries[drop].Files.Installed}
		u.replacements[r.dropped.Main] = append(u.replacements[r.dropped.Main], r)
		slices.SortStableFunc(u.replacements[r.dropped.Main], func(a, b replacement) int { return compareWorth(b.kept, a.kept) })
	}
	for _, f := range lists.Filter(p.Findings, rules.SaysOverlap) {
		entries := slices.Concat(f.Entries, f.Copies)
		for _, drop := range entries {
			for _, keep := range entries[:min(len(entries), maxKeepersTried)] {
				add(f, keep, drop)
			}
		}
	}
}

// plan chooses the steps that remove redundant entries. It first disables the plugins that other
// plugins replace, since that removes the most. If a plugin's entry and a standalone copy of it could
// replace each other, the standalone copy goes.
func (u *unloader) plan(entries []*corpus.Installation) {
	u.disablePlugins(entries, func(r replacement) bool { return r.kept.From != nil })
	// Visit the standalone entries (those in no plugin) best first. Otherwise, of two copies of a
	// plugin's entry, the better would be kept to replace the worse, and could then not be dropped.
	for _, e := range slices.Backward(entries) {
		if best := u.replacements[e.Main]; e.From == nil && len(best) > 0 && compareWorth(best[0].kept, e) > 0 {
			u.unload(e, entries)
		}
	}
	u.disablePlugins(entries, func(replacement) bool { return true })
	for _, e := range entries {
		u.unload(e, entries)
	}
}

// unload adds a step that deletes an entry or, failing that, switches it off. For an entry in the
// project it tries switching off first, because other people use that entry too.
func (u *unloader) unload(e *corpus.Installation, entries []*corpus.Installation) {
	if len(u.replacements[e.Main]) == 0 {
		return
	}
	if e.IsLocal {
		u.switchOff(e, entries)
	}
	u.try(Delete, e.Delete, []*corpus.Installation{e}, u.canDelete)
	u.switchOff(e, entries)
}

// switchOff adds a step that switches e off. That also switches off every entry with the same
// SwitchKey, so the step is added only if each of those has a replacement too.
func (u *unloader) switchOff(e *corpus.Installation, entries []*corpus.Installation) {
	others := lists.Filter(entries, func(other *corpus.Installation) bool {
		return other != e && other.SwitchKey == e.SwitchKey && !u.isGone[other.Main]
	})
	u.try(SwitchOff, e.SwitchOff, slices.Insert(others, 0, e), func(r replacement) bool { return r.kept.SwitchKey != e.SwitchKey })
}

func (u *unloader) disablePlugins(entries []*corpus.Installation, allows func(replacement) bool) {
	byPlugin := map[*corpus.InstalledPlugin][]*corpus.Installation{}
	for _, e := range entries {
		if e.From == nil {
			continue
		}
		// Try to disable a plugin once all its entries have been seen. If overlap's settings exclude
		// some of them, that never happens, and the plugin stays enabled.
		byPlugin[e.From] = append(byPlugin[e.From], e)
		if len(byPlugin[e.From]) == e.From.Entries {
			u.try(Disable, e.From.Disable, byPlugin[e.From], func(r replacement) bool { return r.kept.From != e.From && allows(r) })
		}
	}
}

// canDelete reports whether the files of r.dropped can be deleted. It must not be the replacement for
// an entry that is already removed, its folder must hold no other entry, and every other agent that
// loads it must be able to use r.kept in its place.
func (u *unloader) canDelete(r replacement) bool {
	folder := corpus.IDOf(filepath.ToSlash(r.dropped.Real)) + "/"
	return !u.isNeeded[r.dropped.Real] && lists.All(u.onMachine, func(e *corpus.Installation) bool {
		if e.Real != r.dropped.Real {
			return !strings.HasPrefix(filepath.ToSlash(e.Real), folder)
		}
		return e.Agent == r.dropped.Agent || u.hasKeeper(e, r.kept.Real)
	})
}

// hasKeeper reports whether the agent that loads e also loads the entry whose main file is keeper,
// and can pick that entry by itself if it can pick e.
func (u *unloader) hasKeeper(e *corpus.Installation, keeper string) bool {
	kept, isLoaded := lists.Find(u.onMachine, func(other *corpus.Installation) bool { return other.Agent == e.Agent && other.Real == keeper })
	return isLoaded && (e.IsManual || e.HiddenBy != "" || kept.IsPickedWithout(e))
}

// try adds a step that removes all of entries by command. It does nothing if command is empty, or if
// one of entries is already removed, must stay to replace another, or has no remaining replacement
// for which allows returns true.
func (u *unloader) try(action Action, command string, entries []*corpus.Installation, allows func(replacement) bool) {
	var chosen []replacement
	for _, e := range entries {
		at := slices.IndexFunc(u.replacements[e.Main], func(r replacement) bool { return !u.isGone[r.kept.Main] && allows(r) })
		if command == "" || at < 0 || u.isGone[e.Main] || u.isKeeper[e.Main] {
			return
		}
		chosen = append(chosen, u.replacements[e.Main][at])
	}
	step := Step{Agent: entries[0].Agent, Action: action, Command: command}
	if action == Disable {
		step.AlsoLost = entries[0].From.OtherParts
	}
	for _, r := range chosen {
		u.isGone[r.dropped.Main], u.isKeeper[r.kept.Main] = true, true
		u.isDeleted[r.dropped.Real], u.isNeeded[r.kept.Real] = action == Delete, true
		r.planner.removals = append(r.planner.removals, r.removal)
	}
	for _, r := range chosen {
		drop := r.planner.describe(r.removal, u.isGone)
		if action == Delete && r.dropped.IsLocal && r.kept.Scope != r.dropped.Scope {
			drop.LeavesScope = r.dropped.Scope
		}
		step.Drops = append(step.Drops, Replaced{drop, r.kept.Main})
	}
	slices.SortFunc(step.Drops, func(a, b Replaced) int { return cmp.Compare(a.Path, b.Path) })
	u.steps = append(u.steps, step)
}
