package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/detector"
)

// This file finds the errors that a change removes by editing the settings or the labels,
// so that a reviewer sees more than "passed".

// A storedFile is a settings or labels file at one commit. Its name is empty if there is no such
// file.
type storedFile struct {
	name string
	text []byte
}

func (f storedFile) equal(other storedFile) bool {
	return f.name == other.name && bytes.Equal(f.text, other.text)
}

// addClearedErrors adds to report, as warnings, the errors that the change would have under the settings and labels
// of its base. judge is the command's own way to get a report. Without --base, or if neither file is edited, it does nothing.
func (s *session) addClearedErrors(report *detector.Report, judge func(*session) (detector.Report, error)) error {
	if s.base == nil {
		return nil
	}
	view, err := gitfs.At(s.ctx, s.base.top, s.base.bases[0])
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	settings, labels := currentFile(s.config), currentFile(s.labels)
	oldSettings, oldLabels := s.fileAtBase(view, "config", store.SettingsName, settings), labels
	if s.flags.Lookup("labels") != nil {
		oldLabels = s.fileAtBase(view, "labels", store.LabelsName, labels)
	}
	if err := closeViews([]*gitfs.View{view}); err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	// The last step undoes both edits, so it also finds an error that either one would clear.
	steps := []struct {
		clearedBy string
		isEdited  bool
		labels    storedFile
	}{{"settings", !oldSettings.equal(settings), labels}, {"labels", !oldLabels.equal(labels), oldLabels}}
	for _, step := range steps {
		if !step.isEdited {
			continue
		}
		earlier, err := s.under(oldSettings, step.labels)
		if err != nil {
			// A change that mends a damaged file must be able to pass.
			s.log.Linef("overlap: cannot tell which errors this change clears, since its base had: %v", err)
			continue
		}
		uncleared, err := earlier.judgeSinceBase(judge)
		if err != nil {
			return err
		}
		report.AddCleared(uncleared.Findings, step.clearedBy)
	}
	return nil
}

func currentFile(name string) storedFile {
	text, _ := store.ReadText(name) // If the file exists, the run has already read it without error.
	return storedFile{name, text}
}

// fileAtBase returns the file that a run would have used at the base: the one that a flag names,
// or else the nearest with the base name.
func (s *session) fileAtBase(view *gitfs.View, flag, base string, current storedFile) storedFile {
	read := func(name string) (storedFile, bool) {
		text, err := view.Content(behindLinks(name))
		if err == nil {
			text, err = store.Decode(text)
		}
		return storedFile{fromWorkingFolder(name), text}, err == nil
	}
	if s.flags.Changed(flag) {
		old, _ := read(current.name) // A file that the base lacks is empty.
		old.name = current.name
		return old
	}
	for folder := s.common; filepath.IsLocal(relative(s.base.top, resolved(folder))); folder = filepath.Join(folder, "..") {
		if old, exists := read(filepath.Join(folder, base)); exists {
			return old
		}
		if resolved(folder) == s.base.top {
			break
		}
	}
	return storedFile{}
}

// under returns a copy of the session that uses the given settings and labels.
func (s *session) under(settings, labels storedFile) (*session, error) {
	other := *s
	other.config, other.labels = settings.name, labels.name
	other.kept = map[string][]byte{settings.name: settings.text, labels.name: labels.text}
	other.input.Roots = slices.Clone(s.input.Roots)
	for i, root := range other.input.Roots {
		other.input.Roots[i].Anchor = anchorOf(filepath.Dir(other.config), root.Dir)
	}
	policy, err := other.policy()
	other.gate.Policy = policy
	return &other, cmp.Or(err, other.applyLabels())
}

// judgeSinceBase reads the base again, under the session's own settings and labels, and then judges the change.
func (s *session) judgeSinceBase(judge func(*session) (detector.Report, error)) (detector.Report, error) {
	snapshots, err := s.findingsAt(s.base.ref)
	if err != nil {
		return detector.Report{}, fmt.Errorf("--base: %w", err)
	}
	for _, baseline := range s.input.Baselines {
		if baseline.Earlier == nil {
			snapshots = append(snapshots, baseline)
		}
	}
	s.input.Baselines = snapshots
	return judge(s)
}
