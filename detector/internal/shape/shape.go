// Package shape reads the shape of a catalog: it gives each entry a name, a scope and a role.
//
// A repository is not a flat list of skills. It also holds mirrors of them for other agents, translations,
// installed copies, redirects, test data and old releases. This package tells those apart, once, before any
// rule runs. The rules see only its result.
//
// It works in two steps. The function MarkAside needs only paths, so it runs before any file is
// read. The function Of runs afterwards, on the facts extracted from the files.
package shape

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Role says what purpose an entry serves in its catalog, such as being an original or a copy kept
// for another agent.
type Role string

// The roles. If several fit an entry, it gets the one that is listed first here.
const (
	SetAside Role = "set aside" // test data, an example, an archive, build output or an old release
	Pointer  Role = "pointer"   // it only calls another entry, or says that it has moved
	Import   Role = "import"    // it is maintained elsewhere, as an installer or the setting "imported" says
	Mirror   Role = "mirror"    // it copies an entry of the same name for another agent, or translates one
	Source   Role = "source"
)

// An Entry holds what the function Of needs to know about a skill, a command or an agent.
type Entry struct {
	Files       corpus.Entry
	Text        *prose.Text
	Actions     []uint32
	Bundle      []facts.File
	IsCandidate bool
	facts.Identity
	// Calls summarises the mentions of other entries in its body.
	Calls Calls
}

// A Shape holds one entry's name, scope and role, and its relations to entries of the same name.
type Shape struct {
	// Name is the name in the entry's front matter, or else the name of its folder or file.
	Name string `json:"name"`
	// Scope is the folder whose entries are installed together with this one: a plugin, an agent's
	// folder such as .claude, or a skills/ folder. It may be empty.
	Scope  string `json:"scope"`
	Role   Role   `json:"role"`
	Reason string `json:"reason"` // why it has the role

	// Original is the position of the entry that this one is a mirror (a deliberate copy) of. If it is
	// not a mirror, Original is its own position.
	Original int `json:"-"`
	// Version is a hash that is equal for entries of the same name that have the same description,
	// body and bundled files. An entry packaged without any bundled files gets the Version of one
	// that has them and is otherwise the same.
	Version uint64 `json:"-"`
	// An entry has only one Role, but several may fit it. These fields say whether Import, Pointer
	// and Mirror (as a translation) fit, whichever Role it got.
	IsImported    bool `json:"-"`
	IsPointer     bool `json:"-"`
	IsTranslation bool `json:"-"`
	// CallsNamesake is true of a command that calls the skill with the same name, and of a skill
	// that calls the command with the same name.
	CallsNamesake bool `json:"-"`
	// Callee is the name of an entry that this one calls in a way that is not recognised as a
	// hand-off (an ordinary reference by name). Either the two have the same name, or the name is
	// one word after "skill", as in "Skill(review)".
	Callee string `json:"-"`
	// IsAsInTree is true if the entry needs no finding of its own, because one finding about two
	// mirrored folders covers it. That is so if it is identical to its counterpart in the other
	// folder, or if most entries of the two folders differ, as in a port to another agent.
	IsAsInTree bool `json:"-"`
	// NameID is equal for entries of one kind and one name.
	NameID int `json:"-"`
}

// A Layout holds the Shape of every entry in a catalog, and the relations between them: which
// entries share a name, and which folders mirror each other.
type Layout struct {
	Shapes []Shape // indexed by entry
	// Namesakes lists each set of two or more entries that have the same kind and name.
	Namesakes [][]int
	Trees     []Trees
}

// reading holds the working state of one call to Of.
type reading struct {
	Layout
	entries     []Entry
	words       *intern.Strings
	isSkillName map[string]bool
	// partners maps an entry to the entries of the same name in the folders that mirror its folder.
	partners map[int][]int
}

// Of returns the name, scope and role of each of entries, which must be sorted by path. words is the
// table in which the words of their texts are numbered.
func Of(entries []Entry, words *intern.Strings) Layout {
	r := &reading{Layout: Layout{Shapes: make([]Shape, len(entries))}, entries: entries, words: words, isSkillName: map[string]bool{}}
	for i := range entries {
		e := &entries[i]
		r.Shapes[i] = Shape{
			Name: cmp.Or(e.DeclaredName, e.Files.Name), Scope: scopeOf(e.Files), Original: i, Version: e.Content,
			IsImported: e.Files.Imported || e.IsInstalled,
		}
		if e.Files.Kind == corpus.Skill {
			r.isSkillName[r.Shapes[i].Name] = true
		}
	}
	for i := range entries {
		r.markPointer(i)
	}
	r.markTranslations()
	r.findNamesakes()
	r.findTrees()
	for _, namesakes := range r.Namesakes {
		r.markMirrors(namesakes)
	}
	r.unmarkCopiedImports()
	for i := range r.Shapes {
		r.Shapes[i].Role, r.Shapes[i].Reason = r.roleOf(i)
	}
	return r.Layout
}

