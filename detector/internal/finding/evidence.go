package finding

import (
	"fmt"
	"strings"
)

// Evidence is one thing that a finding rests on.
type Evidence struct {
	Text string
	// Spelling is what to look for in a member's lines, if Text is an action.
	Spelling string
	// IsLine is true if the text is printed on its own line. Other evidence is printed as a
	// comma-separated list.
	IsLine bool
	// IsInMessage is true if the finding's message already contains the text.
	IsInMessage bool
}

// Items returns evidence that is printed as a comma-separated list.
func Items(texts ...string) []Evidence {
	list := make([]Evidence, len(texts))
	for i, text := range texts {
		list[i].Text = text
	}
	return list
}

// Linef returns evidence that is printed on its own line.
func Linef(format string, arguments ...any) Evidence {
	return Evidence{Text: fmt.Sprintf(format, arguments...), IsLine: true}
}

// Actions returns actions as evidence.
func Actions(actions []string) []Evidence {
	list := Items(actions...)
	for i, action := range actions {
		kind, name, _ := strings.Cut(action, ":")
		if kind == "api" {
			name = name[strings.LastIndexByte(name, '.')+1:] // The module may go by an alias.
		}
		if len(name) > 2 {
			list[i].Spelling = name
		}
	}
	return list
}

// MarshalText makes evidence a plain string in JSON.
func (e Evidence) MarshalText() ([]byte, error) { return []byte(e.Text), nil }

// UnmarshalText lets a program read a report's JSON back.
func (e *Evidence) UnmarshalText(text []byte) error {
	e.Text = string(text)
	return nil
}
