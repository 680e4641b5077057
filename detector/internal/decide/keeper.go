package decide

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// Preferences are what the choice of a keeper needs from outside the catalog. Each takes a main file, and may be nil.
type Preferences struct {
	IsKept      func(main string) bool  // the user has named it
	IsInstalled func(main string) bool  // of the versions in a cache, it is the one in use
	Added       func(main string) int64 // the time of its first commit, or 0
}

// keeping knows which of two skills is better kept. It is for one goroutine, but for namers.
type keeping struct {
	Run
	Preferences
	namersOf  map[string][]string // main files, by a name in lower case
	generated map[int]bool
}

func newKeeping(c Run, p Preferences) *keeping {
	never := func(string) bool { return false }
	if p.IsKept == nil {
		p.IsKept = never
	}
	if p.IsInstalled == nil {
		p.IsInstalled = never
	}
	if p.Added == nil {
		p.Added = func(string) int64 { return 0 }
	}
	k := &keeping{Run: c, Preferences: p, namersOf: map[string][]string{}, generated: map[int]bool{}}
	for arena, s := range index.Each(c.Arenas) {
		for _, name := range arena.Entries[s].HandOffs {
			k.namersOf[name] = append(k.namersOf[name], arena.Entries[s].Path)
		}
	}
	return k
}

// namers lists the main files of the other entries that name one.
func (k *keeping) namers(s int) (namers []string) {
	for _, name := range k.Entries[s].AllNames {
		namers = append(namers, k.namersOf[strings.ToLower(name)]...)
	}
	slices.Sort(namers)
	return slices.DeleteFunc(slices.Compact(namers), func(namer string) bool { return namer == k.Entries[s].Path })
}

// A merit is one reason to keep an entry rather than another. The higher value wins.
type merit struct {
	reason string
	of     func(k *keeping, s, other int) int64
}

// merits are in the order in which they count.
var merits = []merit{
	{"--keep names it", func(k *keeping, s, _ int) int64 { return oneIf(k.IsKept(k.Entries[s].Path)) }},
	{"the other is an example, which no agent loads", func(k *keeping, s, other int) int64 { return oneIf(!k.liesIn(s, other, exampleFolder)) }},
	{"the other is a stub", func(k *keeping, s, _ int) int64 { return oneIf(!k.Entries[s].IsStub) }},
	{"it is a skill, which can be called as a command too", func(k *keeping, s, _ int) int64 { return oneIf(k.Entries[s].Kind == corpus.Skill) }},
	{"an agent can pick it, and not the other", func(k *keeping, s, _ int) int64 { return oneIf(!k.Entries[s].IsManual) }},
	{"the other is in a cache", func(k *keeping, s, other int) int64 { return oneIf(!k.liesIn(s, other, cacheFolder)) }},
	{"it is the installed version", func(k *keeping, s, _ int) int64 {
		return oneIf(k.Entries[s].Files.Installed == nil && k.IsInstalled(k.Entries[s].Path))
	}},
	{"it is the later version", func(k *keeping, s, other int) int64 { return oneIf(k.isLaterVersion(s, other)) }},
	{"the other is a link", func(k *keeping, s, _ int) int64 { return oneIf(k.Entries[s].Files.Target == "") }},
	{"the other is generated", func(k *keeping, s, other int) int64 {
		return oneIf(!k.liesIn(s, other, generatedFolder) && !k.isGenerated(s))
	}},
	{"the other is its mirror in an agent's home", func(k *keeping, s, other int) int64 {
		return oneIf(k.isInHome(other) && !k.isInHome(s) && (k.AreNamesakes(s, other) || k.isPublished(s)))
	}},
	{"it holds the other's text", func(k *keeping, s, other int) int64 { return oneIf(k.holds(s, other)) }},
	{"it owns the scripts that both call", func(k *keeping, s, other int) int64 { return oneIf(k.ownsScripts(s, other)) }},
	{"it has every action of the other, and more", func(k *keeping, s, other int) int64 {
		return oneIf(k.Pair(s, other).Subsumed() && len(k.Signatures().Of[s]) > len(k.Signatures().Of[other]))
	}},
	{"it is authored here", func(k *keeping, s, _ int) int64 { return oneIf(!k.Entries[s].Imported) }},
	{"more skills name it", func(k *keeping, s, _ int) int64 { return int64(len(k.namers(s))) }},
	{"it is older in git, which is weak evidence", func(k *keeping, s, _ int) int64 { return -cmp.Or(k.Added(k.Entries[s].Path), math.MaxInt64) }},
	{"it is longer, and nothing else tells them apart", func(k *keeping, s, _ int) int64 { return int64(len(k.Texts[s].Body)) }},
}

