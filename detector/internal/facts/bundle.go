package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A File is a bundled file of any type. Those that are parsed come first, in the order of their contents.
type File struct {
	Name      string // within the skill
	Digest    uint64
	IsTrivial bool // a licence, or too small to be worth sharing
}

// minFileBytes leaves out markers and stubs, such as __init__.py and .gitkeep.
const minFileBytes = 200

// FilesOf lists a skill's bundle.
func FilesOf(source corpus.Source) (files []File) {
	for _, page := range Pages(source)[1:] {
		files = append(files, File{page.Name, xxhash.Sum64String(page.Text), len(page.Text) < minFileBytes})
	}
	folder := path.Dir(source.Body.Path) + "/"
	for _, a := range source.Attachments {
		files = append(files, File{strings.TrimPrefix(a.Path, folder), a.Digest, a.IsLicence || a.Size < minFileBytes})
	}
	return files
}

func digestOf(source corpus.Source, files []File) uint64 {
	digest := intern.Mix(xxhash.Sum64String(source.FrontMatter)) + xxhash.Sum64String(strings.TrimRight(source.Body.Text, " \n"))
	for _, file := range files {
		digest += intern.Mix(xxhash.Sum64String(file.Name) + intern.Mix(file.Digest))
	}
	return digest
}

// Text that moves into a bundle is known by the two ends of its lines, so the
// bundle is never cut into words. An end is about as long as a shingle.
const (
	lineEndBytes  = 28
	lineEndSample = 4 // one in so many is kept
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
	s.Files = FilesOf(source)
	s.Digest = digestOf(source, s.Files)
	s.BodyLines = appendLineEnds(nil, source.Body.Text)
	slices.Sort(s.BodyLines)
	s.BodyLines = slices.Compact(s.BodyLines)
	for _, document := range source.Bundle {
		if document.Language == corpus.Markdown {
			s.BundleLines = appendLineEnds(s.BundleLines, document.Text)
		}
	}
}
