package store

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/chart"
	"github.com/overlap-lint/overlap/corpus/save"
	"github.com/overlap-lint/overlap/detector"
)

// A Writer writes baseline, settings and labels files, and SVG charts.
type Writer struct {
	// Waiting, if set, is called before waiting for another process that is writing the same file.
	Waiting func(name string)
}

// baselineStart matches the start of a baseline file. It tolerates reformatting, sorted keys and
// merge conflict markers.
var baselineStart = regexp.MustCompile(`^\s*\{\s*("version":\s*\d+,\s*)?"findings":\s*\[\s*` +
	`(\]\s*(,\s*"version":\s*\d+\s*)?\}|(<<<<<<<.*\s*)?\{(\s*"(rule|level|content)":\s*"[^"]*",)+\s*"members":)`)

var (
	baselineKind = save.Kind{Name: "a baseline", Is: func(_ string, head []byte) bool {
		text, _ := Decode(head)
		return baselineStart.Match(text)
	}}
	plotKind     = save.Kind{Name: "a plot of overlap's", Is: func(_ string, head []byte) bool { return chart.IsChart(head) }}
	labelsKind   = yamlKind("a labels file", `labels`, SettingsName)
	settingsKind = yamlKind("a settings file",
		`max-overlap|min-shared|max-spread|min-likelihood|levels|kinds|exclude|imported|owners|parallel|distinct-tags|language|platform|identity|allow`, LabelsName)
)

// yamlKind returns a save.Kind that recognises a settings or labels file, so that an unrelated file
// is not edited by mistake. The file must have a YAML extension or a key that matches the regular
// expression keys, and must not be called otherKindsName. The parser later refuses most unrelated
// files for their unknown keys, but would accept one that has only a "version" key.
func yamlKind(name, keys, otherKindsName string) save.Kind {
	hasKey := regexp.MustCompile(`(?m)(^|[{,])\s*"?(` + keys + `)"?\s*:`)
	return save.Kind{Name: name, Is: func(file string, head []byte) bool {
		isYAML := filepath.Ext(file) == ".yaml" || filepath.Ext(file) == ".yml"
		return filepath.Base(file) != otherKindsName && (isYAML || hasKey.Match(head))
	}}
}

// Baseline writes a baseline to the file called name.
func (w Writer) Baseline(name string, baseline detector.Baseline) error {
	return w.write(name, baselineKind, func() ([]byte, error) { return baseline.Encode(), nil })
}

// Plot writes a chart in SVG to the file called name.
func (w Writer) Plot(name string, svg []byte) error {
	return w.write(name, plotKind, func() ([]byte, error) { return svg, nil })
}

// Labels updates a labels file by calling change on its content. It creates the file if necessary.
func (w Writer) Labels(name string, change func(old []byte) ([]byte, error)) error {
	return w.edit(name, labelsKind, MaxLabelsBytes, change)
}

// MaxOverlap sets max-overlap in a settings file, and leaves the rest of the file as it is. It creates
// the file if necessary.
func (w Writer) MaxOverlap(name string, value float64) error {
	return w.edit(name, settingsKind, MaxSettingsBytes, func(old []byte) ([]byte, error) { return detector.WithMaxOverlap(name, old, value) })
}

func (w Writer) edit(name string, kind save.Kind, limit int64, change func(old []byte) ([]byte, error)) error {
	return w.write(name, kind, func() ([]byte, error) {
		old, err := Read(name, limit)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if err != nil {
			old = []byte("version: 1\n")
		}
		return change(old)
	})
}

func (w Writer) write(name string, kind save.Kind, content func() ([]byte, error)) error {
	waiting := func() {
		if w.Waiting != nil {
			w.Waiting(name)
		}
	}
	return save.File(name, kind, waiting, func(out io.Writer) error {
		data, err := content()
		if err == nil {
			_, err = out.Write(data)
		}
		return err
	})
}
