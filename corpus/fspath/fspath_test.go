package fspath_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/overlap-lint/overlap/corpus/fspath"
)

// enterTree makes a repository with a folder, a link to it and a dangling link, and returns its path.
func enterTree(t *testing.T) string {
	t.Helper()
	top := fspath.Resolved(t.TempDir())
	t.Chdir(top)
	for _, folder := range []string{".git", "skills/a"} {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"linked": "skills", "dangling": "nowhere"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	return top
}

func TestADanglingLinkExistsButCannotBeReached(t *testing.T) {
	enterTree(t)
	for name, want := range map[string][3]bool{
		"skills": {true, true, true}, "linked": {true, true, true}, "dangling": {true, false, false}, "nowhere": {},
	} {
		if got := [3]bool{fspath.Exists(name), fspath.CanReach(name), fspath.IsFolder(name)}; got != want {
			t.Errorf("%s: Exists, CanReach and IsFolder are %v, want %v", name, got, want)
		}
	}
}

func TestIsWithinComparesWholeNamesAndFollowsNoLink(t *testing.T) {
	top := enterTree(t)
	for name, want := range map[string]bool{
		"skills": true, "skills/a": true, filepath.Join(top, "skills", "a"): true, "skills-old": false, ".": false, "linked/a": false,
	} {
		if got := fspath.IsWithin(name, "skills"); got != want {
			t.Errorf("IsWithin(%q, skills) = %t", name, got)
		}
	}
}

func TestNamesAreResolvedAndMadeRelative(t *testing.T) {
	top := enterTree(t)
	got := []string{
		fspath.Resolved("linked/a"), fspath.Resolved("nowhere"), fspath.Repository("skills/a"), fspath.Upwards("skills/a")[1],
		fspath.FromWorkingFolder(filepath.Join(top, "skills")), fspath.FromWorkingFolder(""),
	}
	want := []string{filepath.Join(top, "skills", "a"), filepath.Join(top, "nowhere"), top, filepath.Join(top, "skills"), "skills", ""}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
