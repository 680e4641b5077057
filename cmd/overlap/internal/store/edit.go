package store

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// SetMaxOverlap sets one value in a settings file, which it creates if need be.
// It edits the text: writing YAML back would move comments and blank lines.
func SetMaxOverlap(name string, value float64) error {
	data := fmt.Appendf(nil, "version: %d\n", settingsVersion)
	if exists(name) {
		var err error
		if data, err = read(name, maxSettingsBytes); err != nil {
			return err
		}
	}
	root, err := settingsRoot(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	edited := []byte(withMaxOverlap(string(data), root, strconv.FormatFloat(value, 'f', -1, 64)))
	if policy, err := parseSettings(edited); err != nil || policy.MaxOverlap != value {
		return fmt.Errorf("cannot edit %s safely; set max-overlap: %v by hand", name, value)
	}
	return replace(name, edited)
}

var scalar = regexp.MustCompile(`^[^\s,}]*`)

func withMaxOverlap(source string, root *yaml.Node, value string) string {
	lines, setting, newline := strings.SplitAfter(source, "\n"), "max-overlap: "+value, "\n"
	if strings.Contains(source, "\r\n") {
		newline = "\r\n"
	}
	splice := func(node *yaml.Node, edit func(from string) string) string {
		if node.Line > len(lines) {
			return source
		}
		line := []rune(lines[node.Line-1])
		lines[node.Line-1] = string(line[:node.Column-1]) + edit(string(line[node.Column-1:]))
		return strings.Join(lines, "")
	}
	switch {
	case root != nil && valueOf(root, "max-overlap") != nil:
		return splice(valueOf(root, "max-overlap"), func(from string) string { return scalar.ReplaceAllLiteralString(from, value) })
	case root != nil && root.Style == yaml.FlowStyle:
		return splice(root, func(from string) string { return "{" + setting + ", " + from[1:] })
	case root != nil:
		setting = strings.Repeat(" ", root.Column-1) + setting
	}
	end := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "..." })
	if end < 0 {
		end = len(lines)
		if lines[end-1] != "" {
			setting = newline + setting
		}
	}
	return strings.Join(slices.Insert(lines, end, setting+newline), "")
}
