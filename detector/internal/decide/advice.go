package decide

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// Advice is the result of a clean-up. It identifies an entry by the path of its main file, such as
// deploy/SKILL.md. Review is the exception: like labels, it identifies a skill by its folder.
type Advice struct {
	Groups []Group `json:"groups"`
	// OneSource lists duplicates that must both stay, because each is installed without the other.
	// They should be generated from one source.
	OneSource []Shared `json:"one_source"`
	Review    []Doubt  `json:"review"`
	// Steps are the instructions that remove or disable the entries to drop. They are set only for
	// entries that an agent has installed (--installed).
	Steps []Step `json:"steps,omitempty"`
}

// A Group is a skill to keep (the keeper), and the skills that it makes redundant. Each of those was
// compared directly with the keeper.
type Group struct {
	Keep string `json:"keep"`
	Why  string `json:"why"`
	Drop []Drop `json:"drop"`
}

// A Drop is a skill that can be removed, because a duplicate of it is kept.
type Drop struct {
	Path     string       `json:"path"`
	Rule     finding.Rule `json:"rule"`     // the rule, such as "copy", that paired it with the skill being kept
	Sureness float64      `json:"sureness"` // always 1, since a removal is never advised on an estimate alone
	// IsLossless is true if the skill being kept has every body line and bundled file of this one. If
	// it is false, the drop is advised because a person has labelled the pair duplicate.
	IsLossless bool `json:"lossless"`
	// LeavesScope is the plugin or folder that holds this skill but not the one being kept, so that
	// a user who has only that plugin or folder would have neither. It is empty if there is none.
	LeavesScope string `json:"leaves_scope,omitempty"`
	// OnlyHere lists what this skill has and the one being kept lacks: first bundled files, then
	// lines of the main file. The first OwnFiles items are the files.
	OnlyHere []string `json:"only_here"`
	OwnFiles int      `json:"-"`
	NamedBy  []string `json:"named_by"`
	// ReferencedIn lists, as path:line, where other files mention this skill or are symbolic links to
	// it.
	ReferencedIn []string `json:"referenced_in"`
	// DescriptionCharacters is how many characters of descriptions agents would no longer load.
	DescriptionCharacters int `json:"description_characters"`

	// spellings are the names or paths that refer to this entry, and not to an entry that stays.
	spellings []string
}

// Shared is a set of duplicates that must all stay, and should therefore be generated from one source.
type Shared struct {
	Source string       `json:"source"`
	Others []string     `json:"others"`
	Rule   finding.Rule `json:"rule"`
}

// A Doubt is a pair of entries that may do the same job, but of which neither can be dropped without
// losing something. A person must decide.
type Doubt struct {
	Left       string       `json:"left"`
	Right      string       `json:"right"`
	Rule       finding.Rule `json:"rule"`
	Likelihood float64      `json:"likelihood"`
	// Command is the command line that labels the pair. The caller fills it in.
	Command string `json:"command,omitempty"`
}

// Join merges several clean-up results into one. If they conflict, the earlier one wins, so that no
// entry is both kept in place of another and dropped, and none is dropped twice.
func Join(parts []Advice) Advice {
	all := Advice{Groups: []Group{}, OneSource: []Shared{}, Review: []Doubt{}}
	isKept, isDropped := map[string]bool{}, map[string]bool{}
	for _, part := range parts {
		for _, group := range part.Groups {
			group.Drop = slices.DeleteFunc(group.Drop, func(d Drop) bool { return isDropped[group.Keep] || isKept[d.Path] || isDropped[d.Path] })
			for _, d := range group.Drop {
				isKept[group.Keep], isDropped[d.Path] = true, true
			}
			if len(group.Drop) > 0 {
				all.Groups = append(all.Groups, group)
			}
		}
		all.OneSource = append(all.OneSource, part.OneSource...)
		all.Review = append(all.Review, part.Review...)
	}
	all.OneSource = stillShared(all.OneSource, isDropped)
	all.Review = stillDoubted(all.Review, isDropped)
	return all
}

// stillShared merges the items of shared that have the same Source. It leaves out repeated pairs, and
// pairs with an entry whose main file is in isDropped. Each item of shared must have exactly one path
// in Others.
func stillShared(shared []Shared, isDropped map[string]bool) []Shared {
	shared = lists.Filter(shared, func(s Shared) bool { return !isDropped[s.Source] && !isDropped[s.Others[0]] })
	shared = lists.UniqueBy(shared, func(s Shared) [2]string { return [2]string{min(s.Source, s.Others[0]), max(s.Source, s.Others[0])} })
	return lists.Map(lists.GroupBy(shared, func(s Shared) string { return s.Source }), func(pairs []Shared) Shared {
		return Shared{pairs[0].Source, lists.FlatMap(pairs, func(s Shared) []string { return s.Others }), pairs[0].Rule}
	})
}