func (r *reading) roleOf(i int) (Role, string) {
	e, s := &r.entries[i], &r.Shapes[i]
	original := corpus.IDOf(r.entries[s.Original].Files.Main.Path)
	switch {
	case e.Files.Main.Aside != "":
		return SetAside, e.Files.Main.Aside
	case s.IsPointer && e.HasMoved:
		return Pointer, "it is short, and says that it has moved"
	case s.IsPointer:
		return Pointer, "it is short, and calls another entry"
	case s.IsImported:
		return Import, "an installer has marked it, or the setting imported matches it"
	case s.IsTranslation:
		return Mirror, "it is a translation of " + original
	case s.Original != i:
		return Mirror, "it has the name of " + original + ", and is installed apart from it"
	case e.Files.Imported || e.IsInstalled:
		return Source, "its mark of origin was copied from another entry"
	default:
		return Source, "nothing marks it as anything else"
	}
}

// scopeOf returns the innermost plugin, agent's folder (such as .claude) or skills/ folder that
// contains an entry. A skills/ folder directly inside one of the first two does not count: the
// scope of .claude/skills/x is .claude.
func scopeOf(files corpus.Entry) string {
	id := corpus.IDOf(files.Main.Path)
	at := strings.LastIndex("/"+id, "/skills/")
	if at < 0 && files.Main.RootName == "skills" && files.Scope == "" && files.Kind == corpus.Skill {
		// The skills/ folder was given as "." or "..", so paths do not show its name.
		return path.Clean(strings.Repeat("../", strings.Count(id, "../")))
	}
	if at < 0 || files.Kind != corpus.Skill || files.Installed != nil {
		return files.Scope
	}
	parent := path.Clean(id[:at])
	if below, err := filepath.Rel(files.Scope, parent); files.Scope != "" && (err != nil || below == "." || !filepath.IsLocal(below)) {
		return files.Scope
	}
	return path.Join(parent, "skills")
}

// unmarkCopiedImports clears IsImported for hand-made copies of an installed skill. An installer
// marks a skill with the repository and path that it came from, and installs it only once. So if
// several entries have the same mark, only the installed one and its mirrors stay imports.
func (r *reading) unmarkCopiedImports() {
	byOrigin := map[string][]int{}
	for i := range r.entries {
		if e := &r.entries[i]; e.Files.Main.Aside == "" && !e.Files.IsListedAsImported && cmp.Or(e.Origin, e.Files.Origin) != "" {
			origin := cmp.Or(e.Origin, e.Files.Origin)
			byOrigin[origin] = append(byOrigin[origin], i)
		}
	}
	for origin, holders := range byOrigin {
		// An installer names the folder after the last element of the origin's path. If no folder
		// has that name, assume that the first entry is the installed one.
		installed := holders[max(0, slices.IndexFunc(holders, func(i int) bool { return r.entries[i].Files.Name == path.Base(origin) }))]
		for _, i := range holders {
			r.Shapes[i].IsImported = r.Shapes[i].Original == r.Shapes[installed].Original
		}
	}
}

// Calls summarises the mentions of other entries in one entry's body. It is used to recognise an entry
// that only calls another.
type Calls struct {
	Skill bool // the body names another entry, and that entry is a skill
	// Namesake is the kind, such as "skill" or "command", of an entry that has the same name as this
	// one but another kind, or "" if there is none. One of the two must be a skill.
	Namesake string
	// OwnName is true if the body mentions the entry's own name in a form that, with any other
	// name, would count as a reference to another entry.
	OwnName bool
	// IsLonger is true for a short skill that is still no shorter than its Namesake. If one of the two
	// only calls the other, it is not the skill.
	IsLonger bool
	// Words counts the words of the sentences that name another entry.
	Words int
}

const (
	// shortWords is the body length, in words, below which a command or a redirect may be a mere
	// pointer to another entry. The longest redirect in the curated catalogs has 125 words.
	shortWords = facts.ShortWords
	// aliasWords is the body length below which a skill may be a mere alias of another entry. It is
	// lower than shortWords because many real skills have under 150 words and name another skill.
	aliasWords = 50
	// An alias must have fewer than titleWords words outside the sentences that call another entry.
	// That leaves room for a title and no more.
	titleWords = 10
)

func (r *reading) markPointer(i int) {
	e, s := &r.entries[i], &r.Shapes[i]
	isShort := len(e.Text.Body) < shortWords && !e.Calls.IsLonger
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

// hasNameBeside reports whether the body of text has the entry's own name directly before or after
// the word kind. For an entry named review and the kind "skill", both "Apply the review skill" and
// "Skill(review)" match.
func (r *reading) hasNameBeside(text *prose.Text, kind string) bool {
	spelt := func(words []uint32) string { return " " + strings.Join(r.words.Strings(words), " ") + " " }
	body, name := spelt(text.Body), spelt(text.Name)
	return strings.Contains(body, name+kind+" ") || strings.Contains(body, " "+kind+name)
}

// skillAfterKeyword returns the first skill name that directly follows the word "skill" in the body
// of text, as in "Skill(review)", or "". It is needed only for one-word names: a longer name is
// recognised wherever it occurs, and is already counted in Calls.
func (r *reading) skillAfterKeyword(text *prose.Text) string {
	for i := 1; i < len(text.Body); i++ {
		if name := r.words.String(text.Body[i]); r.words.String(text.Body[i-1]) == corpus.Skill && r.isSkillName[name] {
			return name
		}
	}
	return ""
}
