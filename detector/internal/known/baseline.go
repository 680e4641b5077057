package known

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Baseline is findings that are known, and no longer reported.
type Baseline struct {
	Records []Record
	// Earlier is set if they are the findings of an earlier state of the catalog. Nobody keeps
	// such a baseline up, so a record of it that matches nothing is not stale.
	Earlier *Snapshot
}

// A Record is one known finding. It has no line numbers, so lines can move.
type Record struct {
	Rule finding.Rule `json:"rule"`
	// Level is the finding's without Advisory and Strict. One that has become worse is new.
	Level corpus.Level `json:"level"`
	// Content is a digest of what the members have in common, where the rule has such a thing.
	Content string   `json:"content,omitempty"`
	Members []Member `json:"members"`
}

// A Member is known by its path, and after a rename by a sketch of its body.
type Member struct {
	Path   string `json:"path"`
	Sketch string `json:"sketch,omitempty"`
}

// BaselineOf returns findings as known, in an order that depends on nothing but them.
func BaselineOf(findings []finding.Finding) Baseline {
	findings, _ = Parts(findings)
	records := make([]Record, len(findings))
	for i, f := range findings {
		records[i] = recordOf(f)
	}
	slices.SortFunc(records, func(a, b Record) int {
		byPath := slices.CompareFunc(a.Members, b.Members, func(x, y Member) int { return cmp.Compare(x.Path, y.Path) })
		return cmp.Or(rules.Order(a.Rule)-rules.Order(b.Rule), byPath, cmp.Compare(a.Content, b.Content))
	})
	return Baseline{Records: records}
}

func recordOf(f finding.Finding) Record {
	record := Record{Rule: f.Rule, Level: f.PlainLevel, Content: f.Content}
	for _, member := range f.Members {
		record.Members = append(record.Members, Member{member.Path, finding.SketchOf(member)})
	}
	return record
}

// Covers reports whether every member of the finding is one of the record's,
// perhaps renamed. exists says whether the catalog still has a file.
func (e Record) Covers(f finding.Finding, exists func(path string) bool) bool {
	sameContent := e.Content == f.Content || e.Rule == f.Rule && f.FormerContents != nil && slices.Contains(f.FormerContents(), e.Content)
	if e.Rule != f.Rule || f.PlainLevel.Compare(e.Level) < 0 || rules.Named(f.Rule).IsAboutContent && !sameContent {
		return false
	}
	atPath := map[string]int{}
	var gone []string // sketches
	for _, member := range e.Members {
		if exists(member.Path) {
			atPath[member.Path]++
		} else {
			gone = append(gone, member.Sketch)
		}
	}
	for _, member := range f.Members {
		atPath[member.Path]--
		if atPath[member.Path] >= 0 {
			continue
		}
		// A rename often comes with an edit, to the title at least.
		sketch := finding.SketchOf(member)
		was := slices.Index(gone, sketch)
		if was < 0 && sameContent {
			was = slices.IndexFunc(gone, func(old string) bool { return finding.AreAlike(old, sketch) })
		}
		if was < 0 {
			return false
		}
		gone = slices.Delete(gone, was, was+1)
	}
	return true
}
