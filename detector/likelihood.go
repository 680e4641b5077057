package detector

import (
	"errors"
	"fmt"

	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
)

type (
	// Features are what the likelihood of a pair is made from.
	Features = likelihood.Features
	// A ClosePair is two skills, and all that fork, same-trigger and same-job ask about them.
	ClosePair = likelihood.Pair
	// A Newcomer is the verdict on one new skill, and its nearest.
	Newcomer = ranking.Newcomer
)

// An Assessment is the likelihood of a pair, and what it was made from.
type Assessment struct {
	ClosePair
	Features Features
}

// Assess measures pairs of skills, each given by its folder. The error names every folder that holds no skill.
func (x *Index) Assess(pairs [][2]string) ([]Assessment, error) {
	assessments, comparer := make([]Assessment, len(pairs)), x.space.Comparer()
	var errs []error
	for i, pair := range pairs {
		var skills [2]int
		for side, folder := range pair {
			var exists bool
			if skills[side], exists = x.index.InFolder(folder); !exists {
				errs = append(errs, fmt.Errorf("no skill was read in %s", folder))
			}
		}
		if errs == nil {
			assessments[i].ClosePair, assessments[i].Features = comparer.Compare(skills[0], skills[1])
		}
	}
	return assessments, errors.Join(errs...)
}
