package corpus

import (
	"context"
	"path"
)

// An Installation says how an agent has loaded one entry.
type Installation struct {
	Agent string // as its users call it
	Kind  string
	// Name is what the agent calls the entry, and Plugin what it puts before that, if anything.
	Name, Plugin string
	// Scope is the home or plugin that holds the entry, as reported.
	Scope      string
	IsImported bool
	// IsManual is true if the agent's settings keep it from picking the entry.
	IsManual bool
	// HiddenBy is the main file of a namesake that the agent takes in its place, if there is one.
	HiddenBy string
}

// A Header is what an agent reads of an entry before it loads it.
type Header struct {
	Name, Description      string
	HasFrontMatter, IsYAML bool
}

// ReadHeader returns an error for a file that cannot be read at all.
func ReadHeader(main File) (Header, error) {
	text, _, err := main.read(mainFileLimit)
	if err != nil {
		return Header{}, err
	}
	front, err := readFrontMatter(text)
	return Header{Name: front.name, Description: front.description, HasFrontMatter: front.end > 0, IsYAML: front.doubt == nil}, err
}

// addInstalled lists the one entry that a root is.
func (w *walker) addInstalled(ctx context.Context, start place) error {
	installed, first := start.root.Installed, len(w.entries)
	if installed.Kind == Skill {
		if err := w.walk(ctx, start); err != nil {
			return err
		}
	} else if file := start.child(start.root.Only); w.claim(file.real) {
		entry := Entry{Kind: installed.Kind, Name: path.Base(installed.Name), Main: File{Name: file.name}, Description: Optional}
		w.newEntry(file, entry).Main = file.file()
	}
	for _, entry := range w.entries[first:] {
		entry.Installed, entry.Scope, entry.Plugin = installed, installed.Scope, ""
		entry.Imported = entry.Imported || installed.IsImported
		entry.IsListedAsImported = entry.IsListedAsImported || installed.IsImported
		if installed.Plugin != "" {
			entry.Plugin = installed.Scope
		}
	}
	return nil
}
