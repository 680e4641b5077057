package render

import "fmt"

// A staleList is stored decisions of one kind that no longer hold.
type staleList struct {
	Title, Advice string
	Entries       []string
	More          int
}

// stale returns the lists that are not empty, each cut to top.
func (r Report) stale(top int) (lists []staleList) {
	var entries []string
	flush := func(title, advice string) {
		if shown, more := first(entries, top); len(shown) > 0 {
			lists = append(lists, staleList{title, advice, shown, more})
		}
		entries = nil
	}
	for _, entry := range r.Stale {
		paths := make([]string, len(entry.Members))
		for i, member := range entry.Members {
			paths[i] = member.Path
		}
		entries = append(entries, fmt.Sprintf("%s: %s", entry.Rule, brief(paths, ", ", 160)))
	}
	flush(thousands(len(entries))+" stale in the baseline", "they match nothing now, and --write-baseline drops them")
	for _, waiver := range r.StaleWaivers {
		entries = append(entries, fmt.Sprintf("%s: %s", waiver.Rule, brief(waiver.Members, ", ", 160)))
	}
	flush(Count(len(entries), "waiver")+" stale", "they cover nothing that was found; list every member, or delete the entry")
	for _, label := range r.StaleLabels {
		entries = append(entries, fmt.Sprintf("line %d: %s and %s, %s: %s", label.Line, label.Left, label.Right, label.Label.Label, label.Why))
	}
	flush(Count(len(entries), "label")+" stale", "label the pair again, or delete the entry")
	return lists
}
