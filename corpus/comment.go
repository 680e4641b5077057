package corpus

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
)

const commentStart, commentEnd = "<!--", "-->"

// blankComments overwrites the HTML comments in Markdown text with spaces, so that offsets do not
// change. It runs before the Markdown parser, because a comment can contain a code fence. It
// therefore has to recognise fences and code spans itself: "<!--" inside one does not start a
// comment.
func blankComments(text string) string {
	next := strings.Index(text, commentStart)
	if next < 0 {
		return text
	}
	blanked := []byte(text)
	fence := ""
	for at, resume, paragraphEnd := 0, 0, 0; at < len(text); {
		line, _, _ := strings.Cut(text[at:], "\n")
		if at >= resume {
			fence = fenceAfter(line, fence)
		}
		if next < at {
			next = at + strings.Index(text[at:], commentStart)
			if next < at {
				break
			}
		}
		if fence == "" && max(resume, next) < at+len(line) {
			from := max(at, resume)
			for _, start := range commentStarts(text[from : at+len(line)]) {
				start += from
				if start < resume {
					continue
				}
				// A comment at the start of a line may span paragraphs. One that starts mid-line
				// must end within its paragraph.
				limit, opensLine := len(text), start-from <= marksLength(text[from:min(start, from+4*maxNesting)])
				if !opensLine && paragraphEnd <= start {
					paragraphEnd = endOfParagraph(text, at+len(line))
				}
				if !opensLine {
					limit = paragraphEnd
				}
				// The search for "-->" starts just after "<!", because "<!-->" is a complete
				// comment.
				length := strings.Index(text[start+2:limit], commentEnd)
				if length < 0 && opensLine {
					return asString(blanked)
				}
				if length < 0 {
					resume = paragraphEnd
					break
				}
				resume = start + 2 + length + len(commentEnd)
				blank(blanked[start:resume], resume < len(text) && text[resume] != '\n')
			}
		}
		at += len(line) + 1
	}
	return asString(blanked)
}

// endOfParagraph returns the offset at which a paragraph ends, given the end of one of its lines. A
// blank line, a fence, a heading or an unindented comment ends a paragraph.
func endOfParagraph(text string, end int) int {
	for end+1 < len(text) {
		next, _, _ := strings.Cut(text[end+1:], "\n")
		if strings.TrimSpace(next) == "" || fenceAfter(next, "") != "" || isHeading(next) || strings.HasPrefix(next, commentStart) {
			break
		}
		end += 1 + len(next)
	}
	return end
}

func blank(comment []byte, textFollows bool) {
	for i, c := range comment {
		if c != '\n' {
			comment[i] = ' '
		}
	}
	if textFollows {
		// Put a visible character at the start of the comment's last line. Otherwise the text after
		// the comment would follow only spaces, and be read as an indented code block.
		comment[bytes.LastIndexByte(comment, '\n')+1] = '.'
	}
}

// fenceAfter returns the marker (such as "```") of the code fence that is open after line, or "" if
// none is. open is the marker of the fence that was open before line.
func fenceAfter(line, open string) string {
	if open != "" {
		if !strings.Contains(line, open) {
			return open
		}
		line = strings.Trim(line, " \t>")
		if strings.HasPrefix(line, open) && strings.Trim(line, open[:1]) == "" {
			return ""
		}
		return open
	}
	for line != "" && isBlockMark[line[0]] && line[0] != '_' && line[0] != '#' && line[0] != '\n' {
		line = line[1:]
	}
	if !mayOpenFence(line) {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// commentStarts returns the offset of each "<!--" of a line that is outside its code spans.
func commentStarts(line string) []int {
	outside := []byte(line)
	for code := range codeSpans(line) {
		clear(outside[code.start:code.end])
	}
	return lists.Map(commentOpener.FindAllIndex(outside, -1), func(match []int) int { return match[0] })
}

var commentOpener = regexp.MustCompile(commentStart)

type span struct{ start, end int }

// codeSpans yields the offsets of the text between the backticks of each inline code span in prose,
// which is one paragraph. It follows CommonMark's rules.
func codeSpans(prose string) iter.Seq[span] {
	return func(yield func(span) bool) {
		// Lengths of backtick runs known to have no closing run. Searching again would take
		// quadratic time.
		var unclosed []int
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
			if length == 0 || slices.Contains(unclosed, length) {
				continue
			}
			closer := nextBackticks(prose, at)
			for closer.start >= 0 && closer.end-closer.start != length {
				closer = nextBackticks(prose, closer.end)
			}
			if closer.start < 0 {
				unclosed = append(unclosed, length)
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
