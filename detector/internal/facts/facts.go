// Package facts reduces one entry to the data that the detectors need: its words, its actions, the
// names that it mentions, and digests of its files.
//
// Facts are plain data, extracted in one pass over the entry's files. They do not depend on
// settings or on other entries, so they can be computed in parallel and cached in a Memo.
package facts

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Facts holds all that is kept of one entry (a skill, command or agent) once its files have been
// read.
type Facts struct {
	Identity
	Description string
	IsManual    bool
	// MovedTo is the name of the entry that replaces this one. It is set only for a redirect stub,
	// a short entry that says something like "Moved to new-name".
	MovedTo string
	Digest  uint64 // a hash of all the entry's files
	Bundle  []File
	// BodyLines and BundleLines hold a sample of the hashes of the starts and ends of lines, in the
	// body and in the bundled Markdown files. BodyLines is sorted and has no duplicates.
	BodyLines, BundleLines []uint32

	// Text holds the entry's words, as numbers in the Extractor's word table. It has the whole
	// description, even if an agent would see only the start.
	Text   prose.Text
	Fences []prose.Span // the code fences in the body

	// Mentions lists every word that would be a hand-off (a reference to another entry by name) if
	// an entry had that name. It may contain duplicates.
	Mentions              []NameKey
	InDescription, InBody []Sentence
	// Superseded lists the names in statements that one entry replaces another, such as "replaced
	// by new-name". They may replace this entry or be replaced by it.
	Superseded []NameKey

	SeenAt []action.Sighting // the entry's actions, in order of first use, with file and line
	// Repeats are the blocks of the body that also occur in the entry's own bundled Markdown.
	Repeats []prose.Repeat
}

// Identity holds the facts that determine an entry's name and its role in the catalog, such as an
// original, a deliberate copy or an installed copy.
type Identity struct {
	FolderName   string // for a single-file entry, the file's name without its suffix
	DeclaredName string // the name in the front matter, or "" if it equals FolderName apart from case
	IsInstalled  bool   // its front matter names the repository that it was installed from
	Origin       string // the repository and path it was installed from, per its front matter
	HasMoved     bool   // its body is under ShortWords words, and it says that it has moved or is deprecated
	HasBundle    bool
	// Content is a hash of the entry's description, body and bundled files. MainContent is a hash
	// of only the description and body. Both ignore the rest of the front matter.
	Content, MainContent uint64
}

// Names returns the folder's name and, if it differs, the declared name.
func (s *Facts) Names() []string {
	if s.DeclaredName == "" {
		return []string{s.FolderName}
	}
	return []string{s.FolderName, s.DeclaredName}
}

// A NameKey is the hash of a name in lower case.
type NameKey uint64

// KeyOf returns the hash of name, ignoring case.
func KeyOf(name string) NameKey { return NameKey(xxhash.Sum64String(strings.ToLower(name))) }

// A Sentence locates a sentence that mentions Name. Start and End are positions in the words of the
// description or of the body, whichever has the sentence.
type Sentence struct {
	Name       NameKey
	Start, End int32
	Offset     int32 // the byte offset of the mention in the description or body
}

// A Page is the text of one file of a skill, in the form that is used to list the differences between
// two versions of the skill.
type Page struct{ Name, FrontMatter, Text string }

// Pages returns the text of an entry's main file, followed by that of each parsed bundled file.
// Each Name is a path within the entry's folder, except that the main file's is empty.
func Pages(source corpus.Source) []Page {
	folder := path.Dir(source.Body.Path) + "/"
	pages := []Page{{"", source.FrontMatter, strings.TrimRight(source.Body.Text, " \n")}}
	for _, document := range source.Bundle {
		pages = append(pages, Page{Name: strings.TrimPrefix(document.Path, folder), Text: strings.TrimRight(document.Text, " \n")})
	}
	return pages
}

// A Depth says what to extract from an entry, in addition to the words of its main file.
type Depth struct {
	// Names is the set of entry names whose mentions are looked for. If it is nil, the Markdown is not
	// parsed at all.
	Names *handoff.Names
	// Actions says whether to read the entry's bundled files, and to search its code for actions,
	// such as the commands that it runs.
	Actions bool
}

// An Extractor reads entries and extracts their facts. It is not safe for concurrent use.
type Extractor struct {
	stages     Reading
	depth      Depth
	words      *intern.Strings
	prose      *prose.Reader
	found      []handoff.Mention // mentions found in the most recently scanned text
	mentions   []NameKey
	offsets    []int
	superseded []NameKey
}

// NewExtractor returns an Extractor that reads entries with the functions in stages, and extracts
// what depth asks for. It stores each word of a text as an integer ID, which words assigns.
func NewExtractor(stages Reading, depth Depth, words *intern.Strings) *Extractor {
	return &Extractor{stages: stages, depth: depth, words: words, prose: prose.NewReader(words)}
}

