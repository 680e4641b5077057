package mutants

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// Faults in finding, reading and parsing.

type finder func([]corpus.Root, corpus.Options) (corpus.Listing, error)

func aroundFind(wrap func(find finder, roots []corpus.Root, options corpus.Options) (corpus.Listing, error)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Find
		s.Find = func(ctx context.Context, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
			reached()
			return wrap(func(r []corpus.Root, o corpus.Options) (corpus.Listing, error) { return next(ctx, r, o) }, roots, options)
		}
	}
}

func onListing(damage func(skills []corpus.Entry) []corpus.Entry) Fault {
	return aroundFind(func(find finder, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
		listing, err := find(roots, options)
		listing.Entries = damage(listing.Entries)
		return listing, err
	})
}

func onFiles(damage func(*corpus.Entry)) Fault {
	return onListing(func(skills []corpus.Entry) []corpus.Entry {
		for i := range skills {
			damage(&skills[i])
		}
		return skills
	})
}

// alsoEntering searches the chosen entries at the top of each root, as roots of their own.
func alsoEntering(chosen func(fs.DirEntry) bool) Fault {
	return aroundFind(func(find finder, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
		all := slices.Clone(roots)
		for _, root := range roots {
			entries, _ := fs.ReadDir(root.FS, ".")
			for _, entry := range entries {
				if sub, err := fs.Sub(root.FS, entry.Name()); err == nil && chosen(entry) {
					all = append(all, corpus.Root{FS: sub, Dir: path.Join(root.Dir, entry.Name())})
				}
			}
		}
		return find(all, options)
	})
}

func excluding(glob string) Fault {
	return aroundFind(func(find finder, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
		options.Exclude = append(slices.Clone(options.Exclude), glob)
		return find(roots, options)
	})
}

func onSkill(damage func(skill *corpus.Source, problems []corpus.Problem)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.ReadEntry
		s.ReadEntry = func(files corpus.Entry, decode corpus.Decoder) (corpus.Source, []corpus.Problem) {
			reached()
			skill, problems := next(files, decode)
			damage(&skill, problems)
			return skill, problems
		}
	}
}

func cutDescription(at string) Fault {
	return onSkill(func(skill *corpus.Source, _ []corpus.Problem) {
		_, written, _ := strings.Cut(skill.FrontMatter, "description:")
		skill.Description, _, _ = strings.Cut(written, at)
	})
}

func importedAs(imported bool) Fault {
	return onFiles(func(files *corpus.Entry) { files.Imported = imported })
}

var (
	enterHidden = alsoEntering(func(e fs.DirEntry) bool { return e.IsDir() && e.Name()[0] == '.' })
	enterLinks  = alsoEntering(func(e fs.DirEntry) bool { return e.Type() == fs.ModeSymlink })

	ignoreExclude = aroundFind(func(find finder, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
		options.Exclude = nil
		return find(roots, options)
	})
	dropNested = onListing(func(skills []corpus.Entry) []corpus.Entry {
		return slices.DeleteFunc(skills, func(s corpus.Entry) bool {
			_, err := fs.Stat(s.Main.FS, path.Join(s.Main.Name, "../../SKILL.md"))
			return err == nil
		})
	})
	injectHandOffs = onListing(func(skills []corpus.Entry) []corpus.Entry {
		var line strings.Builder
		for _, skill := range skills {
			line.WriteString("Use " + skill.Name + ". ")
		}
		page := corpus.File{FS: plant.Files{"see-also.md": line.String()}.Root().FS, Name: "see-also.md", Path: "see-also.md"}
		for i := range skills {
			skills[i].Bundle = append(skills[i].Bundle, page)
		}
		return skills
	})

	dropBundles    = onFiles(func(files *corpus.Entry) { files.Bundle = nil })
	nameByPath     = onFiles(func(files *corpus.Entry) { files.Name = path.Dir(files.Main.Name) })
	bundleLicences = onFiles(func(files *corpus.Entry) {
		// Only a licence is Markdown and not bundled.
		for _, file := range files.Others {
			if path.Ext(file.Name) == ".md" {
				files.Bundle = append(files.Bundle, file)
			}
		}
	})

	refuseDoubtful = onSkill(func(_ *corpus.Source, problems []corpus.Problem) {
		for i := range problems {
			problems[i].Level = corpus.Error
		}
	})
)

func readComments(s *detector.Stages, reached func()) {
	next := s.Parse
	s.Parse = func(document corpus.Document, refused corpus.Level) (corpus.Content, []corpus.Problem) {
		reached()
		document.Text = strings.ReplaceAll(document.Text, "<!--", "    ")
		return next(document, refused)
	}
}

func keepUnderscores(s *detector.Stages, reached func()) {
	next := s.PlainName
	s.PlainName = func(name string) string {
		reached()
		parts := strings.Split(name, "_")
		for i, part := range parts {
			parts[i] = next(part)
		}
		return strings.Join(parts, "_")
	}
}
