package scenario

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// tagGlobs match the tags that tell scenarios apart.
type tagGlobs struct{ globs []string }

// SetApart tells scenarios apart by those of their tags that a glob matches. The @ may be left out of a glob.
func SetApart(prints []Print, globs []string) {
	if len(globs) == 0 {
		return
	}
	distinct := &tagGlobs{globs}
	for i := range prints {
		prints[i].distinct, prints[i].Apart = distinct, distinct.digest(prints[i].Tags())
	}
}

// Tags lists a scenario's tags, each once: those it inherits, its own, and its Examples'.
func (p Print) Tags() (tags []string) {
	if p.Source == nil {
		return nil
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(p.Source.Tags, slices.Concat(p.Source.ExampleTags...)), func(tag string) bool {
		isRepeat := seen[tag]
		seen[tag] = true
		return isRepeat
	})
}

func (t *tagGlobs) digest(tags []string) Digest {
	if t == nil {
		return Digest{}
	}
	// A slash in a tag is no folder.
	plain := func(tag string) string { return strings.ReplaceAll(strings.TrimPrefix(tag, "@"), "/", "\x00") }
	matched := slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		return !slices.ContainsFunc(t.globs, func(glob string) bool { return doublestar.MatchUnvalidated(plain(glob), plain(tag)) })
	})
	if len(matched) == 0 {
		return Digest{}
	}
	slices.Sort(matched)
	return encoding(nil).words(strings.Join(slices.Compact(matched), " ")).digest()
}
