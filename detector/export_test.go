package detector

import (
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
)

// Parts lets tests ask what no finding shows.
func (x *Index) Parts() (*index.Index, *likelihood.Space) { return x.skills.Index, x.skills.Space }
