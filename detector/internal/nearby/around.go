package nearby

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Around returns the skills of catalog that could be in a finding with newcomers, the entries being
// added. A newcomer replaces any catalog skill at its path. counts provides statistics of the whole
// catalog, such as how many skills use a word. It is nil if the catalog is small enough that all its
// skills are returned.
func Around(catalog Catalog, newcomers []corpus.Entry, reader *Reader, config index.Config, limits Limits) (skills []corpus.Entry, counts index.Whole) {
	var ids []ID
	if catalog.Len() <= limits.Whole {
		ids = lists.Map(lists.Range(catalog.Len()), func(id int) ID { return ID(id) })
	} else {
		w := &whole{
			catalog: catalog, near: map[ID]bool{}, gone: map[ID]bool{}, terms: map[string]int{}, crowd: crowdOf(config), identity: config.IdentityPatterns(),
		}
		ids, counts = w.search(newcomers, reader, config.PlatformPatterns(), limits), w
	}
	return LoadAll(catalog, ids), counts
}

// LoadAll loads the entries of catalog with the given ids. It leaves out those that the current
// settings exclude.
func LoadAll(catalog Catalog, ids []ID) []corpus.Entry {
	return slices.DeleteFunc(parallel.Map(ids, catalog.Load), func(e corpus.Entry) bool { return e.Main.FS == nil })
}

// A whole provides catalog-wide counts (see index.Whole) for the catalog as it would be with the new
// entries added. It also collects the neighbours that are found for them.
type whole struct {
	catalog Catalog
	near    map[ID]bool // catalog skills that are neighbours of a new skill
	gone    map[ID]bool // the skills that newcomers replace
	// added is the change in the number of skills, and terms the change in the number of skills that
	// use each term (word stem). Both count the new skills, minus those that they replace.
	added    int
	terms    map[string]int
	crowd    int
	identity action.Patterns
}

// search returns the IDs of the catalog skills that are similar to any of newcomers. It updates the
// catalog-wide counts for all newcomers before it searches, so that their order does not matter.
func (w *whole) search(newcomers []corpus.Entry, reader *Reader, platform action.Patterns, limits Limits) []ID {
	var searches []search
	for _, newcomer := range newcomers {
		f := reader.Read(newcomer)
		if f.Facts == nil {
			continue
		}
		searches = append(searches, search{whole: w, facts: f, limits: limits})
		if newcomer.Kind != corpus.Skill {
			continue
		}
		w.count(f, 1)
		for _, id := range w.catalog.Holders(nameKeys(f)[0], limits.Copies) {
			if old := w.catalog.Load(id); old.Main.Path == newcomer.Main.Path {
				w.gone[id] = true
				w.count(reader.Read(old), -1)
			}
		}
	}
	for _, s := range searches {
		s.byText()
		s.byActions(platform)
		s.byWording()
	}
	w.addTrees(searches)
	return slices.Sorted(maps.Keys(w.near))
}

func (w *whole) count(f Keyed, times int) {
	w.added += times
	for _, term := range f.Terms() {
		w.terms[term] += times
	}
}

// crowdOf returns a threshold: if at least this many skills have an action, the action is assumed to
// be common, and those skills are not loaded. Below the threshold they are loaded, because they might
// be only a few different skills with many copies each.
func crowdOf(config index.Config) int {
	const copiesEach = 8
	if config.MaxSpread == 0 {
		return math.MaxInt32
	}
	return copiesEach*config.MaxSpread + 1
}

func (w *whole) Holders(key Key, most int) []ID {
	ids := slices.DeleteFunc(w.catalog.Holders(key, most+len(w.gone)), func(id ID) bool { return w.gone[id] })
	return ids[:min(len(ids), most)]
}

func (w *whole) Len() int { return w.catalog.Len() + w.added }

func (w *whole) TermHolders(term string) int { return w.catalog.Count(term) + w.terms[term] }

func (w *whole) IsName(name facts.NameKey) bool {
	return len(w.Holders(keyOf(mentionKind, uint64(name)), 1)) > 0
}

