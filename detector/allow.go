package detector

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// A Waiver lets named members break one rule.
type Waiver struct {
	Rule Rule
	// Members are names, or paths of files or their folders. A finding is
	// waived only if all its members are here, so a newcomer brings it back.
	Members []string
	Reason  string
}

// Validate says what a waiver lacks.
func (w Waiver) Validate() error {
	switch {
	case w.Rule.order() < 0:
		return fmt.Errorf("allow: rule must be one of %v, not %q", Rules(), w.Rule)
	case len(w.Members) == 0:
		return errors.New("allow: members must name the skills or features that may break the rule")
	case strings.TrimSpace(w.Reason) == "":
		return errors.New("allow: a waiver needs a reason")
	}
	return nil
}

func (w Waiver) covers(f Finding) bool {
	return w.Rule == f.Rule && !slices.ContainsFunc(f.Members, func(m Member) bool { return !slices.ContainsFunc(w.Members, m.isCalled) })
}

// isCalled matches a name, or the end of a path, so that the working folder does not matter.
func (m Member) isCalled(name string) bool {
	if name == m.Name || name == fmt.Sprintf("%s:%d", m.Path, m.Line) {
		return true
	}
	name = path.Clean(name)
	return slices.ContainsFunc([]string{m.Path, path.Dir(m.Path)}, func(own string) bool {
		return strings.HasSuffix("/"+own, "/"+name) || strings.HasSuffix(name, "/"+own)
	})
}

func (c *catalog) withoutWaived(report *Report) {
	before := len(report.Findings)
	report.Findings = slices.DeleteFunc(report.Findings, func(f Finding) bool {
		return slices.ContainsFunc(c.gate.Policy.Allow, func(w Waiver) bool { return c.gate.Stages.Waives(w, f) })
	})
	report.Waived = before - len(report.Findings)
}
