package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
)

// Fork is the name of the rule.
const Fork finding.Rule = "fork"

var forkRule = Definition{
	Name:        Fork,
	Summary:     "Much of one skill's text is copied in another, with edits",
	Fix:         "If they do one job, carry what differs into one before you delete the other. If both must stay, keep the common text in one place.",
	Level:       corpus.Warning,
	IsAboutPair: true,
	find:        (*Pass).findForks,
	detail:      (*Pass).addDifferences,
}

// Shared text alone indicates a template or sibling skills as often as a fork. So the less text is
// shared, the higher the likelihood must be. docs/accuracy.md has the counts.
const (
	mostText, mostTextLikelihood = 0.5, 0.3
	muchText, muchTextLikelihood = 0.3, 0.7
	// Related but distinct skills are usually of similar length. A skill that was merged into a
	// much longer one keeps less of its text, so the threshold is lower.
	absorbedText, absorbedRatio = 0.2, 2
)

// isFork reports whether much of one skill's text occurs in the other, and they are for one job.
func isFork(pair likelihood.Pair) bool {
	isOneJob := pair.Likelihood >= mostTextLikelihood || pair.Description >= triggerCosine && !pair.FromTemplate
	// The last case is a skill that was forked several times: the shared text then counts as
	// common, like a template.
	return pair.OwnText >= mostText && isOneJob || pair.MovedText >= mostText ||
		pair.OwnText >= absorbedText && pair.LengthRatio >= absorbedRatio && pair.Likelihood >= mostTextLikelihood ||
		max(pair.OwnText, pair.MovedText) >= muchText && pair.Likelihood >= muchTextLikelihood ||
		pair.OwnText+pair.CommonText >= mostText && pair.Likelihood >= muchTextLikelihood
}

func (p *Pass) findForks() (findings []finding.Finding) {
	for _, pair := range p.closePairs(isFork) {
		f := p.forkFinding(pair)
		if p.isDoubtfulFork(pair.A, pair.B, f.Score) {
			f.Level, f.IsLead = corpus.Note, true
		}
		findings = append(findings, f)
	}
	return findings
}

// isDoubtfulFork reports whether an apparent fork is just as likely to be two siblings. share is
// how much of the shorter body they have in common. On curated catalogs only 2 of 13 forks were
// real, and each false one met one of these three conditions.
func (p *Pass) isDoubtfulFork(a, b int, share float64) bool {
	areOfOtherKinds := p.Entries[a].Kind != corpus.Skill && p.Entries[b].Kind != corpus.Skill
	return finding.Round(share) < mostText || areOfOtherKinds || p.NamesInDescription(a, b) && p.NamesInDescription(b, a)
}

// addDifferences gives each fork whose two bodies share text some of the lines that only one has.
func (p *Pass) addDifferences(findings []finding.Finding) {
	parallel.For(len(findings), func(i int) {
		f := &findings[i]
		if a, b := f.Entries[0], f.Entries[1]; len(f.Evidence) == 0 {
			f.Evidence = append(finding.Items(sharedRuns(p.Shingles().Compare(a, b))), p.differences(a, b, true)...)
		}
	})
}

func (p *Pass) forkFinding(pair likelihood.Pair) finding.Finding {
	f := p.about(pair, pair.OwnText+pair.CommonText, "")
	if move := p.Moves()[[2]int{pair.A, pair.B}]; move.Share > f.Score {
		f.Score = move.Share
		from, to := p.DisplayNames(move.From, move.To)
		f.Message = fmt.Sprintf("about %.0f%% of the text of %s is also in the bundled files of %s", 100*f.Score, from, to)
		f.Evidence = finding.Items(fmt.Sprintf("%.0f%% of a sample of its lines", 100*f.Score))
		return f
	}
	from, to := p.DisplayNames(p.shorterFirst(pair.A, pair.B))
	f.Message = fmt.Sprintf("%.0f%% of the text of %s is also in %s", 100*f.Score, from, to)
	return f
}
