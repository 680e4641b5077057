package likelihood

import (
	"errors"
	"fmt"
)

// An Assessment is the likelihood of a pair, and what it was made from.
type Assessment struct {
	Pair
	Features Features
}

// Assess measures pairs of skills, each given by its folder. The error names every folder that holds no skill.
func (s *Space) Assess(pairs [][2]string) ([]Assessment, error) {
	assessments, comparer := make([]Assessment, len(pairs)), s.Comparer()
	var errs []error
	for i, pair := range pairs {
		var skills [2]int
		for side, folder := range pair {
			var exists bool
			if skills[side], exists = s.x.InFolder(folder); !exists {
				errs = append(errs, fmt.Errorf("no skill was read in %s", folder))
			}
		}
		if errs == nil {
			assessments[i].Pair, assessments[i].Features = comparer.Compare(skills[0], skills[1])
		}
	}
	return assessments, errors.Join(errs...)
}
