package detector

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A skill is what is kept of one, besides its prose.
type skill struct {
	name        string
	path        string // of its SKILL.md
	imported    bool
	isCandidate bool
	files       corpus.SkillFiles
	checksum    uint64     // of every file, within one run
	actions     []uint32   // in the order seen
	seenAt      []position // by action
	handOffs    []string   // the names of other skills that it names: lower case, sorted
}

type position struct {
	path string
	line int
}

func (s *skill) namesSkill(other *skill) bool {
	_, found := slices.BinarySearch(s.handOffs, strings.ToLower(other.name))
	return found
}

// A reading is what the readers of one catalog share.
type reading struct {
	stages   Stages
	need     depth
	names    *handoff.Names
	platform action.Patterns
	seed     maphash.Seed
}

func (c *catalog) newReading(need depth, names []string) reading {
	stages := c.gate.Stages
	return reading{stages, need, handoff.NewNames(names), stages.Platform(c.gate.Policy), c.seed}
}

// A skillReader turns files into signals. It is for one goroutine.
type skillReader struct {
	reading
	words, actions *intern.Strings
	prose          *prose.Reader
	bytesScanned   int64
}

func (r reading) newReader(words, actions *intern.Strings) *skillReader {
	return &skillReader{reading: r, words: words, actions: actions, prose: prose.NewReader(words)}
}

type readResult struct {
	reader   *skillReader // whose numbers it uses; nil if the skill was refused
	skill    skill
	text     prose.Text
	problems []corpus.Problem
}

func (r *skillReader) read(files corpus.SkillFiles) readResult {
	if !r.need.actions {
		files.Bundle = nil
	}
	source, problems := r.stages.ReadSkill(files)
	if isRefused(problems) {
		return readResult{problems: problems}
	}
	s := skill{name: source.Name, path: source.Body.Path, imported: source.Imported, files: files}
	if !r.need.handOffs {
		return readResult{r, s, r.prose.Read(source, nil, nil), problems}
	}
	contents, unparsed := r.parse(source)
	if problems = append(problems, unparsed...); isRefused(problems) {
		return readResult{problems: problems}
	}
	s.checksum = r.checksum(source)

	inDescription, inBody := r.findHandOffs(&s, source.Description), r.findHandOffs(&s, contents[0].Visible)
	for _, content := range contents[1:] {
		r.findHandOffs(&s, content.Visible)
	}
	slices.Sort(s.handOffs)
	s.handOffs = slices.Clone(slices.Compact(s.handOffs))

	if r.need.actions {
		problems = append(problems, r.findActions(&s, contents)...)
	}
	return readResult{r, s, r.prose.Read(source, inDescription, inBody), problems}
}

// parse returns the body's content, then the bundle's.
func (r *skillReader) parse(source corpus.Skill) ([]corpus.Content, []corpus.Problem) {
	body, problems := r.stages.Parse(source.Body, corpus.Error)
	contents := []corpus.Content{body}
	for _, document := range source.Bundle {
		content, more := r.stages.Parse(document, corpus.Warning)
		contents, problems = append(contents, content), append(problems, more...)
	}
	return contents, problems
}

func (r *skillReader) checksum(source corpus.Skill) uint64 {
	var hash maphash.Hash
	hash.SetSeed(r.seed)
	for _, file := range filesOf(source) {
		maphash.WriteComparable(&hash, file)
	}
	return hash.Sum64()
}

// A skillFile is one file of a skill, as two mirrors are compared.
type skillFile struct{ name, frontMatter, text string }

func filesOf(source corpus.Skill) []skillFile {
	folder := path.Dir(source.Body.Path) + "/"
	files := []skillFile{{path.Base(source.Body.Path), source.FrontMatter, strings.TrimRight(source.Body.Text, " \n")}}
	for _, document := range source.Bundle {
		files = append(files, skillFile{name: strings.TrimPrefix(document.Path, folder), text: strings.TrimRight(document.Text, " \n")})
	}
	return files
}

// findHandOffs records the other skills that a text names, and returns where it names them.
func (r *skillReader) findHandOffs(s *skill, text string) (offsets []int) {
	r.bytesScanned += int64(len(text))
	for _, mention := range r.stages.Mentions(r.names, text) {
		if !strings.EqualFold(mention.Name, s.name) {
			s.handOffs, offsets = append(s.handOffs, mention.Name), append(offsets, mention.Offset)
		}
	}
	return offsets
}

func (r *skillReader) findActions(s *skill, contents []corpus.Content) []corpus.Problem {
	sightings, problems := r.stages.Actions(contents)
	sightings = slices.DeleteFunc(sightings, func(sighting action.Sighting) bool { return r.platform.Match(sighting.Action) })
	s.actions, s.seenAt = make([]uint32, len(sightings)), make([]position, len(sightings))
	for i, sighting := range sightings {
		s.actions[i], s.seenAt[i] = r.actions.ID(sighting.Action), position{sighting.Path, sighting.Line}
	}
	return problems
}
