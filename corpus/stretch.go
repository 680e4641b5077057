package corpus

import "strings"

// A stretch is a range of Markdown lines that parses the same on its own as it does within its
// document. A new stretch starts wherever every open block is closed: at an unindented heading,
// bullet or fence, and at unindented text after a blank line.
type stretch struct {
	start, end int
	// isPlain is true if the lines hold only paragraphs of text, and each paragraph after the first
	// is a list item whose bullet is indented by one to three spaces.
	isPlain bool
	isDeep  bool // its quotes and lists may be nested more than maxNesting levels deep
}

// parseByStretches parses the document one stretch (a self-contained range of lines) at a time. It
// handles the simple stretches itself, and calls the Markdown parser, goldmark, only for those that
// have code inside nested blocks or are nested very deeply. Calling goldmark on whole documents
// makes the default command about 11% slower; see docs/performance.md.
func (r *markdownReader) parseByStretches() {
	source := r.content.Visible
	hasTildes := strings.Contains(source, "~~~")
	for at := 0; at < len(source); {
		first := lineFrom(source, at)
		if marker := fenceMarker(first); marker != "" {
			at = r.readFence(at, marker)
			continue
		}
		s := stretchFrom(source, at, first)
		text := source[s.start:s.end]
		hasCode := strings.Contains(text, "`")
		hasFence := hasCode && strings.Contains(text, "```") || hasTildes && strings.Contains(text, "~~~")
		switch {
		case isHeading(text) && !hasCode:
			title := strings.TrimLeft(text, "#")
			r.addHeading(s.start, len(text)-len(title), strings.TrimSpace(title))
		case !hasFence && !s.isDeep && !hasCode:
		case !hasFence && s.isPlain:
			r.readPlain(s)
		default:
			s.end = r.parseStretch(s)
		}
		at = s.end
	}
}

// readPlain records the inline code spans in s, a range of lines that has only paragraphs and
// simple list items, and so does not need the full Markdown parser.
func (r *markdownReader) readPlain(s stretch) {
	text := r.content.Visible[s.start:s.end]
	start, at := s.start+len(itemMark(text)), s.start
	for line := range strings.Lines(text) {
		if mark := innerMark(line); mark != "" {
			r.addSpans(start, at)
			start = at + len(mark)
		}
		at += len(line)
	}
	r.addSpans(start, s.end)
}

// parseStretch parses the lines in s with goldmark, and returns the offset where it stopped. If an
// indented code fence is still open at the end of s, it discards that result and parses from the
// start of s to the end of the document.
func (r *markdownReader) parseStretch(s stretch) int {
	content, problems := r.content, r.problems
	r.parseRange(s.start, s.end)
	if !r.endsInFence {
		return s.end
	}
	r.content, r.problems = content, problems
	r.parseRange(s.start, len(r.content.Visible))
	return len(r.content.Visible)
}

// lineFrom returns the line that starts at an offset, with its line break.
func lineFrom(source string, at int) string {
	if n := strings.IndexByte(source[at:], '\n'); n >= 0 {
		return source[at : at+n+1]
	}
	return source[at:]
}

var isBlockMark = func() (table [256]bool) {
	for _, c := range []byte(" \t\n>-*+_#.)0123456789") {
		table[c] = true
	}
	return table
}()

func marksLength(line string) (n int) {
	for n < len(line) && isBlockMark[line[n]] {
		n++
	}
	return n
}

// itemMark returns the list marker and space at the start of line: "- " for "- text" or
// "- **text**", and "2. " for "2. text". It returns "" unless line is an unindented list item that
// starts with ordinary text.
func itemMark(line string) string {
	n := 0
	if len(line) > 3 && '0' <= line[0] && line[0] <= '9' && line[1] == '.' {
		n = 3
	} else if len(line) > 2 && (line[0] == '-' || line[0] == '*' || line[0] == '+') {
		n = 2
	}
	if n == 0 || line[n-1] != ' ' || !startsParagraph(line[n:]) {
		return ""
	}
	return line[:n]
}

// innerMark returns the indentation, bullet and space at the start of line, such as "  - ", if line
// is a bulleted item of ordinary text that is indented by one to three spaces. Otherwise it returns
// "". Such a bullet always starts a new list item.
func innerMark(line string) string {
	text := strings.TrimLeft(line, " ")
	indent := len(line) - len(text)
	if indent == 0 || indent > 3 || len(itemMark(text)) != len("- ") {
		return ""
	}
	return line[:indent+len("- ")]
}

func startsParagraph(line string) bool {
	line = strings.TrimPrefix(line, "**")
	return line != "" && !isBlockMark[line[0]] && !mayOpenFence(line)
}

func isHeading(line string) bool {
	text := strings.TrimLeft(line, "#")
	return text != line && len(line)-len(text) <= 6 && strings.HasPrefix(text, " ")
}

func stretchFrom(source string, start int, first string) stretch {
	mark := itemMark(first)
	s := stretch{start: start, end: start + len(first), isPlain: startsParagraph(first[len(mark):]), isDeep: isDeep(first)}
	if isHeading(first) {
		return s
	}
	for afterBlank := isBlank(first); s.end < len(source); {
		line := lineFrom(source, s.end)
		if line[0] > ' ' {
			// A numbered item cannot interrupt a paragraph, unless the paragraph is already in a
			// list.
			next := itemMark(line)
			if afterBlank || len(next) == 2 || next != "" && mark != "" && s.isPlain || isHeading(line) || fenceMarker(line) != "" {
				break
			}
		}
		goesOn := !afterBlank && startsParagraph(strings.TrimLeft(line, " "))
		afterBlank = isBlank(line)
		s.isPlain = s.isPlain && (afterBlank || goesOn || innerMark(line) != "")
		s.isDeep = s.isDeep || isDeep(line)
		s.end += len(line)
	}
	return s
}

func isBlank(line string) bool { return line[0] <= ' ' && strings.TrimSpace(line) == "" }

func isDeep(line string) bool { return len(line) > 2*maxNesting && marksLength(line) > 2*maxNesting }

// fenceMarker returns the backticks or tildes with which line opens an unindented code fence, or ""
// if it opens none.
func fenceMarker(line string) string {
	if !mayOpenFence(line) {
		return ""
	}
	return fenceAfter(line, "")
}

func mayOpenFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// readFence records the unindented code fence that opens at offset start with marker, such as
// "```". It returns the offset after the closing line, or the end of the text if there is none.
func (r *markdownReader) readFence(start int, marker string) int {
	source := r.content.Visible
	opening := lineFrom(source, start)
	info, first := strings.TrimSpace(opening[len(marker):]), start+len(opening)
	for at := first; ; {
		n := strings.Index(source[at:], marker)
		if n < 0 {
			r.addFence(start, info, source[first:], false)
			return len(source)
		}
		lineStart := strings.LastIndexByte(source[:at+n], '\n') + 1
		line, indent := lineFrom(source, lineStart), source[lineStart:at+n]
		at = lineStart + len(line)
		if len(indent) < 4 && strings.Trim(indent, " ") == "" && strings.TrimSpace(strings.TrimLeft(line[len(indent):], marker[:1])) == "" {
			r.addFence(start, info, source[first:lineStart], true)
			return at
		}
	}
}
