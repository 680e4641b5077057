package stored

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// Read opens the index file called name, calls work with the catalog stored in it, and closes the
// file. The catalog does not load entries that options excludes by path or kind.
func Read(name string, options corpus.Options, work func(nearby.Catalog) error) error {
	f, err := open(name)
	if err != nil {
		return err
	}
	f.relocate()
	err = work(&catalog{file: f, options: options, spelt: f.speller()})
	return cmp.Or(f.close(), err)
}

// OriginOf returns the folders, settings and labels with which the index file called name was built.
func OriginOf(name string) (Origin, error) {
	f, err := open(name)
	if err != nil {
		return Origin{}, err
	}
	f.relocate()
	origin, spelt := f.Origin, f.speller()
	for i := 0; i < len(f.Roots) && f.isThere(); i++ {
		origin.Folders = append(origin.Folders, filepath.FromSlash(spelt(f.Roots[i].Dir)))
	}
	origin.Settings.Shown, origin.Labels.Shown = spelt(origin.Settings.Path), spelt(origin.Labels.Path)
	return origin, f.close()
}

func (m meta) isThere() bool {
	return slices.ContainsFunc(m.Roots, func(r root) bool { return fspath.IsFolder(filepath.Join(m.Origin.Working, r.Dir)) })
}

// speller returns a function that converts a stored path to one relative to the current working
// folder. If the catalog cannot be found from there, paths are left as they were stored.
func (m meta) speller() func(name string) string {
	working := fspath.Resolved(".")
	isBelow := strings.HasPrefix(working, m.Origin.Working+string(filepath.Separator))
	isAsItWas := working == m.Origin.Working || !isBelow && !m.isThere()
	return func(name string) string {
		relative, err := filepath.Rel(working, filepath.Join(m.Origin.Working, name))
		if isAsItWas || err != nil || name == "" {
			return name
		}
		return filepath.ToSlash(relative)
	}
}

// A catalog implements nearby.Catalog by reading from an index file.
type catalog struct {
	*file
	options corpus.Options
	spelt   func(string) string
	// shards caches the parts of the file's key tables that have been read, since many new entries
	// look up the same keys. It maps the number of a blob (a section of the file) to its bytes.
	shards sync.Map
}

func (c *catalog) Len() int { return c.Skills }

func (c *catalog) Holders(key nearby.Key, most int) []nearby.ID {
	return c.find(c.postingsBlob, key, most)
}

func (c *catalog) Count(term string) int {
	counts := c.find(c.countsBlob, nearby.TermKey(term), 1)
	if len(counts) == 0 {
		return 0
	}
	return int(counts[0])
}

func (c *catalog) find(blobOf func(shard int) int, key nearby.Key, most int) []nearby.ID {
	shard := key.Shard()
	cached, isCached := c.shards.Load(blobOf(shard))
	if !isCached {
		cached, _ = c.shards.LoadOrStore(blobOf(shard), c.blob(blobOf(shard)))
	}
	data := cached.([]byte)
	return nearby.HoldersIn(key, most, len(data)/postingBytes, func(i int) nearby.Posting { return postingAt(data, i) })
}

func (c *catalog) Identify(id nearby.ID) (main, name string) {
	p := c.itemInfo(int(id))
	return c.spelt(p.Entry.Main.Path), cmp.Or(p.DeclaredName, p.Entry.Name)
}

func (c *catalog) Load(id nearby.ID) corpus.Entry {
	p := c.itemInfo(int(id))
	if p.Digest == 0 {
		return corpus.Entry{}
	}
	e := p.Entry
	root := corpus.Root{Dir: c.spelt(c.Roots[e.Main.Root].Dir), Anchor: c.Roots[e.Main.Root].Anchor}
	for _, name := range []*string{&e.Main.Path, &e.Scope, &e.Plugin, &e.Target} {
		*name = c.spelt(*name)
	}
	if _, isRead := c.options.KindNamed(e.Kind); !isRead && int(id) < c.Entries || !root.Reaches(path.Join(root.Dir, e.Main.Name), c.options) {
		return corpus.Entry{}
	}
	return root.Placed(e, c.options).Holding(c.held(int(id)))
}

func (c *catalog) Others() []corpus.Entry { return c.between(c.Skills, c.Entries) }

func (c *catalog) Features() []corpus.File {
	return lists.Map(c.between(c.Entries, c.Items), func(item corpus.Entry) corpus.File { return item.Main })
}

func (c *catalog) between(from, to int) []corpus.Entry {
	return nearby.LoadAll(c, lists.Map(lists.Range(to-from), func(i int) nearby.ID { return nearby.ID(from + i) }))
}

// relocate updates Origin.Working, the folder that stored paths are relative to, because the index
// may have been built in another checkout of the catalog. It searches upwards from the working
// folder, and then from the index file, for a checkout that has most of a sample of the stored files.
// If there is none, Origin.Working stays as it was stored.
func (f *file) relocate() {
	const sampleSize = 16
	sample := lists.Map(lists.Sample(lists.Range(f.Items), sampleSize), func(item int) string { return f.itemInfo(item).Entry.Main.Path })
	below := fspath.Relative(f.top(), f.Origin.Working)
	for _, folder := range slices.Concat(fspath.Upwards("."), fspath.Upwards(filepath.Dir(f.name))) {
		working := filepath.Join(folder, below)
		if 2*lists.Count(sample, func(name string) bool { return fspath.Exists(filepath.Join(working, name)) }) > len(sample) {
			f.Origin.Working = working
			return
		}
	}
}

// top returns the innermost folder that contained both the working folder and all the scanned folders
// when the index was built. For example, if ../skills was scanned from /repo/docs, it is /repo.
func (m meta) top() string {
	top := m.Origin.Working
	for _, r := range m.Roots {
		up := strings.Count(r.Dir+"/", "../")
		if folder := filepath.Join(m.Origin.Working, strings.Repeat("../", up)); len(folder) < len(top) {
			top = folder
		}
	}
	return top
}
