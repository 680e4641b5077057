package known

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
)

// A Baseline is a list of known findings, which are no longer reported.
type Baseline struct {
	Records []Record
	// Earlier is set if the records were computed from an earlier state of the catalog, as with
	// --base, and not read from a file. A record that matches no finding is then not reported as
	// stale, since there is no file to remove it from.
	Earlier *Snapshot
}

// A Record is one known finding. It has no line numbers, so it still matches after lines have moved.
type Record struct {
	Rule finding.Rule `json:"rule"`
	// Level is the finding's level without --advisory and --strict. A finding that has become more
	// severe counts as new.
	Level corpus.Level `json:"level"`
	// Content is a hash of what the members have in common, such as their shared actions. It is empty
	// for rules that record no such thing.
	Content string   `json:"content,omitempty"`
	Members []Member `json:"members"`
}

// A Member is one of the entries or scenarios that a recorded finding is about. It is identified by
// its path or, after a rename, by Sketch, a fingerprint of its body that survives small edits.
type Member struct {
	Path   string `json:"path"`
	Sketch string `json:"sketch,omitempty"`
}

// Paths returns the path of each skill or feature file that the recorded finding is about.
func (r Record) Paths() []string {
	return lists.Map(r.Members, func(m Member) string { return m.Path })
}

// BaselineOf returns a baseline that records findings. The records are sorted by rule (see
// rules.Order), then by their members' paths, and then by Content.
func BaselineOf(findings []finding.Finding) Baseline {
	findings, _ = Parts(findings)
	records := lists.Map(findings, recordOf)
	slices.SortFunc(records, func(a, b Record) int {
		byPath := slices.CompareFunc(a.Members, b.Members, func(x, y Member) int { return cmp.Compare(x.Path, y.Path) })
		return cmp.Or(rules.Order(a.Rule)-rules.Order(b.Rule), byPath, cmp.Compare(a.Content, b.Content))
	})
	return Baseline{Records: records}
}

func recordOf(f finding.Finding) Record {
	members := lists.Map(f.Members, func(m finding.Member) Member { return Member{m.Path, sketchOf(m)} })
	return Record{Rule: f.Rule, Level: f.PlainLevel, Content: f.Content, Members: members}
}

func sketchOf(m finding.Member) string {
	if m.Sketch == nil {
		return ""
	}
	return m.Sketch()
}

// A Presence says whether the file at a path still exists, and if so, whether the run read it.
type Presence int

// The values of Presence.
const (
	Gone      Presence = iota
	OutOfView          // it exists, but the run did not read it
	Read
)

// Covers reports whether f is the finding that r records, and is no more severe than it was. Its
// members may since have been renamed, moved or replaced by mirrors (deliberate copies), and a pair
// may now be reported under another rule. presence says whether a recorded path still exists, and
// levels is the setting of that name.
func (r Record) Covers(f finding.Finding, presence func(path string) Presence, levels map[finding.Rule]corpus.Level) bool {
	sameContent := r.Content == f.Content || r.Rule == f.Rule && f.FormerContents != nil && slices.Contains(f.FormerContents(), r.Content)
	switch {
	case subjectOf(r.Rule) != subjectOf(f.Rule) || f.PlainLevel.Compare(r.Level) < 0:
		return false
	case r.Rule != f.Rule && f.Level.Compare(r.Level) < 0 && levels[r.Rule] != f.Level:
		// The settings raise the pair's new rule, but not the one under which it was recorded.
		return false
	case rules.Named(f.Rule).IsAboutContent && !sameContent:
		return false
	case f.Members[0].IsScenario:
		return r.coversScenarios(f.Members, presence)
	default:
		return r.coversEntries(f.Members, presence)
	}
}

// subjectOf returns "pair" for every rule that judges a pair of entries, and rule itself for any
// other. A pair is reported under only one such rule at a time, so a baseline record made under one
// of them must match a finding under another.
func subjectOf(rule finding.Rule) finding.Rule {
	if rules.Named(rule).IsAboutPair {
		return "pair"
	}
	return rule
}

