package rules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/route"
)

// SharedTrigger is the name of the rule.
const SharedTrigger finding.Rule = "shared-trigger"

var sharedTriggerRule = Definition{
	Name:        SharedTrigger,
	Summary:     "Descriptions quote the same trigger phrase",
	Fix:         "Leave the phrase in one description, or say in one when to use the other, by name.",
	Level:       corpus.Note,
	IsAboutPair: true,
	IsEstimate:  true,
	find:        (*Pass).findSharedTriggers,
}

// mostPairedHolders is the largest number of entries quoting the same phrase for which each pair
// gets its own finding. More entries get a single finding, since their pairs would fill a screen.
const mostPairedHolders = 4

func (p *Pass) findSharedTriggers() []finding.Finding {
	type sharing struct {
		phrase  string
		entries []int
	}
	var all []sharing
	holders := p.triggerHolders()
	for _, phrase := range slices.Sorted(maps.Keys(holders)) {
		entries := holders[phrase]
		if len(entries) > mostPairedHolders {
			all = append(all, sharing{phrase, entries})
			continue
		}
		for i, b := range entries {
			for _, a := range entries[:i] {
				if p.HandOffPlace(a, b) != index.InDescription && !p.AreNamesakes(a, b) {
					all = append(all, sharing{phrase, []int{a, b}})
				}
			}
		}
	}
	return lists.Map(lists.GroupBy(all, func(s sharing) string { return fmt.Sprint(s.entries) }), func(same []sharing) finding.Finding {
		return p.aboutTrigger(same[0].entries, lists.Map(same, func(s sharing) string { return strconv.Quote(s.phrase) }))
	})
}

// triggerHolders maps each phrase that several descriptions quote, such as "review my PR", to the
// entries that offer to handle it. A skill with its copies and mirrors is listed once.
func (p *Pass) triggerHolders() map[string][]int {
	holders := map[string][]int{}
	for _, s := range p.Where((*index.Entry).IsPickable) {
		for _, phrase := range route.Triggers(p.Entries[s].Seen) {
			holders[phrase] = append(holders[phrase], s)
		}
	}
	maps.DeleteFunc(holders, func(_ string, quoters []int) bool { return len(quoters) < 2 })
	for phrase, quoters := range holders {
		serving := lists.Filter(quoters, func(s int) bool { return p.serves(s, phrase) })
		holders[phrase] = lists.UniqueBy(serving, func(s int) int { return p.Grouping().GroupOf[s] })
	}
	return holders
}

// serves reports whether the description of entry s, which quotes phrase, offers to handle it. It
// is false if the description quotes the phrase only to say what the entry is not for.
func (p *Pass) serves(s int, phrase string) bool {
	served, declined := route.Clauses(p.Entries[s].Seen)
	return declined == "" || slices.Contains(route.Triggers(served), phrase)
}

func (p *Pass) aboutTrigger(entries []int, phrases []string) finding.Finding {
	f := finding.Finding{Entries: entries, Score: 1, Evidence: finding.Items(phrases...), Weight: float64(len(phrases))}
	f.Message = p.named(entries...) + " quote the same trigger"
	if len(entries) == 2 {
		f.Message += p.whereHandedOff(entries[0], entries[1])
	}
	return f
}
