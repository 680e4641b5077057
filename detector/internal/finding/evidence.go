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
	// IsLine asks for a line of its own; other evidence runs on in a list.
	IsLine bool
	// IsInMessage is true if a reader of the message has seen it already.
	IsInMessage bool
}

// Items returns evidence that runs on in a list.
func Items(texts ...string) []Evidence {
	list := make([]Evidence, len(texts))
	for i, text := range texts {
		list[i].Text = text
	}
	return list
}

// Linef returns evidence that takes a line.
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
