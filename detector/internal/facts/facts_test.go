package facts_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

func TestFactsArePlainAndDoNotDependOnWhatWasReadBefore(t *testing.T) {
	listing, err := corpus.Find(t.Context(), []corpus.Root{sample.Demo()}, corpus.Options{})
	if err != nil || len(listing.Entries) < 20 {
		t.Fatal(err)
	}
	stages := facts.Stages{Read: corpus.ReadEntry, Parse: corpus.Parse, Mentions: handoff.AnyName(nil).Find, Actions: action.Read}
	shared := facts.NewExtractor(stages, intern.NewStrings())
	for _, files := range listing.Entries {
		alone, _ := facts.NewExtractor(stages, intern.NewStrings()).Skill(files)
		after, _ := shared.Skill(files)
		stored, err := nearby.Decode(nearby.RecordOf(after).Facts)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(alone, stored, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s:\n%s", files.Name, diff)
		}
	}
}
