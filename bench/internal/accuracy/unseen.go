package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/overlap-lint/overlap/bench/score"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// A tally is how many of some things are right.
type tally struct{ right, all int }

func (t *tally) add(isRight bool) {
	if t.all++; isRight {
		t.right++
	}
}

func (t tally) String() string { return fmt.Sprintf("%d of %d", t.right, t.all) }

// unseen is the gate's record on the catalogs that nothing was fitted on.
type unseen struct {
	errors, errorsByActions, stillBlocked, stillLoud, warnings, red, undeserved tally
	unlabelled                                                                  int
}

func (b *benchmark) reportUnseen(ctx context.Context, out io.Writer) error {
	return errors.Join(b.reportOn(ctx, out, "unseen"), b.reportOn(ctx, out, "read"))
}

func (b *benchmark) reportOn(ctx context.Context, out io.Writer, use string) error {
	var u unseen
	for _, c := range b.all {
		if c.use != use {
			continue
		}
		index, err := detector.New(detector.DefaultPolicy()).Index(ctx, c.input)
		if err != nil {
			return err
		}
		pairs, err := score.Gate(index, c.labels())
		if err != nil {
			return err
		}
		u.addPairs(c, pairs)
		u.addErrors(c, index.Report().Findings)
	}
	_, err := fmt.Fprintf(out, "\ncatalogs outside the fit, of use %s\nerrors right: %v, with %d unlabelled; by actions: %v\n"+
		"overlaps that the first release blocked: still blocked %v, still an error or a warning %v\nsampled warnings right: %v\nred: %v, undeserved: %v\n",
		use, u.errors, u.unlabelled, u.errorsByActions, u.stillBlocked, u.stillLoud, u.warnings, u.red, u.undeserved)
	return err
}

func (u *unseen) addPairs(c *catalog, pairs []score.Pair) {
	for i, p := range pairs {
		switch pool := c.pairs[i].pool; {
		case pool == unseenBlocked && p.IsOverlap():
			u.stillBlocked.add(p.IsBlocked())
			u.stillLoud.add(p.IsReported())
		case pool == unseenWarned && p.Level == corpus.Warning:
			u.warnings.add(p.IsOverlap())
		}
	}
}

// addErrors takes a red run for undeserved if none of its errors is known to be right.
func (u *unseen) addErrors(c *catalog, findings []detector.Finding) {
	isRed, isDeserved := false, false
	for _, f := range findings {
		if f.Level != corpus.Error {
			continue
		}
		isRed = true
		has := func(id string) bool {
			return slices.ContainsFunc(f.Members, func(m detector.Member) bool { return corpus.IDOf(m.Path) == id })
		}
		at := slices.IndexFunc(c.pairs, func(p pair) bool { return p.pool != far && has(p.Left) && has(p.Right) })
		if at < 0 {
			u.unlabelled++
			continue
		}
		u.errors.add(c.pairs[at].IsOverlap())
		if isDeserved = isDeserved || c.pairs[at].IsOverlap(); f.Rule != detector.Copy {
			u.errorsByActions.add(c.pairs[at].IsOverlap())
		}
	}
	u.red.add(isRed)
	u.undeserved.add(isRed && !isDeserved)
}
