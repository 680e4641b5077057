package mutants

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Faults in the reasons to spare a pair, and in the kinds of entry.

// onCalls changes what each command is told to do, and each route's methods.
func onCalls(kind string, damage func(call string) string) Fault {
	return onActions(func(actions []action.Sighting) []action.Sighting {
		for _, seen := range actions {
			for i := 0; i < len(seen.Calls) && strings.HasPrefix(seen.Action, kind); i++ {
				seen.Calls[i] = damage(seen.Calls[i])
			}
		}
		return actions
	})
}

func upTo(separator string) func(string) string {
	return func(call string) string {
		start, _, _ := strings.Cut(call, separator)
		return start
	}
}

func onPair(damage func(*detector.Pair)) Fault {
	return beforeVerdict(func(_ *detector.Policy, pair *detector.Pair) { damage(pair) })
}

func onSource(damage func(*corpus.Source)) Fault {
	return onSkill(func(source *corpus.Source, _ []corpus.Problem) { damage(source) })
}

func superseding(s *detector.Stages, reached func()) {
	next := s.Clearing
	s.Clearing = func(text string, mentions []handoff.Mention, isFenced func(int) bool) (handOffs, superseded []handoff.Mention) {
		reached()
		handOffs, superseded = next(text, mentions, isFenced)
		handOffs = append(handOffs, superseded...)
		slices.SortFunc(handOffs, func(a, b handoff.Mention) int { return a.Offset - b.Offset })
		return handOffs, nil
	}
}

func ignoreFences(s *detector.Stages, reached func()) {
	next := s.Clearing
	s.Clearing = func(text string, mentions []handoff.Mention, _ func(int) bool) (handOffs, superseded []handoff.Mention) {
		reached()
		return next(text, mentions, nil)
	}
}

func dropTrees(s *detector.Stages, reached func()) {
	next := s.Trees
	s.Trees = func(namesakes [][]string) []detector.TreePair {
		reached()
		return next(namesakes)[:0]
	}
}

// onFacts damages what has been worked out about each entry.
func onFacts(damage func(*detector.Facts)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Extract
		s.Extract = func(extractor *detector.Extractor, entry corpus.Entry) (*detector.Facts, []corpus.Problem) {
			reached()
			facts, problems := next(extractor, entry)
			if facts != nil {
				damage(facts)
			}
			return facts, problems
		}
	}
}

var (
	firstSubcommandOnly = onCalls("cmd:", upTo(" "))
	dropFixedWords      = onCalls("cmd:", upTo(" --"))
	dropMethods         = onCalls("path:", func(string) string { return "GET" })

	neverIncidental  = onPair(func(pair *detector.Pair) { pair.Incidental = false })
	toldApartByOne   = onPair(func(pair *detector.Pair) { pair.ToldApart = pair.Declared })
	neverQuoted      = onPair(func(pair *detector.Pair) { pair.Quoted = false })
	dropKeyHandOffs  = onSource(func(source *corpus.Source) { source.HandOffs = "" })
	ignoreInstallers = onSource(func(source *corpus.Source) { source.IsInstalled = false })

	ignoreStubs   = onFacts(func(facts *detector.Facts) { facts.IsStub, facts.MovedTo = false, "" })
	wholeDigests  = onFacts(func(facts *detector.Facts) { facts.MainDigest = facts.Digest })
	pagesByDigest = onFacts(func(facts *detector.Facts) {
		for i := range facts.Files {
			facts.Files[i].Lines = nil
		}
	})

	skillsOnly      = droppingSkills(func(entry corpus.Entry) bool { return entry.Kind != corpus.Skill })
	agentsAsSkills  = onFiles(func(entry *corpus.Entry) { entry.Kind = corpus.Skill })
	scopeByFolder   = onFiles(func(entry *corpus.Entry) { entry.Scope = path.Dir(entry.Main.Path) })
	spansNeverShell = afterParse(func(_ corpus.Document, content *corpus.Content) {
		for i := range content.Code {
			if content.Code[i].Around != "" {
				content.Code[i].Language = corpus.Inline
			}
		}
	})
	neverLower = droppingLevels(func(level corpus.Level) bool { return level == corpus.Note })
)

func preambleIsCopy(s *detector.Stages, reached func()) {
	next := s.Copies
	s.Copies = func(shingles *prose.Shingles, percent int) []prose.Link {
		reached()
		links := next(shingles, percent)
		var bodies []int
		for body := range shingles.Len() {
			bodies = append(bodies, body)
		}
		shingles.Among(bodies, percent, 0, func(link prose.Link) bool {
			links = append(links, link)
			return true
		})
		return links
	}
}
