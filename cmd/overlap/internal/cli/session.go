package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

// A session is one run of one command: its options, and where it writes. Commands get it by value,
// after the flags are parsed.
type session struct {
	Program
	options
	command  command
	ctx      context.Context
	git      *gitfs.Git
	out, log render.Printer // stdout and stderr
	progress *progress
}

// emit prints a command's result. If the format is JSON or TOON, it prints document. Otherwise it
// calls text, which prints the result for a person.
func (s *session) emit(document any, text func()) error {
	if s.format == "json" || s.format == "toon" {
		return ours(s.out.Data(s.format, document))
	}
	text()
	return nil
}

// announce writes a line to stderr at once, for a command that may now take a while.
func (s *session) announce(format string, arguments ...any) {
	s.log.Linef("overlap: "+format, arguments...)
	_ = s.log.Flush() // There is nowhere to report a failure to write to stderr.
}

func (s *session) writer() store.Writer {
	return store.Writer{Waiting: func(name string) { s.announce("waiting for another overlap that is writing %s", name) }}
}

// A workspace is the catalog that a command works on, with its settings and labels. session.open
// returns it complete.
type workspace struct {
	session

	paths  []string
	common string // the folder that contains all the paths; the search for settings and labels starts here
	gate   detector.Gate
	input  detector.Input
	sets   []agent.Set // what each agent loads; set only with --installed

	settings, labels userFile
	// writtenLabels are the labels with their paths as written in the labels file. input.Labels has
	// the same labels with the paths that reports use.
	writtenLabels []detector.Label
	// indexedFolders are the folders of the catalog that the file named by --index was built from.
	indexedFolders []string
	// isDetached is true if --index names an index file whose catalog is no longer on the disk.
	// There is then no folder in which to search for settings and labels.
	isDetached bool

	// absentSubmodules has the reported paths of the submodules below PATH that are not checked
	// out.
	absentSubmodules []string
	// repositories are the git repositories that contain the PATHs, each with the commits to compare
	// against. It is nil without --base or --staged.
	repositories []*repositoryOfRoots
	realFolders  map[string]string // the cache of realFolder
}

// A userFile is a settings or labels file. Its name is empty if there is no such file.
type userFile struct {
	name, text string
	isRead     bool // text has been set, either from the disk, a commit or a stored index
}

// parse parses the text of f with parser. Unless f.isRead is set, it first reads that text from the
// disk.
func parse[T any](f *userFile, maxBytes int64, parser func(name string, data []byte) (T, error)) (parsed T, err error) {
	if !f.isRead {
		text, err := store.Read(f.name, maxBytes)
		if err != nil {
			return parsed, err
		}
		f.text, f.isRead = string(text), true
	}
	return parser(f.name, []byte(f.text))
}

