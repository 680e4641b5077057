// Package finding defines what the rules report: a Finding with its members and evidence. It also
// computes the IDs and sketches by which a finding is recognised in a later run.
package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A Rule is the name of a kind of finding.
type Rule string

// A Finding is one case of duplication.
type Finding struct {
	ID       string       `json:"id"` // the same on every run, and when lines move
	Rule     Rule         `json:"rule"`
	Level    corpus.Level `json:"level"`
	Score    float64      `json:"score"`
	Members  []Member     `json:"members"`
	Evidence []Evidence   `json:"evidence"`
	Message  string       `json:"message"`
	Fix      string       `json:"fix"`
	// HandOff says where one entry of a pair names the other: "description", "past-cut" (in the
	// part of a long description that an agent does not see) or "body". It is empty if neither
	// names the other.
	HandOff string `json:"hand_off,omitempty"`
	// IsLead is true if the finding is a note that suggests a duplicate on the basis of an
	// estimate, so that someone must read the entries to decide.
	IsLead bool `json:"lead,omitempty"`
	// Likelihood estimates, from 0 to 1, whether two entries do the same job. Only notes have it.
	Likelihood float64 `json:"likelihood,omitempty"`
	// ClearedBy is set if the change being checked would have caused this error, but also edited
	// the settings or the labels so that it does not block. It is "settings" or "labels".
	ClearedBy string `json:"cleared_by,omitempty"`
	// LoadedBy lists the agents to which the finding applies. It is set only under --installed.
	LoadedBy []string `json:"loaded_by,omitempty"`

	// Entries holds the positions in the index of the skills, commands or agents that the rule
	// compared. It is nil for a finding about scenarios.
	Entries []int `json:"-"`
	// Pool identifies the index that Entries refers to. A run has one index for each set of entries
	// that are compared with each other, and index 0 has the skills.
	Pool int `json:"-"`
	// Copies holds the positions in the index of entries that are copies of those in Entries. The
	// finding applies to them too, so they are also members.
	Copies []int `json:"-"`
	// IsOfCopies is true if the members are all copies of one text, and the finding applies to the
	// whole set and not only to one pair.
	IsOfCopies bool `json:"-"`
	// Parts is set if the finding summarises several smaller ones. For example, a finding about two
	// folders that mirror each other has one part for each skill. Each part lists the paths of its
	// members.
	Parts [][]string `json:"-"`
	// Between holds the two members that the evidence compares. It is always set if the finding has
	// more than two members.
	Between []Member `json:"-"`
	// SameFiles is set if the members are in different feature files that have all the same
	// scenarios. It is a hash of those files' paths, so findings about the same files have the same
	// value.
	SameFiles string `json:"-"`
	// SavedSteps is how many Gherkin steps the fix would remove from the feature files. It is 0 for
	// rules that do not count them.
	SavedSteps int `json:"-"`
	// Weight orders the findings of one rule, heaviest first. By default it is the score.
	Weight float64 `json:"-"`

	// Content is a digest of what the members have in common, such as the shared actions. It is empty
	// for rules that have no such thing.
	Content string `json:"-"`
	// FormerContents, if set, returns Content as earlier releases computed it, so that the baseline
	// files that they wrote still match this finding.
	FormerContents func() []string `json:"-"`
	// Identity is the part of the ID that separates several findings of one rule about the same
	// files. It is usually Content, or empty.
	Identity string `json:"-"`
	// PlainLevel is the level that the finding would have without --advisory, --strict and the
	// setting "levels". Baselines record it.
	PlainLevel corpus.Level `json:"-"`
}

// Has reports whether one of the finding's members has the given path.
func (f Finding) Has(path string) bool {
	return slices.ContainsFunc(f.Members, func(m Member) bool { return m.Path == path })
}

// IsError reports whether the finding blocks.
func (f Finding) IsError() bool { return f.Level == corpus.Error }

// IsChanged reports whether some member was named by --candidate, or was added or edited since the
// --base commit. Only such findings can block a change.
func (f Finding) IsChanged() bool {
	return slices.ContainsFunc(f.Members, func(m Member) bool { return m.New || m.Edited })
}

