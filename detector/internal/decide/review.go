// Package decide turns findings into what a maintainer does next: pairs to label, and skills to drop.
package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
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
	Space     *likelihood.Space
	Decisions []rules.Decision
	IsOneJob  func(likelihood.Pair) bool // as fork or same-job would have it
	Findings  []finding.Finding          // those that are shown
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

	a, b int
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

func (c Run) labels() map[[2]int]string {
	labels := map[[2]int]string{}
	for _, d := range c.Decisions {
		labels[[2]int{min(d.A, d.B), max(d.A, d.B)}] = d.Label
	}
	return labels
}

// Review returns the top undecided pairs, likeliest first, and how many there are. A newcomer's nearest are among them, however low they score.
func (c Run) Review(newcomers []ranking.Newcomer, top int, forJudge bool) (cards []Card, total int) {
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
	cards = []Card{}
	add := func(a, b int, f finding.Finding) {
		a, b = min(a, b), max(a, b)
		groups := g.PairOf(a, b)
		isMirror := c.AreMirrors(a, b) && c.Entries[a].Version == c.Entries[b].Version || c.Entries[a].IsTranslation || c.Entries[b].IsTranslation
		// A judge's distinct clears no error, so that pair still waits for a person.
		isSettled := isJudgedDistinct[groups] && (forJudge || f.Level != corpus.Error)
		if !c.Owns(a, b) || isMirror || isSettled || isAsked[[2]int{a, b}] || taken[groups] && groups.Low != groups.High {
			return
		}
		taken[groups] = true
		isAsked[[2]int{a, b}] = true
		pair, _ := comparer.Compare(a, b)
		card := Card{Likelihood: pair.Likelihood, Evidence: cutList(f.Texts(), maxEvidence), a: a, b: b}
		if f.Rule != "" {
			card.Finding = fmt.Sprintf("%s %s: %s", f.Level, f.Rule, f.Message)
		}
		cards = append(cards, card)
	}
	for _, f := range c.Findings {
		if !rules.Named(f.Rule).IsAboutPair || f.IsOfTrees {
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
	slices.SortStableFunc(cards, func(p, q Card) int { return cmp.Compare(q.Likelihood, p.Likelihood) })
	total = len(cards)
	if top > 0 {
		cards = cards[:min(total, top)]
	}
	parallel.For(len(cards), func(i int) {
		card := &cards[i]
		card.Skills, card.Saw = [2]Side{c.side(card.a), c.side(card.b)}, []string{known.Saw(c.Index, card.a, card.b), known.Saw(c.Index, card.b, card.a)}
		card.Left, card.Right = c.Entries[card.a].ID, c.Entries[card.b].ID
	})
	return cards, total
}

func (c Run) side(s int) Side {
	skill := &c.Entries[s]
	source, _ := c.Config.Reread(corpus.Entry{Name: skill.Name, Main: skill.Files.Main})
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
	return Side{skill.Path, rules.Cut(skill.Description, describingRunes), cutList(headings, maxHeadings), rules.Cut(strings.Join(opening, " "), openingRunes), len(c.Texts[s].Body)}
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