// coversScenarios reports whether a finding with the given members has no more scenarios than r. It
// compares only their number: the caller has matched their content, and they may have moved between
// files. Recorded members in files that exist but were not read are not counted.
func (r Record) coversScenarios(members []finding.Member, presence func(path string) Presence) bool {
	return len(members) <= lists.Count(r.Members, func(m Member) bool { return presence(m.Path) != OutOfView })
}

// coversEntries reports whether each of a finding's members is a member of r, a mirror (deliberate
// copy) of one, or one that was renamed. A renamed member must have a Sketch that is similar to the
// recorded one.
func (r Record) coversEntries(members []finding.Member, presence func(path string) Presence) bool {
	atPath := map[string]int{}
	// gone has a sketch (a fingerprint of the body that survives small edits) of each recorded member
	// whose path no longer exists.
	var gone []string
	for _, member := range r.Members {
		atPath[member.Path]++
		if presence(member.Path) == Gone {
			gone = append(gone, member.Sketch)
		}
	}
	isRecorded := func(path string) bool {
		return slices.ContainsFunc(r.Members, func(m Member) bool { return m.Path == path })
	}
	for _, member := range members {
		atPath[member.Path]--
		if atPath[member.Path] >= 0 {
			continue
		}
		if !isRecorded(member.Path) && slices.ContainsFunc(member.Mirrors, isRecorded) {
			continue
		}
		// The member may have been renamed. That often comes with a small edit, if only to the title,
		// so accept a similar body too.
		sketch := sketchOf(member)
		was := slices.Index(gone, sketch)
		if was < 0 {
			was = slices.IndexFunc(gone, func(old string) bool { return finding.AreAlike(old, sketch) })
		}
		if was < 0 {
			return false
		}
		gone = slices.Delete(gone, was, was+1)
	}
	return true
}

// Match reports, for each finding, whether some record covers it, and for each record, whether it
// covers some finding. It decides by calling covers with an index into records and one into findings.
// To save time, it tries only the records that share content or a member with the finding, or that
// have a member whose file is gone.
func Match(records []Record, findings []finding.Finding, presence func(path string) Presence, covers func(record, finding int) bool) (isKnown, isUsed []bool) {
	byClue := indexRecords(records, presence)
	isKnown, isUsed = make([]bool, len(findings)), make([]bool, len(records))
	for i, f := range findings {
		// Collect the clues (content hashes, paths and sketches) under which a matching record could
		// be indexed. One skill can be in thousands of records, so try the clue with the fewest
		// first.
		rule, clues := subjectOf(f.Rule), []string{f.Content}
		if f.FormerContents != nil {
			clues = append(clues, f.FormerContents()...)
		}
		for _, member := range f.Members[:min(len(f.Members), 2)] {
			clues = append(append(clues, member.Path), member.Mirrors...)
			if len(byClue[recordKey{rule, memberGone}]) > 0 {
				clues = append(clues, memberGone+sketchOf(member))
			}
		}
		slices.SortStableFunc(clues, func(a, b string) int { return len(byClue[recordKey{rule, a}]) - len(byClue[recordKey{rule, b}]) })
		for _, clue := range append(clues, memberGone) {
			for _, record := range byClue[recordKey{rule, clue}] {
				if covers(record, i) {
					isUsed[record], isKnown[i] = true, true
				}
			}
			if isKnown[i] {
				break
			}
		}
	}
	return isKnown, isUsed
}

// A recordKey is a key of the index that Match uses to find the baseline records that could cover a
// finding.
type recordKey struct {
	rule finding.Rule
	clue string // Record.Content, a member's path, or memberGone with an optional sketch appended
}

const memberGone = "\x00"

func indexRecords(records []Record, presence func(path string) Presence) map[recordKey][]int {
	index := map[recordKey][]int{}
	for i, record := range records {
		clues := map[string]bool{}
		for _, member := range record.Members {
			if rules.Named(record.Rule).IsAboutContent {
				clues[record.Content] = true
				continue
			}
			clues[member.Path] = true // Even if the member is gone, a stub may be left there.
			if presence(member.Path) == Gone {
				clues[memberGone], clues[memberGone+member.Sketch] = true, true
			}
		}
		for clue := range clues {
			key := recordKey{subjectOf(record.Rule), clue}
			index[key] = append(index[key], i)
		}
	}
	return index
}