// Extract reads an entry and returns its facts and the problems with its files. The facts are nil
// if a problem is an error, or if the file is not an entry because it lacks a required description.
func (e *Extractor) Extract(files corpus.Entry) (*Facts, []corpus.Problem) {
	if !e.depth.Actions {
		files.Bundle, files.Others = nil, nil
	}
	source, problems := e.stages.ReadEntry(files)
	if files.Description == corpus.Required && source.Description == "" && !IsRefused(problems) {
		return nil, nil
	}
	contents, problems := e.parse(source, problems)
	if IsRefused(problems) {
		return nil, problems
	}
	s := &Facts{
		Identity:    Identity{FolderName: source.Name, IsInstalled: source.IsInstalled, Origin: source.Origin},
		Description: strings.Clone(source.Description), IsManual: source.IsManual,
	}
	if !strings.EqualFold(source.DeclaredName, source.Name) {
		s.DeclaredName = strings.Clone(source.DeclaredName)
	}
	s.readBundle(source)
	e.readProse(s, source, contents)
	if e.depth.Actions {
		actions, more := e.stages.Actions(contents)
		s.SeenAt, problems = actions, append(problems, more...)
		s.Fences = lists.Map(contents[0].Fences, func(fence corpus.Fence) prose.Span { return s.Text.Lines(fence.Line, fence.Lines) })
		s.sketchPages(source)
		s.Repeats = e.prose.RepeatsIn(&s.Text, source)
	}
	return s, problems
}

// parse parses the body and each bundled file of source. It returns their contents, with the body
// first, and appends any new problems to problems. It parses nothing if problems already has an
// error, or if e.depth.Names is nil.
func (e *Extractor) parse(source corpus.Source, problems []corpus.Problem) ([]corpus.Content, []corpus.Problem) {
	if e.depth.Names == nil || IsRefused(problems) {
		return nil, problems
	}
	body, more := e.stages.Parse(source.Body, corpus.Error)
	contents, problems := []corpus.Content{body}, append(problems, more...)
	for _, document := range source.Bundle {
		content, more := e.stages.Parse(document, corpus.Warning)
		contents = append(contents, content)
		problems = append(problems, more...)
	}
	return contents, problems
}

func (e *Extractor) readProse(s *Facts, source corpus.Source, contents []corpus.Content) {
	e.mentions, e.offsets, e.superseded = e.mentions[:0], e.offsets[:0], nil
	var inDescription, inBody []int
	if contents != nil {
		inDescription = e.scan(source.Description, nil)
		inBody = e.scan(contents[0].Visible, fencedIn(contents[0], source.Body.Line))
		for _, content := range contents[1:] {
			e.scan(content.Visible, fencedIn(content, 1))
		}
		e.scan(source.HandOffs, nil)
	}
	text, ofDescription, ofBody := e.prose.Split(source, inDescription, inBody)
	s.InDescription = sentences(e.mentions, inDescription, ofDescription)
	s.InBody = sentences(e.mentions[len(inDescription):], inBody, ofBody)
	s.Mentions = slices.Clone(withoutRepeats(e.mentions))
	s.Text, s.Superseded = text, e.superseded
	s.readRedirect(source)
}

// fencedIn returns a function that reports whether an offset of content is inside a code fence.
// line is the line on which content starts. The function must be called with ascending offsets.
func fencedIn(content corpus.Content, line int) func(offset int) bool {
	counted, fences := 0, content.Fences
	return func(offset int) bool {
		line += strings.Count(content.Visible[counted:offset], "\n")
		counted = offset
		for len(fences) > 0 && fences[0].Line+fences[0].Lines <= line {
			fences = fences[1:]
		}
		return len(fences) > 0 && fences[0].Line <= line
	}
}

// scan records in e the possible hand-offs (references to other entries by name) in text, and
// returns their byte offsets.
func (e *Extractor) scan(text string, isFenced func(offset int) bool) []int {
	first := len(e.offsets)
	e.found = e.stages.Mentions(e.depth.Names, text, e.found[:0])
	handOffs, superseded := handoff.Clearing(text, e.found, isFenced)
	for _, mention := range superseded {
		e.superseded = append(e.superseded, KeyOf(mention.Name))
	}
	for _, mention := range handOffs {
		e.mentions = append(e.mentions, NameKey(xxhash.Sum64String(mention.Name)))
		e.offsets = append(e.offsets, mention.Offset)
	}
	return e.offsets[first:]
}

