package selftest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

// referenceNotes is all that the reference catalog has by itself.
var referenceNotes = want(
	"note undeclared helm-release helm-rollback",
	"note family oncall-billing oncall-mail oncall-search",
	"note passage secret-rotation tls-renew",
)

func planted(newcomer sample.Newcomer, findings ...string) Fixture {
	return Fixture{Roots: append(sample.Reference(), newcomer.Root()), Want: slices.Concat(referenceNotes, findings)}
}

func referenceChecks() []Check {
	return []Check{
		Expect("reference", "the reference catalog passes, with its three notes", Fixture{Roots: sample.Reference(), Want: referenceNotes}),
		{ID: "reference-band", Doc: "its ceiling is 8/13, and 0.75 is the value to set", Run: checkReferenceBand},
		Expect("byte-copy", "a copy under another name blocks", planted(sample.ByteCopy, "error copy nightly-archive restic-snapshots")),
		Expect("paraphrase", "other words around the same code block", planted(sample.Paraphrase, "error undeclared parquet-profile table-stats")),
		Expect("narrow-slice", "a slice blocks, though it names its source", planted(sample.NarrowSlice, "error subsumed cert-rehearsal tls-renew")),
		Expect("declared", "a close pair with a hand-off is silent", planted(sample.DeclaredDuplicate)),
		Expect("drifted-import", "two close imports warn, and do not block",
			planted(sample.DriftedImport, "warning undeclared image-scan vendor-cve-check")),
		Expect("same-plumbing", "another tool on the same plumbing is silent", planted(sample.SamePlumbing)),
		{ID: "restatement", Doc: "a restatement with no code reaches the queue, and no more", Run: checkRestatement},
	}
}

func (f Fixture) index(ctx context.Context, subject *Subject) (*detector.Index, error) {
	gate, input := f.gate(subject)
	return gate.Index(ctx, input)
}

func checkReferenceBand(ctx context.Context, subject *Subject) error {
	index, err := Fixture{Roots: sample.Reference()}.index(ctx, subject)
	if err != nil {
		return err
	}
	advice := calibrate.Advise(index)
	if advice.Status != calibrate.OK {
		return fmt.Errorf("the calibration is %s", advice.Status)
	}
	if *advice.Ceiling != 8.0/13 || *advice.Recommended != 0.75 {
		return fmt.Errorf("the ceiling is %.4f, and the value to set %v", *advice.Ceiling, *advice.Recommended)
	}
	return nil
}

func checkRestatement(ctx context.Context, subject *Subject) error {
	fixture := planted(sample.Restatement)
	if _, err := fixture.run(ctx, subject); err != nil {
		return err
	}
	index, err := fixture.index(ctx, subject)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(index.Queue(5), func(p detector.QueuedPair) bool { return p.Left == "lessons-learned" && p.Right == "incident-review" }) {
		return errors.New("lessons-learned and incident-review are not in the queue")
	}
	return nil
}
