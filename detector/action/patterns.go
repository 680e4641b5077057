package action

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// Patterns is a set of actions, given by name or by glob. In a glob, * also matches a slash.
type Patterns struct {
	exact    map[string]bool
	prefixes map[string]bool // the text before the * of each glob that has only a final *, such as "env:AWS_*"
	lengths  []int           // the distinct lengths of the prefixes
	globs    []string
}

//go:embed platform.txt
var platformList string

var builtin = Patterns{}.With(parsePlatform(platformList))

// Platform returns the built-in set of everyday actions, such as "cmd:git" and "flag:--help", which
// say nothing about what a skill is for.
func Platform() Patterns { return builtin }

func parsePlatform(list string) (patterns []string) {
	kind := ""
	for line := range strings.Lines(list) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(line) {
			switch {
			case strings.HasSuffix(word, ":"):
				kind = word
			case kind == module:
				patterns = append(patterns, module+word, attribute+word+".*")
			default:
				patterns = append(patterns, kind+word)
			}
		}
	}
	return patterns
}

// CheckPattern returns an error if pattern is not a valid glob, or could never match an action
// because it does not start with a kind such as "cmd:".
func CheckPattern(pattern string) error {
	kinds := []string{command, flag, variable, module, attribute, endpoint}
	if !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("%q is not a valid glob", pattern)
	}
	literal := pattern[:strings.IndexAny(pattern+"*", globSigns)]
	if !slices.ContainsFunc(kinds, func(kind string) bool {
		return strings.HasPrefix(literal, kind) || literal != pattern && strings.HasPrefix(kind, literal)
	}) {
		return fmt.Errorf("%q matches no action: start it with one of %s", pattern, strings.Join(kinds, " "))
	}
	return nil
}

const globSigns = `*?[{\`

// With returns a set that has the patterns of p and the given ones. It does not modify p.
func (p Patterns) With(patterns []string) Patterns {
	if len(patterns) == 0 {
		return p
	}
	more := Patterns{map[string]bool{}, map[string]bool{}, slices.Clone(p.lengths), slices.Clone(p.globs)}
	maps.Copy(more.exact, p.exact)
	maps.Copy(more.prefixes, p.prefixes)
	for _, pattern := range patterns {
		switch sign := strings.IndexAny(pattern, globSigns); {
		case sign < 0:
			more.exact[pattern] = true
		case pattern[sign:] == "*":
			more.prefixes[pattern[:sign]] = true
			more.lengths = append(more.lengths, sign)
		default:
			more.globs = append(more.globs, withoutSlashes(pattern))
		}
	}
	more.lengths = lists.Set(more.lengths)
	return more
}

// Match reports whether an action is in the set.
func (p Patterns) Match(action string) bool {
	return p.exact[action] ||
		slices.ContainsFunc(p.lengths, func(n int) bool { return n <= len(action) && p.prefixes[action[:n]] }) ||
		slices.ContainsFunc(p.globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, withoutSlashes(action)) })
}

// withoutSlashes replaces the slashes in s, so that * in a glob matches them too.
func withoutSlashes(s string) string { return strings.ReplaceAll(s, "/", "\x00") }

// Sift returns a new list of the actions that do not match p.
func (p Patterns) Sift(actions []Sighting) []Sighting {
	kept := lists.Filter(actions, func(seen Sighting) bool { return !p.Match(seen.Action) })
	return slices.Clone(kept) // The list stays in memory for the whole run, so drop its spare capacity.
}