// open returns the workspace for paths: it finds the folders, the settings and the labels, and
// builds the gate. With --base, --staged or --baseline, it also loads the earlier findings, so that
// only new ones are reported.
func (s *session) open(paths []string) (*workspace, error) {
	w := &workspace{session: *s, paths: paths, realFolders: map[string]string{}}
	w.settings.name = s.settingsFlag
	w.labels.name = s.labelsFlag
	w.input.Progress = s.progress.stage("reading files", "comparing")
	for _, step := range []func() error{w.adoptOrigin, w.findCatalog, w.findUserFiles, w.findRoots, w.applyUserFiles, w.narrow} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// findCatalog decides what to read: the installed entries with --installed, the built-in catalog
// with --demo, and otherwise the PATH arguments, or "." if there are none.
func (w *workspace) findCatalog() (err error) {
	switch {
	case w.flags.Changed("installed"):
		err = w.findInstalled()
	case w.demo && len(w.paths) > 0:
		return errors.New("--demo replaces PATH; give one or the other")
	case w.demo:
		w.input.Roots = []corpus.Root{sample.Demo()}
		return nil
	case len(w.paths) == 0:
		w.paths = []string{"."}
	}
	w.input.Working = filepath.ToSlash(cmp.Or(w.input.Working, fspath.Absolute(".")))
	// A path that leads through a link to a file of the catalog is another name for that file, as when
	// a folder has moved and a link is left in its place.
	w.input.Exists = func(name string) bool { return fspath.Exists(name) && w.inRoots(name) == name }
	if w.common == "" {
		w.common = commonFolder(w.paths)
	}
	return err
}

// findUserFiles searches for the settings file and the labels file, starting at w.common, unless
// --config or --labels has named them.
func (w *workspace) findUserFiles() error {
	if w.demo || w.isDetached {
		return nil
	}
	var errSettings, errLabels error
	if w.settings.name == "" {
		w.settings.name, errSettings = w.Steps.FindSettings(w.common)
		w.settings.name = fspath.FromWorkingFolder(w.settings.name)
	}
	if w.labels.name == "" && w.flags.Lookup("labels") != nil && !w.flags.Changed("labels") {
		w.labels.name, errLabels = w.Steps.FindLabels(w.common)
		w.labels.name = fspath.FromWorkingFolder(w.labels.name)
	}
	return cmp.Or(errSettings, errLabels, w.checkNoneLeftOut())
}

func (w *workspace) findRoots() (err error) {
	if !w.demo && w.sets == nil {
		w.input.Roots, err = w.roots(w.paths)
	}
	if err == nil {
		w.input.Candidates, err = w.roots(w.candidates)
	}
	return err
}

// applyUserFiles reads the settings and the labels. The flags override the settings.
func (w *workspace) applyUserFiles() (err error) {
	policy := detector.DefaultPolicy()
	if w.settings.name != "" {
		if policy, err = parse(&w.settings, store.MaxSettingsBytes, detector.ParseSettings); err != nil {
			return err
		}
	}
	w.gate = w.Gate
	w.gate.Policy = w.Steps.Overlay(policy, w.asked, w.flags.Changed)
	return cmp.Or(w.gate.Policy.Validate(), w.applyLabels())
}

func (w *workspace) roots(paths []string) ([]corpus.Root, error) {
	return w.Steps.Roots(w.git, paths, filepath.Dir(w.settings.name), w.noIgnore)
}

func rootsOf(git *gitfs.Git, paths []string, settingsFolder string, readsIgnored bool) (roots []corpus.Root, err error) {
	for _, path := range paths {
		root, err := corpus.OnDisk(path)
		if err != nil {
			return nil, err
		}
		root.Anchor = anchorOf(settingsFolder, root.Dir)
		if !readsIgnored {
			root.Ignored = git.Ignored(filepath.FromSlash(root.Dir))
		}
		roots = append(roots, root)
	}
	return roots, nil
}

// anchorOf returns the path of folder relative to settingsFolder, or "" if it is not inside it.
func anchorOf(settingsFolder, folder string) string {
	if anchor := fspath.Relative(settingsFolder, folder); filepath.IsLocal(anchor) {
		return filepath.ToSlash(anchor)
	}
	return ""
}

// conclude returns the exit status for report. If no file was read, it also returns an error that
// says so. wanted is the kind of file that the error names, such as "SKILL.md".
func (w *workspace) conclude(report detector.Report, wanted string) (Status, error) {
	if report.Outcome == detector.Incomplete && report.Coverage.IsEmpty() {
		return statusBadInput, w.nothingRead(wanted)
	}
	if w.demo && report.Outcome == detector.Blocked {
		return statusPassed, nil
	}
	return w.Steps.Status(report.Outcome), nil
}

func (w *workspace) nothingRead(wanted string) error {
	return fmt.Errorf("no %s could be read in %s%s; pass --allow-empty if there is none yet", wanted, strings.Join(w.paths, ", "), w.kindsHint())
}

func (w *workspace) kindsHint() string {
	if len(w.gate.Policy.KindsRead()) < len(corpus.Kinds()) {
		return " (the setting kinds leaves some entries out)"
	}
	return ""
}

// ours marks a non-nil error as a failure of overlap itself.
func ours(err error) error {
	if err != nil {
		return toolError{err}
	}
	return nil
}

// behindLinks returns the absolute path of name with symbolic links resolved. If name is not a
// folder, only its parent is resolved: a file that is a link counts under the link's name and not
// its target's, and a deleted file cannot be resolved.
func behindLinks(name string) string {
	if fspath.IsFolder(name) {
		return fspath.Resolved(name)
	}
	return filepath.Join(fspath.Resolved(filepath.Dir(name)), filepath.Base(name))
}

// pathFrom returns the path of name relative to folder, with forward slashes. If name is inside
// folder only once symbolic links are resolved, it uses the resolved paths.
func pathFrom(folder, name string) string {
	spelt := fspath.Relative(folder, name)
	if behind := fspath.Relative(fspath.Resolved(folder), fspath.Resolved(name)); !filepath.IsLocal(spelt) && filepath.IsLocal(behind) {
		spelt = behind
	}
	return filepath.ToSlash(spelt)
}

// commonFolder returns the folder that holds every PATH, whatever their order.
func commonFolder(paths []string) string {
	folders := lists.Map(paths, func(name string) string {
		if fspath.Exists(name) && !fspath.IsFolder(name) {
			return filepath.Dir(name)
		}
		return name
	})
	for _, above := range fspath.Upwards(folders[0]) {
		if lists.All(folders, func(folder string) bool { return fspath.IsWithin(folder, above) }) {
			return fspath.FromWorkingFolder(above)
		}
	}
	return "."
}
