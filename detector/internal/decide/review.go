// Package decide turns findings into what a maintainer does next: pairs to label, and skills to drop.
package decide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Run is what the gate has found in one arena.
type Run struct {
	*index.Index
	Arenas    []*index.Index // this one and the others
	Space     *likelihood.Space
	Decisions []rules.Decision
	Findings  []finding.Finding // those that are shown
}

// A Card is all that a person or a model needs to label a pair.
type Card struct {
	Left       string   `json:"left"` // a skill's folder
	Right      string   `json:"right"`
	Likelihood float64  `json:"likelihood"`
	Skills     [2]Side  `json:"skills"`
	Finding    string   `json:"finding,omitempty"` // what the gate says of the pair
	Evidence   []string `json:"evidence"`
	// Saw is what a label about the pair records.
	Saw []string `json:"-"`
}

// A Pending is an undecided pair, whose card still lacks all that needs its files read again.
type Pending struct {
	Card
	run  *Run
	a, b int
}

// Filled returns the whole card.
func (p Pending) Filled() Card {
	p.Skills, p.Saw = [2]Side{p.run.side(p.a), p.run.side(p.b)}, []string{known.Saw(p.run.Index, p.a, p.b), known.Saw(p.run.Index, p.b, p.a)}
	return p.Card
}

// A Side is one skill of a card.
type Side struct {
	Path        string   `json:"path"`
	Description string   `json:"description"`
	Headings    []string `json:"headings"`
	Opening     string   `json:"opening"`
	Words       int      `json:"words"`
}

// A card fits a screen, and a small model's context.
const (
	maxPaired       = 12 // members of one finding
	maxHeadings     = 20
	maxEvidence     = 12
	openingRunes    = 600
	describingRunes = 1200
	itemRunes       = 160
)

func (c Run) labels() map[[2]int]rules.Decision {
	labels := map[[2]int]rules.Decision{}
	for _, d := range c.Decisions {
		labels[[2]int{min(d.A, d.B), max(d.A, d.B)}] = d
	}
	return labels
}

// Undecided lists the pairs that want a label. A newcomer's nearest are among them, however low they score.
func (c Run) Undecided(newcomers []ranking.Newcomer, forJudge bool) (pairs []Pending) {
	taken, comparer, g := map[index.GroupPair]bool{}, c.Space.Comparer(), c.Grouping()
	isAsked, isJudgedDistinct := map[[2]int]bool{}, map[index.GroupPair]bool{}
	for _, d := range c.Decisions {
		if d.ByJudge && d.Label == rules.Distinct {
			isJudgedDistinct[g.PairOf(d.A, d.B)] = true
			continue
		}
		taken[g.PairOf(d.A, d.B)] = true
		isAsked[[2]int{min(d.A, d.B), max(d.A, d.B)}] = true
	}
	add := func(a, b int, f finding.Finding) {
		a, b = min(a, b), max(a, b)
		groups := g.PairOf(a, b)
		isMirror := c.AreMirrors(a, b) && c.Entries[a].Version == c.Entries[b].Version || c.MeasuredAs(a) != a || c.MeasuredAs(b) != b
		// A judge's distinct clears no error, so that pair still waits for a person.
		isSettled := isJudgedDistinct[groups] && (forJudge || f.Level != corpus.Error)
		if !c.Owns(a, b) || c.IsAside(a, b) || isMirror || isSettled || isAsked[[2]int{a, b}] || taken[groups] && groups.Low != groups.High {
			return
		}
		taken[groups] = true
		isAsked[[2]int{a, b}] = true
		pair, _ := comparer.Compare(a, b)
		card := Card{Left: c.Entries[a].ID, Right: c.Entries[b].ID, Likelihood: pair.Likelihood, Evidence: cutList(f.Texts(), maxEvidence)}
		if f.Rule != "" {
			card.Finding = fmt.Sprintf("%s %s: %s", f.Level, f.Rule, f.Message)
		}
		pairs = append(pairs, Pending{card, &c, a, b})
	}
	for _, f := range c.Findings {
		if !rules.Named(f.Rule).IsAboutPair || f.Parts != nil && f.Level == corpus.Note {
			continue
		}
		first, _ := c.At(f.Members[0].Path) // the newcomer, if there is one
		if !slices.Contains(f.Entries, first) {
			first = f.Entries[0]
		}
		for _, other := range f.Entries[:min(len(f.Entries), maxPaired)] {
			if other != first {
				add(first, other, f)
			}
		}
	}
	for _, newcomer := range newcomers {
		for _, near := range newcomer.Nearest {
			a, hasNewcomer := c.At(newcomer.Path)
			if b, hasNear := c.At(near.Path); hasNewcomer && hasNear && c.Owns(a) {
				add(a, b, finding.Finding{})
			}
		}
	}
	return pairs
}

func (c Run) side(s int) Side {
	skill := &c.Entries[s]
	source, _ := corpus.ReadEntry(corpus.Entry{Name: skill.FolderName, Main: skill.Files.Main})
	content, _ := corpus.Parse(source.Body, corpus.Warning)
	var headings, opening []string
	for _, heading := range content.Headings {
		headings = append(headings, heading.Text)
	}
	for line := range strings.Lines(content.Visible) {
		if !strings.HasPrefix(line, "#") && len(opening) < openingRunes {
			opening = append(opening, strings.Fields(line)...)
		}
	}
	return Side{
		skill.Path, rules.Cut(skill.Description, describingRunes), cutList(headings, maxHeadings),
		rules.Cut(strings.Join(opening, " "), openingRunes), len(c.Texts[s].Body),
	}
}

// cutList keeps the first items, and counts the rest in one more.
func cutList(items []string, most int) []string {
	kept := []string{}
	for _, item := range items[:min(len(items), most)] {
		kept = append(kept, rules.Cut(item, itemRunes))
	}
	if len(items) > most {
		kept = append(kept, fmt.Sprintf("… and %d more", len(items)-most))
	}
	return kept
}
