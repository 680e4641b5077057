package corpus

import (
	"bytes"
	"strings"
)

const commentStart, commentEnd = "<!--", "-->"

// blankComments overwrites HTML comments with spaces. It runs before the
// Markdown parser, because a comment can hold a fence; so it must itself see
// that "<!--" inside a fence or a code span is no comment.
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
			if next = at + strings.Index(text[at:], commentStart); next < at {
				break
			}
		}
		if fence == "" && max(resume, next) < at+len(line) {
			from := max(at, resume)
			for _, start := range commentStarts(text[from : at+len(line)]) {
				if start += from; start < resume {
					continue
				}
				// A comment that opens a line runs to its end mark; one in prose must end in its paragraph.
				limit, opensLine := len(text), start-from <= marksLength(text[from:min(start, from+4*maxNesting)])
				if !opensLine && paragraphEnd <= start {
					paragraphEnd = endOfParagraph(text, at+len(line))
				}
				if !opensLine {
					limit = paragraphEnd
				}
				length := strings.Index(text[start+2:limit], commentEnd) // From +2, since "<!-->" is whole.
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

// endOfParagraph goes on from the end of a line, to before the next blank line, fence, heading or comment at the margin.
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
		// After nothing but spaces, that text would be read as an indented code block.
		comment[bytes.LastIndexByte(comment, '\n')+1] = '.'
	}
}

// fenceAfter returns the marker of the fence that is open after a line, given the one open before it.
func fenceAfter(line, open string) string {
	if open != "" {
		if !strings.Contains(line, open) {
			return open
		}
		if line = strings.Trim(line, " \t>"); strings.HasPrefix(line, open) && strings.Trim(line, open[:1]) == "" {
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
func commentStarts(line string) (starts []int) {
	from := 0
	search := func(to int) {
		for {
			i := strings.Index(line[from:to], commentStart)
			if i < 0 {
				return
			}
			starts = append(starts, from+i)
			from += i + len(commentStart)
		}
	}
	for code := range codeSpans(line) {
		search(code.start)
		from = code.end
	}
	search(len(line))
	return starts
}
