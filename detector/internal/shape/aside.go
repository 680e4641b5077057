package shape

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/semver"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// asideFolders maps the names of folders whose entries are set aside (not treated as a real part of
// the catalog) to a description of their contents. Underscores around a name are ignored, as in
// __tests__.
var asideFolders = map[string]string{
	"test": testSuite, "tests": testSuite,
	"fixtures": "test data", "test-fixtures": "test data", "testdata": "test data", "test-data": "test data",
	"examples": "examples", "samples": "examples",
	"archive": "an archive", "archives": "an archive", "archived": "an archive", "deprecated": "an archive",
	"experiments": "experiments",
	"dist":        "build output",
}

// testSuite is the value in asideFolders for folders named test or tests. Skills in them are set
// aside as test data. Feature files are not, because they normally live there.
const testSuite = "tests"

// versionFolder matches v2, v1.10 and 1.2.0-beta, but not a bare number, which is more often a chapter
// or a year.
var versionFolder = regexp.MustCompile(`^(v\d+|v?\d+\.\d+.*)$`)

// MarkAside sets File.Aside for each entry and feature file that is not a real part of its catalog,
// such as test data or an old release. If that would be all of them, it marks none. Files whose
// Root is less than candidateRoots were named by --candidate, and are ignored altogether.
func MarkAside(listing corpus.Listing, candidateRoots int) {
	files := lists.Filter(listing.Files(), func(file *corpus.File) bool { return file.Root >= candidateRoots })

	newest := map[string]string{} // maps a folder to the name of its subfolder with the highest version, such as "v2"
	for _, file := range files {
		for _, folder := range foldersAbove(*file) {
			if parent, name := path.Split(folder); versionOf(name) != "" && semver.Compare(versionOf(name), versionOf(newest[parent])) > 0 {
				newest[parent] = name
			}
		}
	}
	whys := lists.Map(files, func(file *corpus.File) string { return whyAside(*file, newest) })
	if slices.Contains(whys, "") {
		for i, file := range files {
			file.Aside = whys[i]
		}
	}
}

func whyAside(file corpus.File, newest map[string]string) string {
	for _, folder := range foldersAbove(file) {
		parent, name := path.Split(folder)
		holds := asideFolders[PlainName(strings.Trim(name, "_"))]
		switch {
		case holds == testSuite && path.Ext(file.Path) == ".feature":
		case holds != "":
			return fmt.Sprintf("it is under %s/, which holds %s", folder, holds)
		case versionOf(name) != "" && semver.Compare(versionOf(name), versionOf(newest[parent])) < 0:
			return fmt.Sprintf("it is under %s/, and %s is newer", folder, newest[parent])
		}
	}
	return ""
}

// foldersAbove returns the folders above file whose names can set it aside, outermost first and
// spelled as in reports. They start below the scanned folder, and stop before the innermost folder
// for the file's kind, such as skills/ or features/. So examples/ counts in examples/skills/x, but
// in skills/examples/x it is only a category.
func foldersAbove(file corpus.File) []string {
	kindFolders := []string{"commands", "agents", "prompts"}
	own := file.Name
	if path.Ext(own) == ".feature" {
		kindFolders = []string{"features"}
	} else if id := corpus.IDOf(own); id != own {
		kindFolders, own = []string{"skills"}, id
	}
	root, _ := strings.CutSuffix(file.Path, file.Name)
	names := strings.Split(path.Dir(own), "/")
	end := len(names)
	for i, name := range names {
		if slices.Contains(kindFolders, strings.ToLower(name)) {
			end = i
		}
	}
	// If the scanned folder is itself the one named after the file's kind, as in "overlap skills/",
	// the folders below it are only categories, and cannot set the file aside.
	if end == len(names) && slices.Contains(kindFolders, strings.ToLower(file.RootName)) {
		return nil
	}
	return lists.Map(lists.Range(end), func(i int) string { return root + path.Join(names[:i+1]...) })
}

// versionOf returns the canonical semantic version for a folder name, such as "v1.2.0" for "1.2",
// or "" if name is not a version.
func versionOf(name string) string {
	if name == "" || name[0] != 'v' && !unicode.IsDigit(rune(name[0])) || !versionFolder.MatchString(name) {
		return ""
	}
	return semver.Canonical("v" + strings.TrimPrefix(name, "v"))
}
