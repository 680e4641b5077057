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

// Each pair of constants is a fraction of shared text, and the likelihood of doing the same job
// that a fork needs at that fraction. Shared text alone indicates a template or related skills as
// often as a fork, so the less text is shared, the higher the likelihood must be. docs/accuracy.md
// has the counts.
const (
	mostText, mostTextLikelihood = 0.5, 0.3
	muchText, muchTextLikelihood = 0.3, 0.7
	// If one body is at least absorbedRatio times as long as the other, sharing absorbedText of the
	// shorter is enough. A skill that was merged into a much longer one keeps less of its text,
	// whereas related but distinct skills are usually of similar length.
	absorbedText, absorbedRatio = 0.2, 2
)

// isFork reports whether much of one skill's text occurs in the other, and they probably do the same
// job. If at least half of the text is in the other's bundled files, that alone is enough.
func isFork(pair likelihood.Pair) bool {
	isOneJob := pair.Likelihood >= mostTextLikelihood || pair.Description >= triggerCosine && !pair.FromTemplate
	// The last condition below catches a skill that was forked several times. Many skills then have
	// the shared text, so it counts as CommonText and not as OwnText.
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

// isDoubtfulFork reports whether entries a and b, which look like a fork, may just as well be
// related skills with different jobs. share is the fraction of the shorter body that they have in
// common. On curated catalogs only 2 of 13 reported forks were real, and each false one met one of
// the three conditions below.
func (p *Pass) isDoubtfulFork(a, b int, share float64) bool {
	areOfOtherKinds := p.Entries[a].Kind != corpus.Skill && p.Entries[b].Kind != corpus.Skill
	return finding.Round(share) < mostText || areOfOtherKinds || p.NamesInDescription(a, b) && p.NamesInDescription(b, a)
}

// addDifferences sets the evidence of each fork finding to the amount of shared text, and a few
// lines that only one of the two bodies has. It skips findings about text that moved to bundled
// files, which already have evidence.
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
