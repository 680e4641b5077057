package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
)

// fillSparseCheckouts makes the roots read from git any files that a sparse checkout leaves out.
// Otherwise a new copy of such a file would look like a rename, or would not be noticed at all.
func (s *session) fillSparseCheckouts() (err error) {
	views := map[string]*gitfs.View{} // by repository
	for i, root := range s.input.Roots {
		top := store.FindRepository(resolved(root.Dir))
		if top == "" || s.demo || s.sets != nil {
			continue
		}
		if _, isAsked := views[top]; !isAsked {
			views[top], err = s.unsparse(top)
		}
		if views[top] != nil && err == nil {
			s.input.Roots[i].FS, err = views[top].Folder(resolved(root.Dir))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) unsparse(top string) (*gitfs.View, error) {
	view, absent, err := gitfs.Unsparse(s.ctx, top)
	if view != nil {
		s.views = append(s.views, view)
	}
	for _, submodule := range absent {
		name := s.inRoots(submodule)
		if slices.ContainsFunc(s.input.Roots, func(root corpus.Root) bool { return root.Reaches(name, s.gate.Policy.Options) }) {
			s.absentSubmodules = append(s.absentSubmodules, name)
			s.input.Problems = append(s.input.Problems, corpus.Problem{
				Path: name, Line: 1, Level: corpus.Warning,
				Message: "this submodule is not checked out, so nothing in it is compared; run git submodule update --init",
			})
		}
	}
	return view, err
}

// checkNoneLeftOut returns an error if a sparse checkout leaves out the settings or labels file. A
// run would silently ignore that file, and a command that writes it would start a new one.
func (s *session) checkNoneLeftOut() error {
	top := store.FindRepository(resolved(s.common))
	if top == "" || s.demo || s.kept != nil {
		return nil
	}
	var names []string
	for base, name := range map[string]string{store.SettingsName: s.config, store.LabelsName: s.labels} {
		if within := relative(top, behindLinks(name)); name != "" && filepath.IsLocal(within) {
			names = append(names, within)
		}
		for folder := relative(top, resolved(s.common)); name == "" && filepath.IsLocal(folder); folder = filepath.Join(folder, "..") {
			names = append(names, filepath.Join(folder, base))
		}
	}
	if names == nil {
		return nil
	}
	if name := gitfs.FirstLeftOut(s.ctx, top, names); name != "" {
		return fmt.Errorf("this sparse checkout leaves out %s; run git sparse-checkout add /%[1]s", name)
	}
	return nil
}

// checkNoRecordLost refuses to replace a baseline that has records inside a submodule that is not checked out.
// The new file would lack them, and the gate would turn red wherever the submodule is present.
func (s *session) checkNoRecordLost(name string) error {
	if len(s.absentSubmodules) == 0 {
		return nil
	}
	old, _ := store.ReadBaseline(name) // A file that is missing or damaged has no record to lose.
	for _, record := range old.Records {
		for _, member := range record.Members {
			for _, submodule := range s.absentSubmodules {
				if strings.HasPrefix(member.Path, submodule+"/") {
					return fmt.Errorf("the baseline was not written: it has records in %s, a submodule that is not checked out; run git submodule update --init", submodule)
				}
			}
		}
	}
	return nil
}
