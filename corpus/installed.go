package corpus

import (
	"context"
	"path"
)

// An Installation says how an agent has loaded one entry, and how the user can unload it.
type Installation struct {
	Agent string // the agent's display name
	Kind  string
	// Name is the entry's own name. Plugin is the name of the plugin that brought it, if one did.
	Name, Plugin string
	// Called is the name by which the user calls the entry, such as "money:bill-chaser".
	Called string
	// Place is an identifier that tells apart entries with the same name, and does not depend on
	// where the project is: "~/.claude/skills/x" or "./.claude/skills/x". For an entry of a plugin,
	// it is the plugin's key followed by the entry's name, as in "money@shop:bill-chaser" for a
	// skill, and "money@shop:command/bill-chaser" for an entry of another kind.
	Place string
	// Main is the path that reports show for the entry's main file. Real is that file's absolute
	// path, with all symbolic links resolved.
	Main, Real string
	// Scope is the plugin or agent folder (such as ~/.claude) that holds the entry, as reports show
	// it.
	Scope string
	// IsLocal is true if the entry is loaded in this project only. IsBuiltIn is true if it came with the agent.
	IsLocal, IsBuiltIn bool
	// IsManual is true if its front matter or the agent's settings keep the agent from picking the entry.
	IsManual bool
	// HiddenBy is the main file of an entry with the same name that the agent loads instead, if
	// there is one.
	HiddenBy string

	// Delete is the command that deletes the entry. It is empty for an entry of a plugin.
	Delete string
	// SwitchOff is the command to run, or the setting to change, so that the agent no longer loads the
	// entry. It is empty if the agent has no such means.
	SwitchOff string
	// SwitchKey is the identifier, such as a name, that SwitchOff uses. SwitchOff affects every
	// entry with the same key.
	SwitchKey string
	// From is set for an entry of a plugin. All the entries of one plugin share it.
	From *InstalledPlugin
}

// AnswersTo reports whether name refers to this entry. The name comes from the user or from a saved
// label, and may be the entry's Called or Place, "plugin:name", or its resolved path.
func (i *Installation) AnswersTo(name string) bool {
	return name == i.Called || name == i.Place || i.From != nil && name == i.Plugin+":"+i.Name || IDOf(name) == IDOf(i.Real)
}

// IsPickedWithout reports whether the agent could pick this entry by itself once the entry removed is
// gone. That includes the case in which removed has the same name, and hides this entry until then.
func (i *Installation) IsPickedWithout(removed *Installation) bool {
	return !i.IsManual && (i.HiddenBy == "" || i.HiddenBy == removed.Main)
}

// An InstalledPlugin is a plugin that an agent has enabled.
type InstalledPlugin struct {
	Key     string // "name" or "name@marketplace", such as "money@shop"
	Entries int    // the number of skills, commands and agents that are loaded from it
	// Disable is the command to run, or the setting to change, to disable the plugin.
	Disable string
	// OtherParts lists what the plugin provides besides skills, commands and agents, such as "hooks".
	OtherParts []string
}

// A Header holds the fields of an entry's front matter from which an agent decides whether to load the
// entry.
type Header struct {
	Name, Description, WhenToUse string
	IsYAML                       bool // it has front matter, and that is valid YAML
	// DisableModelInvocation is the value of the key "disable-model-invocation", as written. If it
	// is true, only the user can start the entry.
	DisableModelInvocation string
	// Paths holds the globs under the key "paths". An agent offers such an entry only while it works
	// on matching files.
	Paths []string
}

// ReadHeader reads the front matter of an entry's main file. It returns an error only if the file
// cannot be read at all.
func ReadHeader(main File) (Header, error) {
	text, _, err := main.read(mainFileLimit)
	if err != nil {
		return Header{}, err
	}
	front, _, err := splitMainFile(main.Path, text)
	return Header{
		Name: front.texts["name"], Description: front.texts["description"], WhenToUse: front.texts["when_to_use"], IsYAML: front.end > 0 && front.doubt == nil,
		DisableModelInvocation: front.disableModelInvocation, Paths: front.paths,
	}, err
}

// addInstalled adds to the listing the one skill, command or agent that start.root.Installed
// describes, and records on it how the agent loads it.
func (w *walker) addInstalled(ctx context.Context, start location) error {
	installed, first := start.root.Installed, len(w.entries)
	if installed.Kind == Skill {
		if err := w.walk(ctx, start); err != nil {
			return err
		}
	} else if file := start.child(start.root.Only); w.markSeen(file.real) {
		entry := Entry{Kind: installed.Kind, Name: path.Base(installed.Name), Main: File{Name: file.name}, Description: Optional}
		w.newEntry(file, entry).Main = file.file()
	}
	for _, entry := range w.entries[first:] {
		entry.Installed, entry.Scope, entry.Plugin = installed, installed.Scope, ""
		if installed.Plugin != "" {
			entry.Plugin = installed.Scope
			entry.Imported, entry.IsListedAsImported = true, true
		}
	}
	return nil
}
