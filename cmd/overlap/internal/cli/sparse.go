package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// fillSparseCheckouts replaces the file system of each PATH that is in a sparse checkout with one
// that reads the left-out files from git. Otherwise a new copy of such a file would look like a
// rename, or would not be noticed at all.
func (w *workspace) fillSparseCheckouts() (err error) {
	views := map[string]*gitfs.View{} // by repository
	for i, root := range w.input.Roots {
		top := fspath.Repository(fspath.Resolved(root.Dir))
		if top == "" || w.demo || w.sets != nil {
			continue
		}
		if _, isAsked := views[top]; !isAsked {
			views[top], err = w.unsparse(top)
		}
		if views[top] != nil && err == nil {
			w.input.Roots[i].FS, err = views[top].Folder(fspath.Resolved(root.Dir))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) unsparse(top string) (*gitfs.View, error) {
	view, absent, err := w.git.Unsparse(top)
	for _, submodule := range absent {
		name := w.inRoots(submodule)
		if slices.ContainsFunc(w.input.Roots, func(root corpus.Root) bool { return root.Reaches(name, w.gate.Policy.Options) }) {
			w.absentSubmodules = append(w.absentSubmodules, name)
			w.input.Problems = append(w.input.Problems, corpus.Problem{
				Path: name, Line: 1, Level: corpus.Warning,
				Message: "this submodule is not checked out, so nothing in it is compared; run git submodule update --init",
			})
		}
	}
	return view, err
}

// checkNoneLeftOut returns an error if a sparse checkout leaves out the settings or labels file. A
// run would silently ignore that file, and a command that writes it would start a new one.
func (w *workspace) checkNoneLeftOut() error {
	common := fspath.Resolved(w.common)
	top := fspath.Repository(common)
	if top == "" {
		return nil
	}
	var names []string
	for base, name := range map[string]string{store.SettingsName: w.settings.name, store.LabelsName: w.labels.name} {
		if within := fspath.Relative(top, behindLinks(name)); name != "" && filepath.IsLocal(within) {
			names = append(names, within)
		}
		for folder := fspath.Relative(top, common); name == "" && filepath.IsLocal(folder); folder = filepath.Join(folder, "..") {
			names = append(names, filepath.Join(folder, base))
		}
	}
	if name := w.git.FirstLeftOut(top, names); name != "" {
		return fmt.Errorf("this sparse checkout leaves out %s; run git sparse-checkout add /%[1]s", name)
	}
	return nil
}

// checkNoRecordLost returns an error if the baseline file called name records findings inside a
// submodule that is not checked out. A rewritten baseline would lack them, and the gate would then
// fail in every checkout that has the submodule.
func (w *workspace) checkNoRecordLost(name string) error {
	if w.absentSubmodules == nil {
		return nil
	}
	old, _ := store.ReadBaseline(name) // A missing or damaged baseline has no findings that rewriting could lose.
	recorded := lists.Set(lists.Map(old.Records, detector.Record.Paths)...)
	for _, submodule := range w.absentSubmodules {
		if slices.ContainsFunc(recorded, func(path string) bool { return strings.HasPrefix(path, submodule+"/") }) {
			return fmt.Errorf("the baseline was not written: it has records in %s, a submodule that is not checked out; run git submodule update --init", submodule)
		}
	}
	return nil
}
