package corpus

import (
	"iter"
	"strings"
)

type span struct{ start, end int }

// codeSpans yields the inside of each code span of a paragraph, by CommonMark's rules.
func codeSpans(prose string) iter.Seq[span] {
	return func(yield func(span) bool) {
		// Lengths of backtick runs known to have no closing run. Searching again would take
		// quadratic time.
		var unclosed map[int]bool
		for at := 0; ; {
			opener := nextBackticks(prose, at)
			if opener.start < 0 {
				return
			}
			if backslashes := opener.start - at - len(strings.TrimRight(prose[at:opener.start], `\`)); backslashes%2 == 1 {
				opener.start++
			}
			at = opener.end
			length := opener.end - opener.start
			if length == 0 || unclosed[length] {
				continue
			}
			closer := nextBackticks(prose, at)
			for closer.start >= 0 && closer.end-closer.start != length {
				closer = nextBackticks(prose, closer.end)
			}
			if closer.start < 0 {
				if unclosed == nil {
					unclosed = map[int]bool{}
				}
				unclosed[length] = true
				continue
			}
			if !yield(span{opener.end, closer.start}) {
				return
			}
			at = closer.end
		}
	}
}

// nextBackticks returns the first run of backticks from an offset on; its start is -1 if there is none.
func nextBackticks(text string, from int) span {
	i := strings.IndexByte(text[from:], '`')
	if i < 0 {
		return span{start: -1}
	}
	run := span{from + i, from + i + 1}
	for run.end < len(text) && text[run.end] == '`' {
		run.end++
	}
	return run
}
