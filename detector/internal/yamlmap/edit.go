package yamlmap

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var scalar = regexp.MustCompile(`^[^\s,}]*`)

var lineEnd = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)

// linesOf splits source after each line ending that the YAML parser recognises. The text after the
// last one is returned too, even if it is empty.
func linesOf(source string) (lines []string) {
	start := 0
	for _, end := range lineEnd.FindAllStringIndex(source, -1) {
		lines, start = append(lines, source[start:end[1]]), end[1]
	}
	return append(lines, source[start:])
}

// set returns source with a top-level key set to a plain value. It edits the text, because
// re-encoding the YAML would move comments and blank lines.
func set(source string, root *yaml.Node, key, value string) string {
	lines, setting, newline := linesOf(source), strings.TrimSpace(key+": "+value), "\n"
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
	case root != nil && ValueOf(root, key) != nil:
		return splice(ValueOf(root, key), func(from string) string { return scalar.ReplaceAllLiteralString(from, value) })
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

// WithValue returns a file with one key of its top level set.
func WithValue(data []byte, key, value string) ([]byte, error) {
	root, err := Root(data)
	if err != nil {
		return nil, err
	}
	return []byte(set(string(data), root, key, value)), nil
}
