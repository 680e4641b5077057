package shape

import (
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Calls says which entries of the whole catalog a body names.
type Calls struct {
	Skill bool // another entry that is a skill
	// Namesake is the kind of another entry with the same name, such as the skill that a command is named after, or "".
	Namesake string
	// OwnName is true if the body has the entry's own name in a way that would be a hand-off.
	OwnName bool
	// Words counts the words of the sentences that name another entry.
	Words int
}

const (
	// shortWords is the length under which a command or a redirect has no room for work of its own.
	// The longest redirect in the curated catalogs has 125 words.
	shortWords = facts.ShortWords
	// aliasWords is the same limit for a skill. It is lower because many real skills have under 150
	// words and name another skill.
	aliasWords = 50
	// titleWords is how many words an alias may have besides the sentences that call another entry.
	// It leaves room for a title and no more.
	titleWords = 10
)

func (r *reading) markPointer(i int) {
	e, s := &r.entries[i], &r.Shapes[i]
	isShort := len(e.Text.Body) < shortWords
	s.CallsNamesake = e.Calls.Namesake != "" && (isShort && e.Calls.OwnName || r.hasNameBeside(e.Text, e.Calls.Namesake))
	if s.CallsNamesake {
		s.Callee = s.Name
	} else if isShort && e.Files.Kind != corpus.Skill {
		s.Callee = r.skillAfterKeyword(e.Text)
	}
	isCaller := e.Files.Kind != corpus.Skill && e.Calls.Skill || s.Callee != ""
	hasOwnWork := len(e.Text.Body)-e.Calls.Words >= titleWords || len(e.Actions) >= action.Floor || e.HasBundle
	isAlias := e.Calls.Words > 0 && len(e.Text.Body) < aliasWords && !hasOwnWork
	s.IsPointer = e.HasMoved || isShort && isCaller || isAlias
}

// hasNameBeside reports whether a body has its entry's name just before or after the word for a kind,
// as in "Apply the review skill" and "Skill(review)".
func (r *reading) hasNameBeside(text *prose.Text, kind string) bool {
	spelt := func(words []uint32) string { return " " + strings.Join(r.words.Strings(words), " ") + " " }
	body, name := spelt(text.Body), spelt(text.Name)
	return strings.Contains(body, name+kind+" ") || strings.Contains(body, " "+kind+name)
}

// skillAfterKeyword returns the skill that a body calls as in "Skill(review)", or "". It is needed
// only for one-word names: a longer name counts as a hand-off anywhere, and is already in Calls.
func (r *reading) skillAfterKeyword(text *prose.Text) string {
	for i := 1; i < len(text.Body); i++ {
		if name := r.words.String(text.Body[i]); r.words.String(text.Body[i-1]) == corpus.Skill && r.isSkillName[name] {
			return name
		}
	}
	return ""
}
