package facts

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// A File describes one of the files, of any type, that a skill has besides its SKILL.md. In
// Facts.Bundle, the parsed files come first, in the same order as in corpus.Source.Bundle.
type File struct {
	Name      string // its path within the skill's folder
	Digest    uint64
	IsTrivial bool // a licence, or too small to be worth sharing
	// Lines is a sample of a Markdown file's lines: their smallest hashes, sorted. It is nil if the
	// file is very short, or if every action (such as a command) in it also occurs in another of
	// the entry's files.
	Lines []uint32
}

// File.Lines keeps at most sampledLines hashes, which is enough to tell a lightly edited file from
// a different one. It is nil for a file with fewer than fewestLines hashes.
const sampledLines, fewestLines = 24, 4

// sampledBytes is how much of the start of a file is sampled for File.Lines. Hashing whole files
// took 2% of the running time.
const sampledBytes = 3000

// sketchPages sets File.Lines for each bundled Markdown file that has an action which none of the
// entry's other files has.
func (s *Facts) sketchPages(source corpus.Source) {
	isOnlyUser := make([]bool, len(source.Bundle))
	for _, seen := range s.SeenAt {
		if len(seen.OnlyIn) == 1 {
			isOnlyUser[seen.OnlyIn[0]] = true
		}
	}
	for i, document := range source.Bundle {
		if isOnlyUser[i] && document.Language == corpus.Markdown {
			s.Bundle[i].Lines = linesOf(strings.TrimRight(document.Text, " \n"))
		}
	}
}

func linesOf(page string) []uint32 {
	const shortest = 12 // Shorter lines, such as "```sh" or "---", occur in any Markdown file.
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

// IsLike reports whether f and other seem to be versions of one Markdown file: at least half of the
// sampled lines of each are also among those of the other.
func (f *File) IsLike(other *File) bool {
	return 2*join.Shared(f.Lines, other.Lines, 0) >= max(len(f.Lines), len(other.Lines))
}

// minFileBytes is the size below which a bundled file is trivial, so that sharing it is not
// reported. Examples are __init__.py and .gitkeep.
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

// To detect text that was moved from a body into a bundled file, the first and the last
// lineEndBytes bytes of each line are hashed. That avoids splitting bundled files into words.
// lineEndBytes is about the length of five words, the unit in which bodies are compared.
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