// Parts splits findings into the units that baselines and waivers refer to. wholeOf[i] is the index
// in findings that parts[i] came from. Most findings are a single part. One about two folders that
// mirror each other has a part for each skill that they share, so that a record about a skill applies
// whether it is reported alone or with its folder.
func Parts(findings []finding.Finding) (parts []finding.Finding, wholeOf []int) {
	for i, f := range findings {
		if f.Parts == nil {
			parts, wholeOf = append(parts, f), append(wholeOf, i)
			continue
		}
		byPath := lists.ByKey(f.Members, func(m finding.Member) string { return m.Path })
		for _, paths := range f.Parts {
			f.Members = lists.Map(paths, func(path string) finding.Member { return byPath[path][0] })
			parts, wholeOf = append(parts, f), append(wholeOf, i)
		}
	}
	return parts, wholeOf
}

// FullyMatched reports, for each of n findings, whether all of its parts are covered. Part i belongs
// to finding wholeOf[i], and is covered if isCovered[i] is true. See Parts.
func FullyMatched(n int, wholeOf []int, isCovered []bool) []bool {
	wholes := slices.Repeat([]bool{true}, n)
	for part, whole := range wholeOf {
		wholes[whole] = wholes[whole] && isCovered[part]
	}
	return wholes
}

const baselineVersion = 1

// Encode returns the baseline as JSON, with one member on each line, so that a diff shows which
// members were added or removed.
func (b Baseline) Encode() []byte {
	records := strings.Join(lists.Map(b.Records, Record.encode), ",")
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [%s\n  ]\n}\n", baselineVersion, records)
}

func (r Record) encode() string {
	members := lists.Map(r.Members, func(m Member) string {
		return "\n      {\"path\": " + quoted(m.Path) + optionalField("sketch", m.Sketch) + "}"
	})
	return fmt.Sprintf("\n    {\"rule\": %q, \"level\": %q%s, \"members\": [%s\n    ]}", r.Rule, r.Level, optionalField("content", r.Content), strings.Join(members, ","))
}

// optionalField returns a JSON field with a comma before it, or "" if value is empty.
func optionalField(name, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(", %q: %s", name, quoted(value))
}

func quoted(s string) string {
	data, _ := json.Marshal(s) // A string always encodes.
	return string(data)
}

// ParseBaseline parses a baseline file. A file that is damaged, or has a newer version, is an
// error, and is never read in part. name is used in error messages.
func ParseBaseline(name string, data []byte) (Baseline, error) {
	records, err := parseRecords(data)
	if err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			name = fmt.Sprintf("%s:%d", name, 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
		}
		return Baseline{}, fmt.Errorf("%s: not a usable baseline: %w", name, err)
	}
	return Baseline{Records: records}, nil
}

func parseRecords(data []byte) ([]Record, error) {
	var file struct {
		Version  int             `json:"version"`
		Findings json.RawMessage `json:"findings"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if err := yamlmap.CheckVersion(file.Version, baselineVersion); err != nil {
		return nil, err
	}
	var records []Record
	if err := json.Unmarshal(file.Findings, &records); err != nil || records == nil {
		return nil, errors.New(`"findings" must be a list of findings`)
	}
	for i, record := range records {
		switch {
		case !slices.Contains(rules.Names(), record.Rule):
			return nil, fmt.Errorf("finding %d has the unknown rule %q", i+1, record.Rule)
		case !slices.Contains([]corpus.Level{corpus.Error, corpus.Warning, corpus.Note}, record.Level):
			return nil, fmt.Errorf("finding %d has the unknown level %q", i+1, record.Level)
		case len(record.Members) == 0 || slices.Contains(record.Paths(), ""):
			return nil, fmt.Errorf("finding %d needs members, each with a path", i+1)
		}
	}
	return records, nil
}
