package render

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// firstLeads is how many leads, or scenario suggestions, the text report lists by default.
const firstLeads = 5

// likeliestPairs returns every lead of a change. Without a change, it returns the five likeliest of all the notes that have a likelihood.
func (r Report) likeliestPairs() []detector.Finding {
	findings, most := leadsOfChange(r.Findings), 0
	if r.Newcomers == nil {
		findings, most = r.Findings, firstLeads
	}
	// Sort positions, since a large catalog has too many findings to copy.
	positions := lists.Filter(lists.Range(len(findings)), func(i int) bool { return findings[i].Likelihood > 0 || r.Newcomers != nil })
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(findings[b].Likelihood, findings[a].Likelihood) })
	positions, _ = lists.First(positions, most)
	return lists.Map(positions, func(i int) detector.Finding { return findings[i] })
}

func (p Printer) estimates(r Report) {
	pairs := r.likeliestPairs()
	if len(pairs) == 0 {
		return
	}
	p.line(cyan.f("likeliest pairs"), plain.f(": these are estimates, for you or your agent to read (%s)", commandLine(r.Arguments, "review")))
	for _, f := range pairs {
		at := f.Compared()
		p.line(dim.f("  %.2f ", f.Likelihood), cyan.f("%s", corpus.IDOf(f.Members[at[0]].Path)), plain.f(" and "),
			cyan.f("%s", corpus.IDOf(f.Members[at[1]].Path)), dim.f(" (%s)", f.Rule))
	}
	p.line()
}

// savings lists the notes about a suite that would save the most steps.
func (p Printer) savings(r Report) {
	notes := lists.Filter(r.Findings, func(f detector.Finding) bool {
		return f.Level == corpus.Note && f.SavedSteps > 0 && !f.Members[0].SetAside
	})
	if notes == nil {
		return
	}
	slices.SortStableFunc(notes, func(a, b detector.Finding) int { return b.SavedSteps - a.SavedSteps })
	notes, _ = lists.First(notes, firstLeads)
	p.line(cyan.f("largest savings"), plain.f(": steps that could be written once"))
	for _, f := range notes {
		p.line(dim.f("  %5s ", thousands(f.SavedSteps)), plain.f("%s ", f.Message), cyan.f("%s", location(f.Members[0])))
	}
	p.line()
}
