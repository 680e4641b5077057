package detector

import "slices"

// A Rule is a kind of finding.
type Rule string

// The rules. A pair is reported once, under the first that fits.
const (
	Copy           Rule = "copy"
	Subsumed       Rule = "subsumed"
	Undeclared     Rule = "undeclared"
	SameName       Rule = "same-name"
	Family         Rule = "family"
	Passage        Rule = "passage"
	Similar        Rule = "similar"
	ExactDuplicate Rule = "exact-duplicate"
	SameSteps      Rule = "same-steps"
	TitleOverlap   Rule = "title-overlap"
)

type ruleText struct {
	rule         Rule
	summary, fix string
}

var rules = []ruleText{
	{Copy, "One skill's text stands in another",
		"Keep one and delete the others. If they must differ, keep only the difference, and refer to the original."},
	{Subsumed, "A skill does nothing that another does not",
		"Merge the smaller skill into the larger, or take its work out of the larger."},
	{Undeclared, "Two skills drive the same actions, and neither names the other",
		"Merge them, or say in one of them when to use the other, by name."},
	{SameName, "Skills in different folders have one name",
		"Keep one and link the others to it. If they are different skills, rename one."},
	{Family, "Three or more skills come from one template or one boilerplate",
		"Keep the common part in one place, or generate it, so that a correction reaches every member."},
	{Passage, "One block of text is kept in several skills",
		"Move the block to one file that each skill refers to."},
	{Similar, "Two skills are close in their distinctive wording",
		"Read both. If one request could go to either, merge them or say in the descriptions which to pick."},
	{ExactDuplicate, "One scenario stands in two places",
		"Decide which folder owns the behaviour, and delete the scenario from the others."},
	{SameSteps, "Scenarios have the same steps after different Backgrounds",
		"If the Background does not change the outcome, keep one; if it does, say so in the titles."},
	{TitleOverlap, "Scenarios have one title and different steps",
		"If they specify one behaviour, keep one; if not, give them titles that tell them apart."},
}

// Rules lists the rules in order.
func Rules() []Rule {
	list := make([]Rule, len(rules))
	for i, text := range rules {
		list[i] = text.rule
	}
	return list
}

func (r Rule) order() int {
	return slices.IndexFunc(rules, func(text ruleText) bool { return text.rule == r })
}

func (r Rule) text() ruleText {
	if i := r.order(); i >= 0 {
		return rules[i]
	}
	return ruleText{}
}

// Summary says in one line what the rule finds.
func (r Rule) Summary() string { return r.text().summary }

// Fix says what to do about a finding.
func (r Rule) Fix() string { return r.text().fix }