func sentences(names []NameKey, offsets []int, spans []prose.Span) []Sentence {
	list := make([]Sentence, len(spans))
	for i, span := range spans {
		list[i] = Sentence{names[i], int32(span.Start), int32(span.End), int32(offsets[i])}
	}
	return list
}

// withoutRepeats removes most duplicates from names, in place. It may miss a few, but takes a tenth
// of the time of sorting.
func withoutRepeats(names []NameKey) []NameKey {
	var seen [1024]NameKey
	return slices.DeleteFunc(names, func(name NameKey) bool {
		slot := &seen[name%NameKey(len(seen))]
		isRepeat := *slot == name
		*slot = name
		return isRepeat
	})
}

// IsRefused reports whether any of a file's problems is an error, in which case the file is not
// compared with others.
func IsRefused(problems []corpus.Problem) bool {
	return slices.ContainsFunc(problems, corpus.Problem.IsError)
}

// ShortWords is the body length, in words, below which an entry can be a pointer: one that only
// says that it has moved, or only calls another entry.
const ShortWords = 150

var (
	// movedWords is a quick filter for saysMoved, which cannot match a text that has none of these
	// words.
	movedWords = strings.Fields("deprecated moved renamed retired obsolete redirect superseded merged replaced consolidated")
	// saysMoved matches a statement that the skill itself has moved. It must not match a skill that
	// moves files or finds deprecated code.
	saysMoved = regexp.MustCompile(`(?im)^\W*(deprecated|moved|renamed|retired|obsolete|redirect|superseded|merged|replaced)` +
		`(\W*$|[^\w ]| (to|into|by|alias|[-–—]))|` +
		`\bthis (skill|command|agent) (has|was|is)( been| now)? (moved|renamed|merged|replaced|superseded|consolidated|deprecated|retired)`)
	// namesTarget matches the new name in a statement such as "moved to new-name". The name must
	// have a hyphen or be in backticks, and must not be a path or URL.
	namesTarget = regexp.MustCompile(`(?i)\b(?:(?:moved|renamed|merged|consolidated) (?:in)?to|(?:replaced|superseded) by|use|see|open) (?:the )?\**` +
		"(?:`/?([a-z0-9][\\w-]*)`|/?([a-z0-9]+(?:-[a-z0-9]+)+)(?:$|[\\s,*)]|\\.(?:\\s|$)))")
)

func (s *Facts) readRedirect(source corpus.Source) {
	if len(s.Text.Body) >= ShortWords {
		return
	}
	text := source.Description + "\n" + source.Body.Text
	// The regular expressions are slow, so first look for one of movedWords, which few texts have.
	lower := strings.ToLower(text)
	s.HasMoved = slices.ContainsFunc(movedWords, func(word string) bool { return strings.Contains(lower, word) }) && saysMoved.MatchString(text)
	if !s.HasMoved {
		return
	}
	// If the text has a URL, the entry has moved out of this catalog, so MovedTo stays empty.
	if target := namesTarget.FindStringSubmatch(text); target != nil && !strings.Contains(text, "://") {
		s.MovedTo = strings.ToLower(target[1] + target[2])
	}
}

// Reading holds the functions that read and index a catalog, in the order in which they are called.
// Other packages call them through this struct, so that a mutant (a deliberate bug that the
// self-test must catch) can wrap any one of them.
type Reading struct {
	// Find lists the entries and feature files under roots.
	Find func(ctx context.Context, roots []corpus.Root, options corpus.Options) (corpus.Listing, error)
	// ReadFeature reads the scenarios of one feature file.
	ReadFeature func(file corpus.File, language string) ([]corpus.Scenario, []corpus.Problem)
	// ReadEntry reads an entry's front matter, body and bundled files.
	ReadEntry func(corpus.Entry) (corpus.Source, []corpus.Problem)
	// Parse splits one document into prose and code. If the document exceeds a limit of the parser,
	// Parse reports a problem whose level is refused.
	Parse func(document corpus.Document, refused corpus.Level) (corpus.Content, []corpus.Problem)
	// Mentions finds each place where text may name another entry, appends it to the slice into,
	// and returns the extended slice.
	Mentions func(names *handoff.Names, text string, into []handoff.Mention) []handoff.Mention
	// Actions lists the actions in the code of an entry's files, such as the commands that it runs
	// and the APIs that it calls.
	Actions func([]corpus.Content) ([]action.Sighting, []corpus.Problem)
	// Sift returns actions without those that match the patterns in platform, which describe
	// everyday actions that say nothing about a skill's job.
	Sift func(platform action.Patterns, actions []action.Sighting) []action.Sighting
	// Copies returns links between bodies that are copies, meaning that at least the given
	// percentage of the shorter body's text occurs in the longer.
	Copies func(shingles *prose.Shingles, percent int) []prose.Link
}
