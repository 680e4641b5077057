package gitfs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Unsparse returns a view that adds the files which a sparse checkout and its submodules leave out,
// or nil if none are left out. absent lists the submodules that are not checked out, whose files
// git cannot supply.
func Unsparse(ctx context.Context, top string) (view *View, absent []string, err error) {
	view = &View{ctx: ctx, nodes: map[string]*node{top: {path: top, mode: fs.ModeDir}}}
	if absent, err = view.fill(top); len(view.nodes) == 1 {
		view = nil
	}
	return view, absent, err
}

func (v *View) fill(top string) (absent []string, err error) {
	s := &source{objects: &objects{repository: repository{ctx: v.ctx, folder: top}}, top: top, commit: "HEAD"}
	isSparse := s.isTrue("config", "--bool", "core.sparseCheckout")
	if !isSparse && !exists(filepath.Join(top, ".gitmodules")) {
		return nil, nil
	}
	v.sources = append(v.sources, s)
	records, err := s.list(nil, "ls-files", "-z", "-t", "--stage")
	if !isSparse {
		err = nil // Where git is missing or refuses the folder, the files on the disk are all that there is.
	}
	for i := 0; i < len(records) && err == nil; i++ {
		about, name, _ := strings.Cut(records[i], "\t")
		switch fields, at := strings.Fields(about), filepath.Join(top, name); {
		case fields[1] == submoduleMode && exists(filepath.Join(at, ".git")):
			var inner []string
			inner, err = v.fill(at)
			absent = append(absent, inner...)
		case fields[1] == submoduleMode:
			absent = append(absent, at)
		case fields[0] == "S" && !exists(at):
			v.add(s, fields[1], fields[2], name)
		}
	}
	return absent, err
}

// FirstLeftOut returns the first of names that git tracks but the sparse checkout leaves out, or
// "".
func FirstLeftOut(ctx context.Context, top string, names []string) string {
	// Avoid starting git if the checkout is clearly not sparse. In a linked work tree .git is a
	// file, which gives a different error.
	if _, err := os.Lstat(filepath.Join(top, ".git", "info", "sparse-checkout")); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	records, _ := repository{ctx: ctx, folder: top}.list(nil, append([]string{"--literal-pathspecs", "ls-files", "-z", "-t", "--"}, names...)...)
	for _, record := range records {
		if name, isSkipped := strings.CutPrefix(record, "S "); isSkipped && !exists(filepath.Join(top, name)) {
			return name
		}
	}
	return ""
}