// Texts returns the Text of each item of f.Evidence.
func (f Finding) Texts() []string {
	return lists.Map(f.Evidence, func(item Evidence) string { return item.Text })
}

// A Member is one skill or scenario of a finding.
type Member struct {
	Kind string `json:"kind"` // the entry's kind, or "scenario"
	Name string `json:"name"`
	// Called is the name by which an agent calls the entry. It is set only under --installed.
	Called   string `json:"called,omitempty"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	EndLine  int    `json:"end_line,omitempty"`
	SeenAt   string `json:"seen_at,omitempty"` // path:line of the evidence, if that is in a bundled file
	Imported bool   `json:"imported,omitempty"`
	SetAside bool   `json:"set_aside,omitempty"`
	// Description is set if the finding is about two skills.
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"` // a scenario's tags, including inherited ones
	// New is true if --candidate named the member, or the --base commit did not have it. Edited is
	// true if that commit had a different version.
	New    bool `json:"new,omitempty"`
	Edited bool `json:"edited,omitempty"`

	// SeenPath and SeenLine are the parts of SeenAt.
	SeenPath   string `json:"-"`
	SeenLine   int    `json:"-"`
	IsScenario bool   `json:"-"`
	// ScenarioLine is the line on which the scenario starts. Line may instead point into the
	// scenario, for example at a row of its Examples.
	ScenarioLine int `json:"-"`
	// Spans holds the first and last line of each Background that applies to a scenario, followed
	// by those of the scenario itself.
	Spans [][2]int `json:"-"`

	// Marked holds the first and last line of each part of a scenario that the finding is about,
	// such as a row of Examples. It is empty if the finding is about the whole scenario.
	Marked [][2]int `json:"-"`

	// Mirrors holds the paths of the member and of its deliberate copies, such as the same skill
	// packaged for another agent. It is set only for matching against waivers and baselines.
	Mirrors []string `json:"-"`

	// Sketch returns a short hash of the entry's body that changes little when the body is edited.
	// It is a function because only a baseline needs the result. It is nil for a scenario.
	Sketch func() string `json:"-"`
}

// SetSeenAt records that the member's evidence is at a line of one of its bundled files.
func (m *Member) SetSeenAt(path string, line int) {
	m.SeenPath, m.SeenLine = path, line
	m.SeenAt = fmt.Sprintf("%s:%d", path, line)
}

// PathsOf returns the path of each of members.
func PathsOf(members []Member) []string {
	return lists.Map(members, func(m Member) string { return m.Path })
}

// ID returns a finding's ID, which is the same on every run and does not depend on line numbers.
// content separates several findings of one rule about the same files, and is otherwise empty.
func ID(rule Rule, content string, paths []string) string {
	if content == "" {
		return Digest(append([]string{string(rule)}, paths...)...)
	}
	return Digest(append([]string{string(rule), content}, paths...)...)
}

