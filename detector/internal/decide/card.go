package decide

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/route"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/shape"
)

// A Card is all that a person or a model needs to label a pair.
type Card struct {
	Left       string  `json:"left"` // a skill's folder
	Right      string  `json:"right"`
	Likelihood float64 `json:"likelihood"`
	Skills     [2]Side `json:"skills"`
	// SharedText is the share of the shorter body that the other has too. A reader of two descriptions cannot see that.
	SharedText    float64  `json:"shared_text"`
	SharedActions []string `json:"shared_actions"`
	HandOff       string   `json:"handoff"`           // who names the other: "", "left", "right" or "leftright"
	Finding       string   `json:"finding,omitempty"` // what the gate says of the pair
	Evidence      []string `json:"evidence"`          // the evidence for Finding
	// Sketches holds the sketches that a label about this pair records.
	Sketches []string `json:"-"`
}

// A Side is one entry of a card.
type Side struct {
	Path        string     `json:"path"`
	Name        string     `json:"name"`
	Scope       string     `json:"scope"`
	Role        shape.Role `json:"role"`
	Description string     `json:"description"`
	Headings    []string   `json:"headings"`
	Opening     string     `json:"opening"`
	Words       int        `json:"words"`
}

// These limits keep a card to about 400 tokens.
const (
	maxItems         = 10 // the most headings, actions or pieces of evidence on a card
	itemRunes        = 100
	openingRunes     = 200
	descriptionRunes = 500
)

// Card reads the pair's files again, and returns its card. It is safe for concurrent use.
func (p Pending) Card() Card {
	x := p.queue.Index
	actions := ranking.Describe(x, x.Pair(p.a, p.b))
	card := Card{
		Left: p.Left, Right: p.Right, Likelihood: p.Likelihood, Skills: [2]Side{p.queue.side(p.a), p.queue.side(p.b)},
		SharedText:    finding.Round(x.Shingles().Compare(p.a, p.b).Containment()),
		SharedActions: cutList(actions.Shared), HandOff: actions.HandOff, Evidence: cutList(p.finding.Texts()),
		Sketches: known.LabelFor(x, p.a, p.b).Sketches,
	}
	if f := p.finding; f.Rule != "" {
		card.Finding = fmt.Sprintf("%s %s: %s", f.Level, f.Rule, f.Message)
	}
	return card
}

func (q *Queue) side(s int) Side {
	var headings, opening []string
	for _, line := range q.proseLines(s) {
		switch title := strings.TrimLeft(line, "# "); {
		case q.templateLines()[line] || contentsLine.MatchString(line) || line[0] == '|':
		case line[0] == '#':
			headings = append(headings, title)
		case len(opening) < openingRunes:
			opening = append(opening, strings.Fields(line)...)
		}
	}
	e := &q.Entries[s]
	return Side{
		Path: e.Path, Name: e.Name, Scope: e.Scope, Role: e.Role, Description: cutDescription(e.Description),
		Headings: cutList(headings), Opening: rules.Cut(strings.Join(opening, " "), openingRunes), Words: len(q.Texts[s].Body),
	}
}

// contentsLine matches the heading of a table of contents, or an item that links to a place on the same page.
var contentsLine = regexp.MustCompile(`(?i)^#+ *(table of )?contents$|^([-*+]|\d+\.) +\**\[[^]]*\]\(#`)

// proseLines returns the lines of an entry's body that are not blank, and not in or around a fence.
func (r Run) proseLines(s int) []string {
	source := r.mainFile(s)
	content, _ := corpus.Parse(source.Body, corpus.Warning)
	lines := strings.Split(content.Visible, "\n")
	for _, fence := range content.Fences {
		opening := fence.Line - 1 - source.Body.Line
		clear(lines[min(max(opening, 0), len(lines)):min(opening+fence.Lines+2, len(lines))])
	}
	return lists.Filter(lists.Map(lines, strings.TrimSpace), func(line string) bool { return line != "" })
}

// mainFile reads an entry again, without its bundle.
func (r Run) mainFile(s int) corpus.Source {
	source, _ := corpus.ReadEntry(corpus.Entry{Main: r.Entries[s].Files.Main}) // The run has reported its problems.
	return source
}

// findTemplateLines returns the lines, such as "## When to use", that say nothing about an entry because many have them:
// three entries or more, and a tenth of an even sample of the catalog.
func (r Run) findTemplateLines() map[string]bool {
	const sampleSize = 200
	holders, sampled := map[string]int{}, 0
	groups := r.Grouping().Groups // Copies count once.
	for i := 0; i < len(groups); i += 1 + len(groups)/sampleSize {
		sampled++
		for _, line := range lists.Set(r.proseLines(groups[i][0])) {
			holders[line]++
		}
	}
	isTemplate := map[string]bool{}
	for line, n := range holders {
		isTemplate[line] = n >= 3 && 10*n >= sampled
	}
	return isTemplate
}

// cutDescription shortens a long description, but keeps what it says that the entry is not for. That usually comes last.
func cutDescription(description string) string {
	cut := rules.Cut(description, descriptionRunes)
	_, declines := route.Clauses(description)
	declines = strings.TrimSpace(declines)
	if cut != description && !strings.Contains(cut, declines) {
		return cut + " " + rules.Cut(declines, descriptionRunes)
	}
	return cut
}

// cutList truncates a list, and adds an item that says how many were left out.
func cutList(items []string) []string {
	kept, more := lists.First(items, maxItems)
	kept = lists.Map(kept, func(item string) string { return rules.Cut(item, itemRunes) })
	if more > 0 {
		kept = append(kept, fmt.Sprintf("… and %d more", more))
	}
	return kept
}
