package detector

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// AddCleared adds a warning for each error among uncleared that the report does not have. uncleared are the findings
// of the same change under the files of its base, and clearedBy names the file that differs: "settings" or "labels".
// The warnings go before all others, and the outcome stays as it is.
func (r *Report) AddCleared(uncleared []Finding, clearedBy string) {
	var cleared []Finding
	for _, f := range uncleared {
		isReported := func(other Finding) bool {
			return (other.Level == corpus.Error || other.ClearedBy != "") && hasMembersOf(other, f)
		}
		if f.Level != corpus.Error || slices.ContainsFunc(r.Findings, isReported) {
			continue
		}
		// If the edit only lowered its level, this replaces that finding.
		r.Findings = slices.DeleteFunc(r.Findings, func(other Finding) bool { return other.ID == f.ID })
		f.Level = corpus.Warning
		f.ClearedBy = clearedBy
		f.Message += "; this would block, but the same change edits the " + clearedBy
		f.Fix = "Check that the edit to the " + clearedBy + " is meant. If it is not, undo it."
		cleared = append(cleared, f)
	}
	at := 0
	for at < len(r.Findings) && (r.Findings[at].Level == corpus.Error || r.Findings[at].ClearedBy != "") {
		at++
	}
	r.Findings = slices.Insert(r.Findings, at, cleared...)
}

// hasMembersOf reports whether f has every member of other.
func hasMembersOf(f, other Finding) bool {
	return lists.All(other.Members, func(wanted Member) bool {
		return slices.ContainsFunc(f.Members, func(m Member) bool { return m.Path == wanted.Path && m.ScenarioLine == wanted.ScenarioLine })
	})
}
