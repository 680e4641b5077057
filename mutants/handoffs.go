package mutants

import (
	"regexp"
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

var linkTarget = regexp.MustCompile(`\]\([^)]*\)`)

func blank(text string) string { return strings.Repeat(" ", len(text)) }

func onText(damage func(text string) string) Fault {
	return aroundMentions(func(find mentionFinder, text string) []handoff.Mention { return find(damage(text)) })
}

var (
	indexHalf       = onText(func(text string) string { return text[:len(text)/2] })
	quoteEveryWord  = onText(func(text string) string { return strings.ReplaceAll(text, " ", "`") })
	skipLinks       = onText(func(text string) string { return linkTarget.ReplaceAllStringFunc(text, blank) })
	skipInvocations = onText(func(text string) string { return strings.NewReplacer("$", " ", ":", " ").Replace(text) })
	splitLongNames  = onText(func(text string) string {
		words := strings.Split(text, " ")
		for i, word := range words {
			if last := strings.LastIndexByte(word, '-'); strings.Count(word, "-") > 1 {
				words[i] = word[:last] + " " + word[last+1:]
			}
		}
		return strings.Join(words, " ")
	})

	deleteHandOffs = aroundMentions(func(find mentionFinder, text string) []handoff.Mention {
		lines := slices.DeleteFunc(strings.SplitAfter(text, "\n"), func(line string) bool { return len(find(line)) > 0 })
		return find(strings.Join(lines, ""))
	})
	loseMentionOffsets = aroundMentions(func(find mentionFinder, text string) []handoff.Mention {
		mentions := find(text)
		for i := range mentions {
			mentions[i].Offset = len(text)
		}
		return mentions
	})
)
