package mutants

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// Faults in where skills are found, and what their place says of them.

func droppingSkills(isDropped func(corpus.Entry) bool) Fault {
	return onListing(func(skills []corpus.Entry) []corpus.Entry { return slices.DeleteFunc(skills, isDropped) })
}

var (
	readIgnored = aroundFind(func(find finder, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
		roots = slices.Clone(roots)
		for i := range roots {
			roots[i].Ignorer = nil
		}
		return find(roots, options)
	})
	knowOneHome = droppingSkills(func(s corpus.Entry) bool {
		return s.Main.Name[0] == '.' && !strings.HasPrefix(s.Main.Name, ".claude/")
	})
	// A linked SKILL.md keeps its own path, and is opened by its target's.
	needExactName   = droppingSkills(func(s corpus.Entry) bool { return path.Base(s.Main.Path) != "SKILL.md" })
	skipLinkedFiles = droppingSkills(func(s corpus.Entry) bool { return path.Base(s.Main.Name) != path.Base(s.Main.Path) })

	ignorePlugins      = onFiles(func(files *corpus.Entry) { files.Plugin = "" })
	ignoreOwners       = onFiles(func(files *corpus.Entry) { files.Owner = "" })
	ignoreParallel     = onFiles(func(files *corpus.Entry) { files.Tree = "" })
	dropAttachments    = onFiles(func(files *corpus.Entry) { files.Others = nil })
	ignoreDeclaredName = onSkill(func(skill *corpus.Source, _ []corpus.Problem) { skill.DeclaredName = "" })
)

var (
	skipBuildLike = droppingSkills(func(s corpus.Entry) bool { return strings.Contains(s.Main.Name, "build") })
	// firstBatchOnly loses the entries of a root that come after its first 1,024 folders.
	firstBatchOnly = droppingSkills(func(s corpus.Entry) bool {
		folders, _ := fs.ReadDir(s.Main.FS, ".")
		return len(folders) > 1024 && s.Main.Name > folders[1023].Name()
	})
)
