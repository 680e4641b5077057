// Package known holds what a catalog's maintainers have accepted, and the files that it is kept in.
package known

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
)

// A Waiver lets named members break one rule.
type Waiver struct {
	Rule string
	// Members are names, or paths of files or their folders. A finding is
	// waived only if all its members are here, so a newcomer brings it back.
	Members []string
	Reason  string
}

// Validate says what a waiver lacks.
func (w Waiver) Validate() error {
	switch {
	case rules.Order(w.Rule) < 0:
		return fmt.Errorf("allow: rule must be one of %v, not %q", rules.Names(), w.Rule)
	case len(w.Members) == 0:
		return errors.New("allow: members must name the skills or features that may break the rule")
	case strings.TrimSpace(w.Reason) == "":
		return errors.New("allow: a waiver needs a reason")
	}
	return nil
}

// Covers reports whether a waiver covers a finding.
func (w Waiver) Covers(f finding.Finding) bool {
	return w.Rule == f.Rule && !slices.ContainsFunc(f.Members, func(m finding.Member) bool {
		return !slices.ContainsFunc(w.Members, func(name string) bool { return isCalled(m, name) })
	})
}

// isCalled matches a name, or the end of a path, so that the working folder does not matter.
func isCalled(m finding.Member, name string) bool {
	if name == m.Name || name == fmt.Sprintf("%s:%d", m.Path, m.Line) {
		return true
	}
	name = path.Clean(name)
	return slices.ContainsFunc([]string{m.Path, path.Dir(m.Path)}, func(own string) bool {
		return strings.HasSuffix("/"+own, "/"+name) || strings.HasSuffix(name, "/"+own)
	})
}

// Waivers reads the list of them in the settings.
func Waivers(add func(Waiver)) yamlmap.Field {
	return yamlmap.Each(func(item *yaml.Node) error {
		var waiver Waiver
		keys := yamlmap.Fields{"rule": yamlmap.Text(&waiver.Rule), "members": yamlmap.List(&waiver.Members), "reason": yamlmap.Text(&waiver.Reason)}
		if err := keys.Read(item, nil); err != nil {
			return err
		}
		add(waiver)
		return waiver.Validate()
	})
}
