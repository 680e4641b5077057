package store

import (
	"github.com/overlap-lint/overlap/detector"
)

const maxBaselineBytes = 256 << 20

// WriteBaseline writes the file in one step.
func WriteBaseline(name string, baseline detector.Baseline) error {
	return Write(name, baseline.Encode())
}

// ReadBaseline refuses a damaged or newer file whole.
func ReadBaseline(name string) (detector.Baseline, error) {
	data, err := read(name, maxBaselineBytes)
	if err != nil {
		return detector.Baseline{}, err
	}
	return detector.ParseBaseline(name, data)
}
