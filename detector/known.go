package detector

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/known"
)

// A Waiver lets named members break one rule.
type Waiver struct {
	Rule Rule `json:"rule"`
	// Members are names, or paths of files or their folders. A finding is waived
	// only if each of its members has an entry here, so a newcomer brings it back.
	Members []string `json:"members"`
	Reason  string   `json:"reason"`
}

func (w Waiver) internal() known.Waiver {
	return known.Waiver{Rule: string(w.Rule), Members: w.Members, Reason: w.Reason}
}

// Validate says what a waiver lacks.
func (w Waiver) Validate() error { return w.internal().Validate() }

func (w Waiver) covers(f Finding) bool { return w.internal().Covers(f.internal()) }

// A Baseline is findings that are known, and no longer reported.
type Baseline struct {
	Entries []Entry

	earlier *known.Snapshot
}

// An Entry is one known finding. It has no line numbers, so lines can move.
type Entry struct {
	Rule Rule `json:"rule"`
	// Level is the finding's without Advisory and Strict. One that has become worse is new.
	Level corpus.Level `json:"level"`
	// Content is a digest of what the members have in common, where the rule has such a thing.
	Content string        `json:"content,omitempty"`
	Members []EntryMember `json:"members"`
}

// An EntryMember is known by its path, and after a rename by a sketch of its body.
type EntryMember known.Member

func (e Entry) internal() known.Entry {
	return known.Entry{Rule: string(e.Rule), Level: e.Level, Content: e.Content, Members: each(e.Members, func(m EntryMember) known.Member { return known.Member(m) })}
}

func (e Entry) covers(f Finding, exists func(path string) bool) bool {
	return e.internal().Covers(f.internal(), exists)
}

func baselineOf(entries []known.Entry) Baseline {
	return Baseline{Entries: each(entries, func(e known.Entry) Entry {
		return Entry{Rule(e.Rule), e.Level, e.Content, each(e.Members, func(m known.Member) EntryMember { return EntryMember(m) })}
	})}
}

// Baseline returns the report's findings as known, in an order that depends on nothing but them.
func (r Report) Baseline() Baseline {
	return baselineOf(known.Entries(each(r.Findings, Finding.internal)))
}

// Encode returns the baseline's file.
func (b Baseline) Encode() []byte { return known.EncodeBaseline(each(b.Entries, Entry.internal)) }

// ParseBaseline refuses a damaged or newer file whole. name is for errors.
func ParseBaseline(name string, data []byte) (Baseline, error) {
	entries, err := known.ParseBaseline(name, data)
	return baselineOf(entries), err
}
