package rules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// SharedTrigger is the name of the rule.
const SharedTrigger finding.Rule = "shared-trigger"

var sharedTriggerRule = Definition{
	Name:        SharedTrigger,
	Summary:     "Descriptions quote the same trigger phrase",
	Fix:         "Leave the phrase in one description, or say in one when to use the other, by name.",
	Level:       corpus.Note,
	IsAboutPair: true,
	find:        (*Pass).findSharedTriggers,
}

// A phrase with more holders than this is one finding, since its pairs would fill a screen.
const mostPairedHolders = 4

func (p *Pass) findSharedTriggers() (findings []finding.Finding) {
	holders, placeOf := p.triggerHolders(), map[string]int{}
	add := func(phrase string, entries ...int) {
		key := fmt.Sprint(entries)
		if _, exists := placeOf[key]; !exists {
			placeOf[key], findings = len(findings), append(findings, p.aboutTrigger(entries))
		}
		f := &findings[placeOf[key]]
		f.Evidence = append(f.Evidence, finding.Items(strconv.Quote(phrase))...)
		f.Weight = float64(len(f.Evidence))
	}
	for _, phrase := range slices.Sorted(maps.Keys(holders)) {
		entries := holders[phrase]
		if len(entries) > mostPairedHolders {
			add(phrase, entries...)
			continue
		}
		for i, b := range entries {
			for _, a := range entries[:i] {
				if p.HandOffPlace(a, b) != index.InDescription && !p.AreNamesakes(a, b) {
					add(phrase, a, b)
				}
			}
		}
	}
	return findings
}

// triggerHolders lists the entries that quote each phrase. One stands for its copies and mirrors.
func (p *Pass) triggerHolders() map[string][]int {
	type holding struct {
		phrase string
		group  int
	}
	holders, isHeld := map[string][]int{}, map[holding]bool{}
	quoted := make([][]string, len(p.Entries))
	parallel.For(len(quoted), func(s int) {
		if e := &p.Entries[s]; !e.IsManual && !e.IsTranslation {
			quoted[s] = p.Triggers(e.Seen)
		}
	})
	for s, phrases := range quoted {
		for _, phrase := range phrases {
			if key := (holding{phrase, p.Grouping().GroupOf[s]}); !isHeld[key] {
				isHeld[key], holders[phrase] = true, append(holders[phrase], s)
			}
		}
	}
	return holders
}

func (p *Pass) aboutTrigger(entries []int) finding.Finding {
	f := finding.Finding{Entries: entries, Score: 1, Message: p.Counted(entries) + " quote the same trigger"}
	if a, b := entries[0], entries[1]; len(entries) == 2 {
		f.Message = fmt.Sprintf("%s and %s quote the same trigger%s", p.Entries[a].Name, p.Entries[b].Name, p.whereHandedOff(a, b))
	}
	return f
}