// Digest returns a short hash of parts. Baselines store it, so it must not change.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// Round rounds a score to the precision that reports show.
func Round(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// NewFirst sorts members so that new ones come first, then edited ones, and then the rest.
func NewFirst(members []Member) {
	slices.SortStableFunc(members, func(a, b Member) int {
		return cmp.Or(lists.TrueFirst(a.New, b.New), lists.TrueFirst(a.Edited, b.Edited))
	})
}

// Compared returns the positions in Members of the two members that the evidence is about.
func (f Finding) Compared() [2]int {
	places := [2]int{0, min(1, len(f.Members)-1)}
	for i, wanted := range f.Between {
		places[i] = slices.IndexFunc(f.Members, func(m Member) bool { return m.Path == wanted.Path && m.Line == wanted.Line })
		if places[i] < 0 {
			return [2]int{0, 1}
		}
	}
	return places
}

// HasScenario reports whether one of the finding's members is the scenario wanted, or a part of it
// such as a row of its Examples.
func (f Finding) HasScenario(wanted Member) bool {
	return slices.ContainsFunc(f.Members, func(m Member) bool { return m.Path == wanted.Path && m.ScenarioLine == wanted.Line })
}

// IDWith returns the ID that the finding would have if each member's path p were spell(p).
func (f Finding) IDWith(spell func(path string) string) string {
	return ID(f.Rule, f.Identity, slices.Sorted(slices.Values(lists.Map(PathsOf(f.Members), spell))))
}

// MakeIDsUnique changes the IDs of findings that would otherwise have the same one, such as those
// about a block that occurs three times in one skill. The first keeps its ID.
func MakeIDsUnique(findings []Finding) {
	seen := make(map[string]int, len(findings))
	for i := range findings {
		f := &findings[i]
		seen[f.ID]++
		if seen[f.ID] > 1 {
			f.Identity += "#" + strconv.Itoa(seen[f.ID])
			f.ID = ID(f.Rule, f.Identity, PathsOf(f.Members))
		}
	}
}

// Evidence is one fact that supports a finding.
type Evidence struct {
	Text string
	// Spelling is the string that the HTML report highlights in the members' lines. It is set only
	// if Text is an action: for "cmd:restic", it is "restic".
	Spelling string
	// IsLine is true if the text is printed on its own line. Other evidence is printed as a
	// comma-separated list.
	IsLine bool
	// IsInMessage is true if the finding's message already contains the text.
	IsInMessage bool
}

// Items returns evidence that is printed as a comma-separated list.
func Items(texts ...string) []Evidence {
	return lists.Map(texts, func(text string) Evidence { return Evidence{Text: text} })
}

// Lines returns evidence of which each text is printed on its own line.
func Lines(texts ...string) []Evidence {
	return lists.Map(texts, func(text string) Evidence { return Evidence{Text: text, IsLine: true} })
}

// Linef returns evidence that is printed on its own line.
func Linef(format string, arguments ...any) Evidence {
	return Evidence{Text: fmt.Sprintf(format, arguments...), IsLine: true}
}

// Actions returns an item of evidence for each action, such as "cmd:restic". An item's Spelling is
// the action's name, "restic", unless that is shorter than three bytes.
func Actions(actions []string) []Evidence {
	list := Items(actions...)
	for i, action := range actions {
		kind, name, _ := strings.Cut(action, ":")
		if kind == "api" {
			name = name[strings.LastIndexByte(name, '.')+1:] // Drop the module, which code may import under an alias.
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

// sketchBytes is the length of the hash that Sketch returns, before hexadecimal encoding. Baseline
// files store these hashes, so changing how they are computed changes the file format.
const sketchBytes = 16

// Sketch returns a MinHash of a body's three-word sequences, in hexadecimal. The share of bytes in
// which two sketches agree estimates the share of sequences that their bodies have in common.
func Sketch(body []string) string {
	var least [sketchBytes]uint64
	for i := range least {
		least[i] = math.MaxUint64
	}
	var previous, beforeThat uint64
	for _, spelling := range body {
		var word uint64
		for _, b := range []byte(spelling) {
			word = (word ^ uint64(b)) * 0x100000001b3
		}
		run := intern.Mix(word + intern.Mix(previous+intern.Mix(beforeThat)))
		for i := range least {
			least[i] = min(least[i], intern.Mix(run+uint64(i)))
		}
		beforeThat, previous = previous, word
	}
	var sketch [sketchBytes]byte
	for i, hash := range least {
		sketch[i] = byte(hash)
	}
	return hex.EncodeToString(sketch[:])
}

// AreAlike reports whether two sketches agree in more than half of their bytes, which suggests
// versions of the same text.
func AreAlike(a, b string) bool { return 2*Agreed(a, b) > sketchBytes }

// Agreed returns the number of positions at which the hexadecimal sketches a and b have the same
// byte.
func Agreed(a, b string) (agreed int) {
	for i := 0; i+2 <= min(len(a), len(b)); i += 2 {
		if a[i:i+2] == b[i:i+2] {
			agreed++
		}
	}
	return agreed
}
