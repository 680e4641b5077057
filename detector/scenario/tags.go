package scenario

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// tagGlobs match the tags that tell scenarios apart.
type tagGlobs struct{ globs []string }

// dataTags are those with which Reqnroll takes Examples from a file.
var dataTags = []string{"DataSource:*", "DataSet:*", "DataField:*"}

// SetApart tells scenarios apart by their dataTags, and by the tags that one of globs matches. The @ may be left out of a glob.
func SetApart(fingerprints []Fingerprint, globs []string) {
	listed, all := &tagGlobs{globs}, &tagGlobs{slices.Concat(globs, dataTags)}
	for i := range fingerprints {
		if source := fingerprints[i].Source; len(source.Tags)+len(source.ExampleTags) > 0 {
			fingerprints[i].listed, fingerprints[i].distinct = listed, all
			fingerprints[i].Apart = all.apart(fingerprints[i])
		}
	}
}

// apart returns the digest of a scenario's matching tags. If its Examples have different matching
// tags, the digest also records which has which.
func (t *tagGlobs) apart(p Fingerprint) Digest {
	all := t.digest(p.Tags())
	var each encoding
	isEven := true
	for _, tags := range p.Source.ExampleTags {
		own := t.digest(slices.Concat(p.Source.Tags, tags))
		each, isEven = append(each, own[:]...), isEven && own == all
	}
	if isEven {
		return all
	}
	return each.digest()
}

// TagsOfRow returns the tags that apply to the row of Examples at line. If line is 0, it returns
// all tags.
func (p Fingerprint) TagsOfRow(line int) []string {
	for i := 0; line > 0 && i < len(p.Source.Examples); i++ {
		if slices.Contains(p.Source.ExampleLines[i], line) {
			p.Source = &corpus.Scenario{Tags: p.Source.Tags, ExampleTags: p.Source.ExampleTags[i : i+1]}
		}
	}
	return p.Tags()
}

// Tags lists a scenario's tags, each once: those it inherits, its own, and its Examples'.
func (p Fingerprint) Tags() []string {
	return lists.Unique(slices.Concat(p.Source.Tags, slices.Concat(p.Source.ExampleTags...)))
}

func (t *tagGlobs) digest(tags []string) Digest {
	if t == nil {
		return Digest{}
	}
	// Replace slashes, so that * in a glob matches them too.
	plain := func(tag string) string { return strings.ReplaceAll(strings.TrimPrefix(tag, "@"), "/", "\x00") }
	matched := lists.Filter(tags, func(tag string) bool {
		return slices.ContainsFunc(t.globs, func(glob string) bool { return doublestar.MatchUnvalidated(plain(glob), plain(tag)) })
	})
	if len(matched) == 0 {
		return Digest{}
	}
	return encoding(nil).words(strings.Join(lists.Set(matched), " ")).digest()
}
