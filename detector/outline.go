package detector

import (
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/shape"
)

// An Outline is what the HTML report needs to know about an entry, besides its findings.
type Outline struct {
	shape.Shape
	Names []string // its folder's, and the one that it declares
	// Digests has one for each bundled file, by its path within the entry.
	Digests map[string]uint64
	// Files are the main file and the bundled ones. Those of a stored index can be read though the catalog is gone.
	Files []corpus.File
}

// Outlines returns the outline of every entry, keyed by its main file.
func (runs Runs) Outlines() map[string]Outline {
	outlines := map[string]Outline{}
	for _, run := range runs {
		maps.Copy(outlines, run.Index.outlines())
	}
	return outlines
}

func (x *Index) outlines() map[string]Outline {
	outlines := map[string]Outline{}
	for pool, s := range index.Each(x.read.Pools) {
		e, digests := &pool.Entries[s], map[string]uint64{}
		for _, file := range e.Bundle {
			digests[file.Name] = file.Digest
		}
		outlines[e.Path] = Outline{e.Shape, e.AllNames, digests, slices.Concat([]corpus.File{e.Files.Main}, e.Files.Bundle, e.Files.Others)}
	}
	return outlines
}