// compare is negative if a is better kept than b, and says why the better one is.
func (k *keeping) compare(a, b int) (order int, reason string) {
	for _, m := range merits {
		if order := cmp.Compare(m.of(k, b, a), m.of(k, a, b)); order != 0 {
			return order, m.reason
		}
	}
	return a - b, "nothing tells them apart, and its path is first"
}

func (k *keeping) order(a, b int) int {
	order, _ := k.compare(a, b)
	return order
}

func oneIf(isSo bool) int64 {
	if isSo {
		return 1
	}
	return 0
}

// Each of these is tried on the folders above an entry. Below skills/, such a name is only a category.
var (
	exampleFolder   = regexp.MustCompile(`(?i)/(docs?|documentation|examples?|samples?|templates?|tests?|fixtures|testdata|_?archived?)/`)
	testFolder      = regexp.MustCompile(`(?i)/tests?/`)
	cacheFolder     = regexp.MustCompile(`(?i)/\.?caches?/`)
	generatedFolder = regexp.MustCompile(`(?i)/(_?generated|gen|dist|build|out)/`)
	generatedMark   = regexp.MustCompile(`(?im)^\s*(<!--|#|>).*\b(auto-?generated|generated (by|from|file)|do not edit)\b|^\s*generated(_by|_from)?:`)
)

// liesIn looks at the folders above an entry that are not above the other too.
func (k *keeping) liesIn(s, other int, folder *regexp.Regexp) bool {
	own, theirs := strings.Split(path.Dir(k.Entries[s].ID), "/"), strings.Split(path.Dir(k.Entries[other].ID), "/")
	for len(own) > 0 && len(theirs) > 0 && own[0] == theirs[0] && own[0] != "skills" {
		own, theirs = own[1:], theirs[1:]
	}
	above := "/" + strings.Join(own, "/") + "/"
	if at := strings.LastIndex(above, "/skills/"); at >= 0 {
		above = above[:at+1]
	}
	return k.Entries[s].Files.Installed == nil && folder.MatchString(above)
}

func (k *keeping) isInHome(s int) bool {
	files := &k.Entries[s].Files
	return files.Scope != "" && files.Scope != files.Plugin
}

// isPublished reports whether an entry is where installers look: in a plugin, or under skills/.
func (k *keeping) isPublished(s int) bool {
	return k.Entries[s].Files.Plugin != "" || strings.Contains("/"+k.Entries[s].ID, "/skills/")
}

// isGenerated goes by a notice at the top of the main file.
func (k *keeping) isGenerated(s int) bool {
	const top = 500 // bytes of the body
	if _, isKnown := k.generated[s]; !isKnown {
		source, _ := k.Config.Reread(corpus.Entry{Main: k.Entries[s].Files.Main})
		k.generated[s] = generatedMark.MatchString(source.FrontMatter + source.Body.Text[:min(top, len(source.Body.Text))])
	}
	return k.generated[s]
}

// cachedPlugin matches a path in a cache of plugins: the marketplace and the plugin, and then the version.
var cachedPlugin = regexp.MustCompile(`^((?:.*/)?cache/[^/]+/[^/]+)/([^/]+)/`)

// unitOf is equal for entries that are installed together. The versions of one plugin in a cache are one.
func (k *keeping) unitOf(s int) string {
	if match := cachedPlugin.FindStringSubmatch(k.Entries[s].ID); match != nil {
		return match[1]
	}
	return k.Entries[s].Files.Plugin
}

func (k *keeping) isLaterVersion(s, other int) bool {
	own, theirs := cachedPlugin.FindStringSubmatch(k.Entries[s].ID), cachedPlugin.FindStringSubmatch(k.Entries[other].ID)
	return own != nil && theirs != nil && own[1] == theirs[1] && semver.Compare("v"+own[2], "v"+theirs[2]) > 0
}

// holds reports whether most of the other's body is in a skill's bundle, or nearly all in its body with a twentieth more beside it.
func (k *keeping) holds(s, other int) bool {
	if move := k.Moves()[[2]int{min(s, other), max(s, other)}]; move.Share >= rules.MostText {
		return move.To == s
	}
	return 20*len(k.Texts[s].Body) > 21*len(k.Texts[other].Body) && 100*k.Shingles().Compare(s, other).Containment() >= index.CopyPercent
}

// ownsScripts reports whether one skill bundles a file that the other calls, and does not have.
func (k *keeping) ownsScripts(s, other int) bool {
	has := func(owner int, script string) bool {
		return slices.ContainsFunc(k.Entries[owner].Bundle, func(f facts.File) bool { return strings.EqualFold(path.Base(f.Name), script) })
	}
	return slices.ContainsFunc(k.Entries[other].SeenAt, func(seen action.Sighting) bool {
		_, script, _ := strings.Cut(seen.Action, ":")
		return has(s, path.Base(script)) && !has(other, path.Base(script))
	})
}