func stillDoubted(doubts []Doubt, isDropped map[string]bool) []Doubt {
	isGone := map[string]bool{}
	for main := range isDropped {
		isGone[corpus.IDOf(main)] = true
	}
	slices.SortFunc(doubts, func(a, b Doubt) int {
		return cmp.Or(cmp.Compare(b.Likelihood, a.Likelihood), cmp.Compare(a.Left, b.Left), cmp.Compare(a.Right, b.Right))
	})
	return slices.DeleteFunc(slices.Compact(doubts), func(d Doubt) bool { return isGone[d.Left] || isGone[d.Right] })
}

// FindReferences fills in each drop's ReferencedIn. It searches every text file and symbolic link
// under roots, because removing a skill can break a manifest, a README or a script, and not only the
// skills that name it.
func (a *Advice) FindReferences(roots []corpus.Root) {
	spelt, isGoing := map[string][]*Drop{}, map[string]bool{}
	for _, drop := range a.drops() {
		isGoing[corpus.IDOf(drop.Path)] = true
		for _, spelling := range drop.spellings {
			spelt[spelling] = append(spelt[spelling], drop)
		}
	}
	if len(spelt) == 0 {
		return
	}
	files := filesUnder(roots, isGoing)
	found := make([]map[string]int, len(files))
	parallel.For(len(files), func(i int) { found[i] = firstLines(textOf(files[i]), spelt) })
	for i, lines := range found {
		for spelling, line := range lines {
			for _, drop := range spelt[spelling] {
				drop.ReferencedIn = append(drop.ReferencedIn, fmt.Sprintf("%s:%d", files[i].Path, line))
			}
		}
	}
	for _, drop := range a.drops() {
		slices.Sort(drop.ReferencedIn)
		drop.ReferencedIn = slices.Compact(drop.ReferencedIn)
	}
}

// drops returns every Drop of a's groups and steps.
func (a *Advice) drops() (drops []*Drop) {
	for _, group := range a.Groups {
		for i := range group.Drop {
			drops = append(drops, &group.Drop[i])
		}
	}
	for _, step := range a.Steps {
		for i := range step.Drops {
			drops = append(drops, &step.Drops[i].Drop)
		}
	}
	return drops
}

func filesUnder(roots []corpus.Root, isGoing map[string]bool) (files []corpus.File) {
	for _, root := range roots {
		// Errors are ignored here, because reading the catalog has already reported unreadable
		// folders.
		_ = fs.WalkDir(root.FS, path.Join(".", root.Only), func(name string, entry fs.DirEntry, err error) error {
			shown := path.Join(root.Dir, name)
			isSkipped := err != nil || isGoing[shown] || entry.Name() == ".git" || entry.Name() == "node_modules"
			if isSkipped && entry != nil && entry.IsDir() {
				return fs.SkipDir
			} else if !isSkipped && !entry.IsDir() {
				files = append(files, corpus.File{FS: root.FS, Name: name, Path: shown})
			}
			return nil
		})
	}
	return files
}

// textOf returns the text of a file, or the target of a link. It returns "" for a binary or
// unreadable file.
func textOf(file corpus.File) string {
	if target, err := fs.ReadLink(file.FS, file.Name); err == nil {
		return target
	}
	text, _ := file.Text()
	return text
}

func isInName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' || r == '.' || r == '/'
}

// firstLines returns, for each key of spelt that occurs in text, the number of the first line on
// which it occurs. A name with no hyphen or underscore could be an ordinary word, so it counts only
// if it is marked as a name, as in /review or `review`.
func firstLines(text string, spelt map[string][]*Drop) map[string]int {
	lines, line := map[string]int{}, 0
	for content := range strings.Lines(text) {
		line++
		for word := range strings.FieldsFuncSeq(content, func(r rune) bool { return !isInName(r) }) {
			above := ""
			for part := range strings.SplitSeq(word, "/") {
				name := strings.TrimSuffix(strings.TrimRight(part, "."), ".md")
				if spelt[name] != nil && lines[name] == 0 && (strings.ContainsAny(name, "-_") || isMarked(content, name)) {
					lines[name] = line
				}
				if within := above + "/" + name; above != "" && spelt[within] != nil && lines[within] == 0 {
					lines[within] = line
				}
				above = part
			}
		}
	}
	return lines
}

func isMarked(line, name string) bool {
	return strings.Contains(line, name+"/") || slices.ContainsFunc([]string{"/", "`", ":", "$", `"`, "["}, func(mark string) bool {
		return strings.Contains(line, mark+name)
	})
}