func (w *whole) UnseenHolders(action string) int {
	holders := w.Holders(textKey(actionKind, action), w.crowd)
	if len(holders) >= w.crowd {
		return math.MaxInt16
	}
	return lists.Count(holders, func(id ID) bool { return !w.near[id] })
}

// A search finds the catalog skills that are similar to one new entry (its neighbours), and adds them
// to whole.near.
type search struct {
	*whole
	facts  Keyed
	limits Limits
}

func (s search) add(ids []ID) {
	for _, id := range ids {
		s.near[id] = true
	}
}

// best returns the n skills with the highest scores.
func best(scores map[ID]float64, n int) []ID {
	ids := slices.SortedFunc(maps.Keys(scores), func(a, b ID) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return ids[:min(len(ids), n)]
}

// byText adds the skills that share text with the new entry. It looks up all of the entry's shingles
// (hashes of five consecutive words), because the catalog indexes only a sample of each skill's. It
// adds three sets: skills with the entry's rarest text, skills with most of its text, and skills that
// it contains, which are found by their anchors (their smallest shingle hashes). It also adds skills
// with the same name, or with an identical bundled file.
func (s search) byText() {
	const enoughToBeCommon = 8
	shingles := shinglesOf(s.facts)
	kept := len(winnowed(shingles))
	keys := lists.Set(shingles, lineKeys(bodyLineKind, s.facts.BundleLines), lineKeys(bundleLineKind, s.facts.BodyLines))
	hits, rarity, anchored := map[ID]float64{}, map[ID]float64{}, map[ID]float64{}
	for _, key := range keys {
		holders := s.Holders(key, max(s.limits.Copies, 4*enoughToBeCommon))
		for _, id := range holders {
			hits[id]++
			rarity[id] += 1 / float64(len(holders))
		}
		// Count the skills that have this key as an anchor. Skip that look-up if only one skill has
		// the key, since that skill already gets a high score in rarity.
		if len(holders) > 1 {
			for _, id := range s.Holders(keyOf(anchorKind, uint64(key)), s.limits.Copies) {
				anchored[id]++
			}
		}
	}
	s.add(best(rarity, s.limits.Sharers))
	maps.DeleteFunc(hits, func(_ ID, n float64) bool { return 4*n < 3*float64(kept) })
	s.add(best(hits, s.limits.Copies))
	maps.DeleteFunc(anchored, func(_ ID, n float64) bool { return 2*n < anchors })
	s.add(best(anchored, s.limits.Copies))
	for _, key := range nameKeys(s.facts) {
		s.add(s.Holders(key, s.limits.Copies))
	}
	for _, key := range fileKeys(s.facts) {
		s.add(s.Holders(key, min(s.limits.Copies, enoughToBeCommon)))
	}
}

// byActions adds each skill that shares at least action.Floor uncommon actions with the new entry,
// which is enough for the pair to be compared by actions. It also adds the other skills that have
// those actions, since their number decides whether an action is rare. Actions that match platform
// are ignored.
func (s search) byActions(platform action.Patterns) {
	var holderLists [][]ID
	for _, seen := range s.facts.SeenAt {
		if platform.Match(seen.Action) {
			continue
		}
		most := s.crowd
		if s.identity.Match(seen.Action) {
			most = math.MaxInt32
		}
		if holders := s.Holders(textKey(actionKind, seen.Action), most); len(holders) < most {
			holderLists = append(holderLists, holders)
		}
	}
	shared := lists.Counts(slices.Concat(holderLists...))
	for _, holders := range holderLists {
		if slices.ContainsFunc(holders, func(id ID) bool { return shared[id] >= action.Floor }) {
			s.add(holders)
		}
	}
}

// byWording adds the skills whose wording is most like the new entry's, weighting each term by its
// TF-IDF in that entry. On a large registry, this missed 25% fewer of the warnings of a full run than
// weighting by IDF alone.
func (s search) byWording() {
	const askedOfBody, mostHolders = 2 * subjectTerms, 2000
	text, terms := &s.facts.Text, subjectOf(s.facts, askedOfBody)
	header, body := s.weigh(terms, slices.Concat(text.Name, text.Description)), s.weigh(terms, text.Body)
	scores := map[ID]float64{}
	for i, term := range terms {
		for _, id := range s.Holders(textKey(termKind, term), min(mostHolders, 32*s.limits.Close)) {
			scores[id] += header[i] + math.Sqrt2*body[i]
		}
	}
	s.add(best(scores, s.limits.Close))
}

// weigh returns, for each of terms, its TF-IDF weight in the text whose word numbers are words. terms
// must be sorted. The result is normalised to a unit vector.
func (s search) weigh(terms []string, words []uint32) []float64 {
	weights, length := make([]float64, len(terms)), math.SmallestNonzeroFloat64
	for _, word := range words {
		if i, isAsked := slices.BinarySearch(terms, s.facts.termOf(word)); isAsked {
			weights[i]++
		}
	}
	for i, term := range terms {
		weights[i] *= float64(prose.Rarity(s.TermHolders(term), s.Len()))
		length = math.Hypot(length, weights[i])
	}
	for i := range weights {
		weights[i] /= length
	}
	return weights
}

// A folder is the range of skills below one path. Their IDs run from first up to, but not
// including, end.
//
// Two folders that have several skill names in common count as deliberate copies (mirror trees),
// which changes how each pair of same-named skills in them is reported. So a look-up in a stored
// index loads all such pairs from both folders, to reach the same result as a run on the whole
// catalog.
type folder struct {
	first, end ID
	// namesakes[i] lists the catalog's skills that have the same name as skill first+i. It is filled
	// when it is first needed.
	namesakes [][]ID
}

// addTrees looks for folders that mirror each other and contain a skill with the name of a new entry.
// It adds all the skills that those folders have in common to the neighbours.
func (w *whole) addTrees(searches []search) {
	folders, isDone := map[string]*folder{}, map[[2]string]bool{}
	folderAt := func(path string) *folder {
		if folders[path] == nil {
			folders[path] = w.folderAt(path)
		}
		return folders[path]
	}
	for _, s := range searches {
		mains := []string{s.facts.Source.Body.Path}
		for _, id := range w.named(cmp.Or(s.facts.DeclaredName, s.facts.FolderName), s.limits) {
			main, _ := w.catalog.Identify(id)
			mains = append(mains, main)
		}
		slices.Sort(mains)
		shape.EachTreePair(mains, func(_, _ int, trees [2]string) {
			if isDone[trees] {
				return
			}
			isDone[trees] = true
			// Two folders are mirror trees if they have shape.MinTree names in common. Each new entry
			// (there is one search for each) could add one more common name.
			if pairs := w.pairsBetween(folderAt(trees[0]), folderAt(trees[1]), s.limits); len(pairs)+len(searches) >= shape.MinTree {
				s.add(slices.Concat(pairs...))
			}
		})
	}
}

func (w *whole) named(name string, limits Limits) []ID {
	return w.Holders(textKey(nameKind, shape.PlainName(name)), limits.Copies)
}

func (w *whole) folderAt(path string) *folder {
	if path == "." {
		return &folder{end: ID(w.catalog.Len())}
	}
	firstFrom := func(bound string) ID {
		return ID(sort.Search(w.catalog.Len(), func(id int) bool {
			main, _ := w.catalog.Identify(ID(id))
			return main >= bound
		}))
	}
	// "0" follows "/" in ASCII, so the paths that start with path+"/" sort just before path+"0".
	return &folder{first: firstFrom(path + "/"), end: firstFrom(path + "0")}
}

// pairsBetween returns the pairs of skills with the same name, of which one is in each folder. It
// loops over the folder with fewer skills.
func (w *whole) pairsBetween(small, large *folder, limits Limits) (pairs [][]ID) {
	if small.end-small.first > large.end-large.first {
		small, large = large, small
	}
	for id := small.first + ID(len(small.namesakes)); id < small.end; id++ {
		_, name := w.catalog.Identify(id)
		small.namesakes = append(small.namesakes, w.named(name, limits))
	}
	for i, namesakes := range small.namesakes {
		for _, other := range namesakes {
			if id := small.first + ID(i); other != id && !w.gone[id] && large.first <= other && other < large.end {
				pairs = append(pairs, []ID{id, other})
			}
		}
	}
	return pairs
}
