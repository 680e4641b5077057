package facts

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/stage"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Depth is how much of an entry is read, besides the words of its main file.
type Depth struct {
	// Names are those whose mentions are looked for. If it is nil, nothing is parsed.
	Names *handoff.Names
	// Actions is true if the bundle is read, and the code is searched for actions.
	Actions bool
}

// An Extractor reads entries and extracts their facts. It is not safe for concurrent use.
type Extractor struct {
	stages     stage.Reading
	depth      Depth
	words      *intern.Strings
	prose      *prose.Reader
	found      []handoff.Mention // mentions found in the most recently scanned text
	mentions   []NameKey
	offsets    []int
	superseded []NameKey

	BytesScanned int64
}

// NewExtractor returns an Extractor that numbers words in the table words.
func NewExtractor(stages stage.Reading, depth Depth, words *intern.Strings) *Extractor {
	return &Extractor{stages: stages, depth: depth, words: words, prose: prose.NewReader(words)}
}

// Extract reads an entry and returns its facts. They are nil if the entry cannot be judged, or if
// the file turns out not to be an entry.
func (e *Extractor) Extract(files corpus.Entry) (*Facts, []corpus.Problem) {
	if !e.depth.Actions {
		files.Bundle, files.Others = nil, nil
	}
	source, problems := e.stages.ReadEntry(files)
	if files.Description == corpus.Required && source.Description == "" && !IsRefused(problems) {
		return nil, nil
	}
	var contents []corpus.Content
	if e.depth.Names != nil && !IsRefused(problems) {
		contents, problems = e.parse(source, problems)
	}
	if IsRefused(problems) {
		return nil, problems
	}
	s := &Facts{
		Identity:    Identity{FolderName: source.Name, IsInstalled: source.IsInstalled, Origin: source.Origin},
		Description: strings.Clone(source.Description), ParsedFiles: len(source.Bundle), IsManual: source.IsManual,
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

// parse returns the body's content, then the bundle's.
func (e *Extractor) parse(source corpus.Source, problems []corpus.Problem) ([]corpus.Content, []corpus.Problem) {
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

// scan records the hand-offs in text, and returns their offsets.
func (e *Extractor) scan(text string, isFenced func(offset int) bool) []int {
	e.BytesScanned += int64(len(text))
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

// IsRefused reports whether the problems of a file keep it from being judged.
func IsRefused(problems []corpus.Problem) bool {
	return slices.ContainsFunc(problems, corpus.Problem.IsError)
}
