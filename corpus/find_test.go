package corpus_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
)

// tree makes files from their paths; "a -> b" is a link.
func tree(paths ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, path := range paths {
		if name, target, isLink := strings.Cut(path, " -> "); isLink {
			files[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		} else {
			files[path] = &fstest.MapFile{}
		}
	}
	return files
}

func describe(t *testing.T, roots []corpus.Root, options corpus.Options) (lines []string) {
	t.Helper()
	listing, err := corpus.Find(t.Context(), roots, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, skill := range listing.Entries {
		line := skill.Name + "=" + skill.Main.Path
		for _, file := range skill.Bundle {
			line += " +" + file.Path
		}
		if skill.Imported {
			line += " imported"
		}
		lines = append(lines, line)
	}
	for _, file := range listing.Features {
		lines = append(lines, file.Path)
	}
	for _, p := range listing.Problems {
		lines = append(lines, fmt.Sprintf("%s %s: %s", p.Level, p.Path, p.Message))
	}
	return lines
}

var findCases = map[string]struct {
	files   []string
	options corpus.Options
	want    []string
}{
	"a nested skill is its own": {
		files: []string{"a/SKILL.md", "a/x.md", "a/img.png", "a/in/SKILL.md", "a/in/y.sh", "loose.md"},
		want:  []string{"a=a/SKILL.md +a/x.md", "in=a/in/SKILL.md +a/in/y.sh"},
	},
	"hidden folders, but for agents' homes": {
		files: []string{".archive/a/SKILL.md", ".claude/skills/b/SKILL.md", ".claude/worktrees/c/SKILL.md", "worktrees/d/SKILL.md", "._x.feature"},
		want:  []string{"b=.claude/skills/b/SKILL.md", "d=worktrees/d/SKILL.md"},
	},
	"dependencies, but not build folders": {
		files: []string{"node_modules/a/SKILL.md", "dist/x.feature", "coverage/SKILL.md"},
		want:  []string{"coverage=coverage/SKILL.md", "dist/x.feature"},
	},
	"licences": {
		files: []string{"a/SKILL.md", "a/LICENSE.md", "a/LICENSE-MIT", "a/third_party_notices.md", "a/license-audit.md"},
		want:  []string{"a=a/SKILL.md +a/license-audit.md"},
	},
	"exclude": {
		files:   []string{"s/a/SKILL.md", "s/a/big.md", "s/old-b/SKILL.md", "t/c/SKILL.md", "u/x.feature"},
		options: corpus.Options{Exclude: []string{"old-*", "{t,u}/**", "**/big.md"}},
		want:    []string{"a=s/a/SKILL.md"},
	},
	"imports": {
		files:   []string{"a/SKILL.md", "a/.source.json", "b/SKILL.md", "vendor/x/c/SKILL.md"},
		options: corpus.Options{Imported: []string{"vendor/*"}},
		want:    []string{"a=a/SKILL.md imported", "b=b/SKILL.md", "c=vendor/x/c/SKILL.md imported"},
	},
	"links to one folder or file are one skill": {
		files: []string{
			"s/real/SKILL.md", "s/a -> real", "s/b -> a", "s/up -> ..", "s/c/SKILL.md -> ../real/SKILL.md",
			"x.feature", "n/y.feature -> ../x.feature",
		},
		want: []string{"real=s/real/SKILL.md", "x.feature"},
	},
	"a link brings a hidden folder in, under its real name": {
		files: []string{".store/real/SKILL.md", "a -> .store/real", "b -> .store/real"},
		want:  []string{"real=.store/real/SKILL.md"},
	},
	"a link does not bring an excluded folder in": {
		files: []string{"old/real/SKILL.md", "a -> old/real"}, options: corpus.Options{Exclude: []string{"old"}},
	},
	"a link with a build folder's name is read only if it is a skill": {
		files: []string{".a/real/SKILL.md", ".b/deep/other/SKILL.md", "dist -> .a/real", "node_modules -> .b"},
		want:  []string{"real=.a/real/SKILL.md"},
	},
	"a link brings a build folder in": {
		files: []string{"dist/a/SKILL.md", "skills -> dist"},
		want:  []string{"a=dist/a/SKILL.md"},
	},
	"the page that SKILL.md links to is not in the bundle too": {
		files: []string{"a/SKILL.md -> guide.md", "a/guide.md", "a/z.md", "a/more/b.md"},
		want:  []string{"a=a/SKILL.md +a/more/b.md +a/z.md"},
	},
	"skill.md with no front matter is a skill, unless it is in one": {
		files: []string{"a/SKILL.md", "a/docs/skill.md", "b/skill.md"},
		want: []string{
			"a=a/SKILL.md +a/docs/skill.md", "b=b/skill.md",
			"warning b/skill.md: where file names have case, agents look only for SKILL.md; rename it",
		},
	},
	"dangling links": {
		files: []string{"a -> gone", "b/SKILL.md -> gone.md"},
		want:  []string{"warning a: link leads nowhere; skipped", "error b/SKILL.md: link leads nowhere"},
	},
}

func TestFindAgreesInMemoryAndOnDisk(t *testing.T) {
	for name, c := range findCases {
		t.Run(name, func(t *testing.T) {
			memory := tree(c.files...)
			if diff := cmp.Diff(c.want, describe(t, []corpus.Root{{FS: memory}}, c.options)); diff != "" {
				t.Errorf("in memory (-want +got):\n%s", diff)
			}
			t.Chdir(onDisk(t, memory))
			if diff := cmp.Diff(c.want, describe(t, roots(t, "."), c.options)); diff != "" {
				t.Errorf("on disk (-want +got):\n%s", diff)
			}
		})
	}
}

func onDisk(t *testing.T, files fstest.MapFS) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, files); err != nil {
		t.Skipf("cannot make links here: %v", err)
	}
	return folder
}

