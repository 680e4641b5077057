package render

import "github.com/overlap-lint/overlap/calibrate"

// History writes the commits that the gate would have blocked.
func (p Printer) History(h calibrate.History) {
	commits, removed := 0, 0
	for i, block := range h.Blocked {
		if i == 0 || block.Commit != h.Blocked[i-1].Commit {
			commits++
			p.line(yellow.f("%.10s", block.Commit), plain.f(" %s", shortened(block.Subject, lineWidth)))
		}
		fate := plain.f(" (all still there)")
		if block.SinceRemoved {
			fate, removed = green.f(" (one was removed since)"), removed+1
		}
		p.line(bold.f("  %s", block.Rule), plain.f(": %s", block.Message), fate)
		p.line(dim.f("    %s", brief(block.Members, ", ", 2*lineWidth)))
	}
	if commits > 0 {
		p.line()
	}
	p.Linef("Of the last %s to the catalog, the gate would have blocked %d, with %s; a member of %d was removed since.",
		Count(h.Commits, "commit"), commits, Count(len(h.Blocked), "error"), removed)
}
