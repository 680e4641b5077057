package index

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A pool is a set of entries that are compared with each other. Each pool has its own index.
//
// The first pool has only the skills, so that commands and agents cannot change the catalog-wide
// counts on which a verdict about two skills depends. Each other pool has a set of competing
// kinds, such as skills and commands, and reports only the pairs that the first pool does not
// have.
func (x *Index) pools() []*Index {
	x.findCallees()
	hasKind := map[string]bool{}
	for i := range x.Entries {
		hasKind[x.Entries[i].Kind] = true
	}
	termOf := sync.OnceValue(func() []uint32 { return prose.TermsOf(x.Words) })
	pools := []*Index{x.only(termOf, func(e *Entry) bool { return e.Kind == corpus.Skill })}
	rivalsOf := map[string]string{}
	var order []string
	for _, kind := range x.Config.KindsRead() {
		rivalsOf[kind.Name] = kind.Rivals
		if kind.Name != corpus.Skill && hasKind[kind.Name] && !slices.Contains(order, kind.Rivals) {
			order = append(order, kind.Rivals)
		}
	}
	for _, rivals := range order {
		// An entry that was refused has no kind.
		pool := x.only(termOf, func(e *Entry) bool { return e.Kind != "" && rivalsOf[e.Kind] == rivals })
		pool.Pool = len(pools)
		if rivals != corpus.Skill {
			pool.Config.Whole = nil // It counts skills.
		}
		pools = append(pools, pool)
	}
	return pools
}

func (x *Index) only(termOf func() []uint32, isIn func(*Entry) bool) *Index {
	part := &Index{Config: x.Config, Words: x.Words, Actions: x.Actions, Meter: x.Meter, kindsByName: x.kindsByName, termOf: termOf}
	chosen := lists.Filter(lists.Range(len(x.Entries)), func(i int) bool { return isIn(&x.Entries[i]) })
	part.Entries, part.Texts = make([]Entry, len(chosen)), make([]prose.Text, len(chosen))
	parallel.For(len(chosen), func(i int) { part.Entries[i], part.Texts[i] = x.Entries[chosen[i]], x.Texts[chosen[i]] })
	part.resolveHandOffs()
	part.readShape()
	part.prepare()
	return part
}

// Owns reports whether this pool is responsible for findings about the given entries. Skills alone
// belong to the first pool.
func (x *Index) Owns(entries ...int) bool {
	return x.Pool == 0 || slices.ContainsFunc(entries, func(s int) bool { return x.Entries[s].Kind != corpus.Skill })
}

// Each yields every entry once, with the pool that owns it.
func Each(pools []*Index) iter.Seq2[*Index, int] {
	return func(yield func(*Index, int) bool) {
		for _, x := range pools {
			for s := range x.Entries {
				if x.Owns(s) && !yield(x, s) {
					return
				}
			}
		}
	}
}

// Counted returns the number and kind of entries as text, such as "3 agents".
func (x *Index) Counted(entries []int) string {
	for _, kind := range x.Config.KindsRead() {
		if lists.All(entries, func(s int) bool { return x.Entries[s].Kind == kind.Name }) {
			return fmt.Sprint(len(entries), " ", kind.Plural)
		}
	}
	return fmt.Sprint(len(entries), " entries")
}

// Find returns the main file of the entry with the given path or name. A name must be unambiguous.
func Find(pools []*Index, nameOrPath string) (main string, err error) {
	for _, x := range pools {
		if s, exists := x.WithID(corpus.IDOf(path.Clean(nameOrPath))); exists {
			return x.Entries[s].Path, nil
		}
	}
	var ids []string
	// Try the agent's name for an entry, then its folder name, then its declared name. Stop at the
	// first that matches any entry.
	for _, hasName := range []func(*Entry) bool{
		func(e *Entry) bool { return e.Files.Installed != nil && e.Files.Installed.AnswersTo(nameOrPath) },
		func(e *Entry) bool { return e.FolderName == nameOrPath },
		func(e *Entry) bool { return e.Name == nameOrPath },
	} {
		for x, s := range Each(pools) {
			if e := &x.Entries[s]; hasName(e) {
				main, ids = e.Path, append(ids, e.ID)
			}
		}
		if ids != nil {
			break
		}
	}
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("no skill was read that has the name or path %q", nameOrPath)
	case 1:
		return main, nil
	default:
		return "", fmt.Errorf("%d entries are named %q; give one's path: %s", len(ids), nameOrPath, strings.Join(ids, ", "))
	}
}