func roots(t *testing.T, paths ...string) (roots []corpus.Root) {
	t.Helper()
	for _, path := range paths {
		root, err := corpus.OnDisk(path)
		if err != nil {
			t.Fatal(err)
		}
		roots = append(roots, root)
	}
	return roots
}

func TestRootsOnDisk(t *testing.T) {
	folder := onDisk(t, tree("in/a/SKILL.md", "in/x.feature", "in/y.feature", "in/away -> ../out/real",
		"out/real/SKILL.md", ".hidden/h/SKILL.md", "loop -> loop"))
	t.Chdir(folder)
	inside := []string{"a=in/a/SKILL.md", "in/x.feature", "in/y.feature"}
	for name, c := range map[string]struct {
		paths  []string
		follow bool
		want   []string
	}{
		"a link that leaves": {
			[]string{"in"}, false, append(inside[:3:3], "warning in/away: link leaves the folder; skipped (--follow-links reads it)"),
		},
		"followed": {[]string{"in"}, true, []string{"a=in/a/SKILL.md", "real=in/away/SKILL.md", "in/x.feature", "in/y.feature"}},
		"roots that overlap": {
			[]string{"in/a", "in", "out", "in"}, false, []string{"a=in/a/SKILL.md", "real=out/real/SKILL.md", "in/x.feature", "in/y.feature"},
		},
		"files":                {[]string{"in/a/SKILL.md", "in/y.feature"}, false, []string{"a=in/a/SKILL.md", "in/y.feature"}},
		"hidden, and absolute": {[]string{filepath.Join(folder, ".hidden")}, false, []string{"h=.hidden/h/SKILL.md"}},
	} {
		if diff := cmp.Diff(c.want, describe(t, roots(t, c.paths...), corpus.Options{FollowLinks: c.follow})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	for _, path := range []string{"missing", "loop"} {
		if _, err := corpus.OnDisk(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("OnDisk(%q) = %v, want an error that names it", path, err)
		}
	}
}

func TestSettingsGlobsHoldFromAnyFolder(t *testing.T) {
	root := corpus.Root{FS: tree("a/SKILL.md", "b/SKILL.md"), Anchor: "skills/vendor"}
	got := describe(t, []corpus.Root{root}, corpus.Options{Exclude: []string{"skills/vendor/b"}, Imported: []string{"skills/vendor"}})
	if diff := cmp.Diff([]string{"a=a/SKILL.md imported"}, got); diff != "" {
		t.Error(diff)
	}
}

// locked refuses everything under "locked": a test run as root cannot use permissions.
type locked struct{ fs.FS }

func (l locked) Open(name string) (fs.File, error) {
	if strings.Contains(name, "locked") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return l.FS.Open(name)
}

func TestUnreadableThingsAreNamed(t *testing.T) {
	files := tree("a/SKILL.md", "locked/b/SKILL.md")
	files["pipe/SKILL.md"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	want := []string{"a=a/SKILL.md", "error locked: cannot be read: permission denied", "error pipe/SKILL.md: not a regular file"}
	if diff := cmp.Diff(want, describe(t, []corpus.Root{{FS: locked{files}}}, corpus.Options{})); diff != "" {
		t.Error(diff)
	}
	_, problems := corpus.ReadEntry(corpus.Entry{Main: corpus.File{FS: locked{files}, Name: "locked/b/SKILL.md", Path: "b"}})
	if diff := cmp.Diff([]corpus.Problem{{Path: "b", Line: 1, Level: corpus.Error, Message: "cannot be read: permission denied"}},
		problems); diff != "" {
		t.Error(diff)
	}
}

func TestFindStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := corpus.Find(ctx, []corpus.Root{{FS: tree("a/SKILL.md")}}, corpus.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
}

type ignorer map[string][]string

func (i ignorer) Ignored(folder string) ([]string, error) { return i[folder], nil }

func TestOnlyTheRootAndRepositoriesSayWhatIsIgnored(t *testing.T) {
	root := corpus.Root{
		FS:      tree("a/SKILL.md", "plain/b/SKILL.md", "clone/.git", "clone/c/SKILL.md", "clone/d/SKILL.md"),
		Ignored: ignorer{".": {"a"}, "plain": {"b"}, "clone": {"c"}}.Ignored,
	}
	if diff := cmp.Diff([]string{"d=clone/d/SKILL.md", "b=plain/b/SKILL.md"}, describe(t, []corpus.Root{root}, corpus.Options{})); diff != "" {
		t.Error(diff)
	}
}

func TestAListingKnowsPluginsOtherFilesAndWhatToExclude(t *testing.T) {
	files := tree("p/a/SKILL.md", "p/a/z.png", "p/a/in/y.png", "q/.github/x", "q/my-plugin/x", "q/b/SKILL.md", "old/links/c -> gone")
	files["p/.codex-plugin/plugin.json"] = &fstest.MapFile{Data: []byte("{}")}
	listing, err := corpus.Find(t.Context(), []corpus.Root{{FS: files}}, corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, b := listing.Entries[0], listing.Entries[1]
	if diff := cmp.Diff([]string{"p", "", "p/a/in/y.png", "old"},
		[]string{a.Plugin, b.Plugin, a.Others[0].Path, listing.Problems[0].Skippable}); diff != "" {
		t.Error(diff)
	}
}

func TestARootOnDiskOpensNothingAboveIt(t *testing.T) {
	root := roots(t, filepath.Join(onDisk(t, tree("in/a/SKILL.md", "beside")), "in"))[0]
	for name, want := range map[string]error{
		"..": fs.ErrInvalid, "../beside": fs.ErrInvalid, "a/../../beside": fs.ErrInvalid, "beside": fs.ErrNotExist,
	} {
		if _, err := root.FS.Open(name); !errors.Is(err, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestARootOfOneFileReachesOnlyThat(t *testing.T) {
	root := corpus.Root{Dir: "in", Only: "a.feature"}
	if !root.Reaches("in/a.feature", corpus.Options{}) || root.Reaches("in/b.feature", corpus.Options{}) {
		t.Error("it reaches the wrong file")
	}
}
