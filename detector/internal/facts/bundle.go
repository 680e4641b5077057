package facts

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// A File describes one bundled file, of any type. In Facts.Bundle, the parsed files come first, in
// the same order as in the source's bundle.
type File struct {
	Name      string // its path within the skill's folder
	Digest    uint64
	IsTrivial bool // a licence, or too small to be worth sharing
	// Lines is a sketch of a Markdown page: the smallest hashes of its lines, sorted. It is nil for
	// a very short page, and for a page that has no action which the entry's other files lack.
	Lines []uint32
}

// A page's sketch keeps sampledLines line hashes, which is enough to tell a lightly edited page
// from a different one. A page with fewer than fewestLines lines gets no sketch.
const sampledLines, fewestLines = 24, 4

// sampledBytes is how much of the start of a page is sketched. Hashing whole pages took 2% of a
// run.
const sampledBytes = 3000

// sketchPages sets Lines for each bundled page that is the only place where some action occurs.
func (s *Facts) sketchPages(source corpus.Source) {
	var alone action.FileSet
	for _, seen := range s.SeenAt {
		if _, isAlone := seen.OnlyIn.Single(); isAlone {
			alone |= seen.OnlyIn
		}
	}
	for i, document := range source.Bundle {
		if alone&action.FileAt(i+1) != 0 && document.Language == corpus.Markdown {
			s.Bundle[i].Lines = linesOf(strings.TrimRight(document.Text, " \n"))
		}
	}
}

func linesOf(page string) []uint32 {
	const shortest = 12 // Shorter lines are fences, rules and headings that any page has.
	var hashes []uint32
	for line := range strings.Lines(page[:min(len(page), sampledBytes)]) {
		if len(line) >= shortest {
			hashes = append(hashes, uint32(xxhash.Sum64String(line)))
		}
	}
	least, _ := lists.First(lists.Set(hashes), sampledLines)
	if len(least) < fewestLines {
		return nil
	}
	return least
}

// IsLike reports whether two pages have half of their lines in common.
func (f *File) IsLike(other *File) bool {
	return 2*join.Shared(f.Lines, other.Lines, 0) >= max(len(f.Lines), len(other.Lines))
}

// minFileBytes leaves out markers and stubs, such as __init__.py and .gitkeep.
const minFileBytes = 200

func filesOf(source corpus.Source) []File {
	files := make([]File, 0, len(source.Bundle)+len(source.Attachments))
	for _, page := range Pages(source)[1:] {
		files = append(files, File{Name: page.Name, Digest: xxhash.Sum64String(page.Text), IsTrivial: len(page.Text) < minFileBytes})
	}
	for _, a := range source.Attachments {
		files = append(files, File{Name: a.Name, Digest: a.Digest, IsTrivial: a.IsLicence || a.Size < minFileBytes})
	}
	return files
}

func digestOf(frontMatter string, source corpus.Source, files []File) uint64 {
	digest := intern.Mix(xxhash.Sum64String(frontMatter)) + xxhash.Sum64String(strings.Trim(source.Body.Text, " \n"))
	for _, file := range files {
		digest += intern.Mix(xxhash.Sum64String(file.Name) + intern.Mix(file.Digest))
	}
	return digest
}

// To detect text that was moved from a body into a bundled file, the first and last bytes of each
// line are hashed. That avoids splitting bundled files into words. lineEndBytes is about the length
// of a shingle.
const (
	lineEndBytes  = 28
	lineEndSample = 4 // keep one hash in four
)

func appendLineEnds(ends []uint32, text string) []uint32 {
	for line := range strings.Lines(text) {
		if len(line) <= lineEndBytes {
			continue
		}
		line = strings.TrimSpace(line)
		for _, end := range [2]string{line[:min(len(line), lineEndBytes)], line[max(0, len(line)-lineEndBytes):]} {
			if hash := xxhash.Sum64String(end); hash%lineEndSample == 0 && len(end) == lineEndBytes {
				ends = append(ends, uint32(hash>>32))
			}
		}
	}
	return ends
}

func (s *Facts) readBundle(source corpus.Source) {
	s.Bundle = filesOf(source)
	s.HasBundle = len(s.Bundle) > 0
	s.Digest = digestOf(source.FrontMatter, source, s.Bundle)
	description := strings.Join(strings.Fields(source.Description), " ")
	s.Content = digestOf(description, source, s.Bundle)
	s.MainContent = digestOf(description, source, nil)
	s.BodyLines = lists.Set(appendLineEnds(nil, source.Body.Text))
	for _, document := range source.Bundle {
		if document.Language == corpus.Markdown {
			s.BundleLines = appendLineEnds(s.BundleLines, document.Text)
		}
	}
}
