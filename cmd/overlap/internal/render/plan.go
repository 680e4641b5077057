package render

import (
	"fmt"
	"path"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// A Plan is the clean-up groups, and what following them would save.
type Plan struct {
	Schema                int                     `json:"schema"`
	Groups                []detector.CleanupGroup `json:"groups"`
	Dropped               int                     `json:"dropped"`
	DescriptionCharacters int                     `json:"description_characters"`
}

// NewPlan adds the groups up.
func NewPlan(groups []detector.CleanupGroup) Plan {
	plan := Plan{Schema: Schema, Groups: groups}
	for _, group := range groups {
		for _, drop := range group.Drop {
			plan.Dropped++
			plan.DescriptionCharacters += drop.DescriptionCharacters
		}
	}
	return plan
}

// Total says what the plan amounts to.
func (p Plan) Total() string {
	return fmt.Sprintf("%s, %s to drop: agents would stop loading %s of descriptions.",
		Count(len(p.Groups), "group"), Count(p.Dropped, "skill"), Count(p.DescriptionCharacters, "character"))
}

// Plan writes the top groups.
func (p Printer) Plan(plan Plan, top int) {
	const shownOwnLines = 4
	groups, more := first(plan.Groups, top)
	for _, group := range groups {
		p.line(green.f("keep "), cyan.f("%s", group.Keep), plain.f(": %s", group.Why))
		for _, drop := range group.Drop {
			p.line(yellow.f("  drop "), cyan.f("%s", drop.Path), dim.f(" (%s, %.2f)", drop.Rule, drop.Sureness))
			if len(drop.NamedBy) > 0 {
				p.Linef("    named by %s", brief(drop.NamedBy, ", ", 2*lineWidth))
			}
			lines, others := first(drop.OnlyHere, shownOwnLines)
			for _, line := range lines {
				p.line(dim.f("    only here: %s", shortened(strings.TrimPrefix(line, path.Dir(drop.Path)+"/"), lineWidth)))
			}
			if others > 0 {
				p.line(dim.f("    … and more: overlap explain %s %s --diff", corpus.IDOf(group.Keep), corpus.IDOf(drop.Path)))
			}
		}
		p.line()
	}
	p.more(more)
	p.Linef("%s Nothing was changed.", plan.Total())
	if plan.Dropped > 0 {
		p.line(dim.f("Before you drop one, move what only it has into the keeper, and point those that name it there."))
		p.line(dim.f("A same-job group is an estimate: decide it with overlap review first."))
	}
}
