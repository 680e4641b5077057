package mutants

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/handoff"
)

// Faults in finding hand-offs.

type mentionFinder func(text string) []handoff.Mention

func aroundMentions(wrap func(find mentionFinder, text string) []handoff.Mention) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Mentions
		s.Mentions = func(names *handoff.Names, text string, _ []handoff.Mention) []handoff.Mention {
			reached()
			return wrap(func(text string) []handoff.Mention { return next(names, text, nil) }, text)
		}
	}
}

var (
	indexHalf      = aroundMentions(func(find mentionFinder, text string) []handoff.Mention { return find(text[:len(text)/2]) })
	deleteHandOffs = aroundMentions(func(find mentionFinder, text string) []handoff.Mention {
		lines := slices.DeleteFunc(strings.SplitAfter(text, "\n"), func(line string) bool { return len(find(line)) > 0 })
		return find(strings.Join(lines, ""))
	})
)
