package corpus

import (
	"fmt"
	"path"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

const (
	maxBackticks = 4096 // per line; a paragraph with more in total is searched for code spans line by line
	maxNesting   = 32   // levels of quotes and lists; each open level costs time on every line
	aroundBytes  = 48   // bytes of context kept on each side of a code span, in Code.Around
)

// Content is a parsed Document.
type Content struct {
	Path string
	// Visible is the Markdown text with its HTML comments overwritten by spaces, so that every
	// offset is the same as in the original. It is empty for a script.
	Visible  string
	Code     []Code
	Headings []Heading
	Fences   []Fence // in any language
}

// A Fence is the position of the text inside a fenced code block: the number of its first line, and
// how many lines it has.
type Fence struct{ Line, Lines int }

// A Heading is a line that starts with one to six "#".
type Heading struct {
	Line, Level int
	Text        string
}

// Code is a fenced block, a code span or a whole script.
type Code struct {
	Language Language
	Line     int
	Text     string
	IsZsh    bool   // the fence's label, the file's extension or the shebang says zsh
	Around   string // for an inline code span, the span and the text on each side of it
}

// Parse finds the code, fences and headings in a document. If the document exceeds a limit on size
// or nesting, Parse returns no content and one problem, whose level is the argument refused. Pass
// Error for an entry's main file, such as SKILL.md, and Warning for its other files.
func Parse(document Document, refused Level) (Content, []Problem) {
	if document.Language != Markdown {
		script := Code{Language: document.Language, Line: document.Line, Text: document.Text, IsZsh: isZsh(path.Ext(document.Path), document.Text)}
		return Content{Path: document.Path, Code: []Code{script}}, nil
	}
	reader := markdownReaders.Get().(*markdownReader)
	defer markdownReaders.Put(reader)
	content, problems, err := reader.read(document, (*markdownReader).parseByStretches)
	if err != nil {
		return Content{Path: document.Path}, []Problem{ProblemOf(document.Path, refused, err)}
	}
	if refused != Error {
		// The only problems left are warnings of unclosed fences. They are reported only for an
		// entry's main file, for which refused is Error.
		return content, nil
	}
	return content, problems
}

var markdownReaders = sync.Pool{New: func() any { return newMarkdownReader() }}

// A markdownReader runs goldmark's block parsers, and takes the code out of
// each block as it closes. The HTML-block parser is left out because it
// swallows fences inside tags such as <Good>.
type markdownReader struct {
	parser parser.Parser
	markdownState
}

type markdownState struct {
	content     Content
	problems    []Problem
	err         error
	closedFence ast.Node
	base        int  // the offset in content.Visible of the text that goldmark is parsing
	endsInFence bool // the text read so far ends inside a fence
	// offset and line cache the last result of lineAt. Blocks close in order, so counting can
	// continue from there.
	offset, line int
}

func newMarkdownReader() *markdownReader {
	r := &markdownReader{}
	var blocks []util.PrioritizedValue[parser.BlockParser]
	for priority, block := range []parser.BlockParser{
		parser.NewThematicBreakParser(),
		containerParser{parser.NewListParser(), r},
		parser.NewListItemParser(),
		parser.NewCodeBlockParser(),
		proseParser{parser.NewATXHeadingParser(), r},
		fenceParser{parser.NewFencedCodeBlockParser(), r},
		containerParser{parser.NewBlockquoteParser(), r},
		proseParser{parser.NewParagraphParser(), r},
	} {
		blocks = append(blocks, util.Prioritized(block, priority))
	}
	r.parser = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(blocks...))
	return r
}

func (r *markdownReader) read(document Document, parse func(*markdownReader)) (Content, []Problem, error) {
	if len(document.Text) > lineLimit.size {
		for i, line := range strings.Split(document.Text, "\n") {
			if len(line) > lineLimit.size {
				return Content{}, nil, lineLimit.exceededAt(document.Line + i)
			}
		}
	}
	r.markdownState = markdownState{content: Content{Path: document.Path, Visible: blankComments(document.Text)}, line: document.Line}
	defer func() { r.markdownState = markdownState{} }()
	parse(r)
	return r.content, r.problems, r.err
}

// parseRange runs goldmark over the text from start to end. No list, quote or fence may be open at
// start.
func (r *markdownReader) parseRange(start, end int) {
	r.base, r.endsInFence = start, false
	r.parser.ParseStringSource(r.content.Visible[start:end])
}

func (r *markdownReader) lineAt(offset int) int {
	source := r.content.Visible
	if offset >= r.offset {
		r.line += strings.Count(source[r.offset:offset], "\n")
	} else {
		r.line -= strings.Count(source[offset:r.offset], "\n")
	}
	r.offset = offset
	return r.line
}

func (r *markdownReader) refuse(offset int, format string, most int) {
	if r.err == nil {
		r.err = &lineError{r.lineAt(offset), fmt.Sprintf(format, most)}
	}
}

// join returns the text of a block's lines. It avoids a copy if the lines are adjacent in the
// source.
func (r *markdownReader) join(lines []text.Segment) string {
	source := r.content.Visible[r.base:]
	touching := true
	for i := 1; i < len(lines) && touching; i++ {
		touching = lines[i-1].Stop == lines[i].Start
	}
	if touching {
		return source[lines[0].Start:lines[len(lines)-1].Stop]
	}
	var joined strings.Builder
	for _, line := range lines {
		joined.WriteString(source[line.Start:line.Stop])
	}
	return joined.String()
}

type containerParser struct {
	parser.BlockParser
	*markdownReader
}

func (p containerParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if len(context.OpenedBlocks()) > 2*maxNesting { // Each list level opens two: the list and its item.
		_, at := reader.Position()
		p.refuse(p.base+at.Start, "over the limit of %d nested quotes and lists", maxNesting)
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

type fenceParser struct {
	parser.BlockParser
	*markdownReader
}

func (p fenceParser) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	state := p.BlockParser.Continue(node, reader, context)
	if state&parser.Continue == 0 {
		p.closedFence = node
	}
	return state
}

func (p fenceParser) Close(node ast.Node, reader text.Reader, context parser.Context) {
	p.BlockParser.Close(node, reader, context)
	fence, code := node.(*ast.CodeBlock), ""
	if lines := fence.Value.Segments(); len(lines) > 0 {
		code = p.join(lines)
	}
	isClosed := p.closedFence == node
	p.endsInFence = !isClosed
	p.addFence(p.base+node.Pos(), fence.Info.Str(reader.Source()), code, isClosed)
}

func (r *markdownReader) addFence(offset int, info, code string, isClosed bool) {
	line, language := r.lineAt(offset), languageOfFence(info)
	if !isClosed {
		r.problems = append(r.problems, warning(r.content.Path, line, "code fence is never closed"))
	}
	r.content.Fences = append(r.content.Fences, Fence{line + 1, strings.Count(code, "\n")})
	if code != "" && language != Other && language != Markdown {
		r.content.Code = append(r.content.Code, Code{
			Language: languageOfScript(language, code), Line: line + 1, Text: code, IsZsh: isZsh(info, code),
		})
	}
}

type proseParser struct {
	parser.BlockParser
	*markdownReader
}

func (p proseParser) Close(node ast.Node, _ text.Reader, _ parser.Context) {
	block := node.(ast.BlockNode)
	lines := block.Source()
	if len(lines) == 0 {
		return
	}
	// Remove the block's text, so that goldmark does not parse its inline markup. That is not needed
	// here, and would double the time.
	block.SetSource(nil)
	if heading, ok := node.(*ast.Heading); ok {
		p.addHeading(p.base+lines[0].Start, heading.Level, p.join(lines))
	}
	p.addSpans(p.base+lines[0].Start, p.base+lines[len(lines)-1].Stop)
}

func (r *markdownReader) addHeading(offset, level int, title string) {
	r.content.Headings = append(r.content.Headings, Heading{r.lineAt(offset), level, title})
}

// addSpans records the code spans of the paragraph or heading between two offsets.
func (r *markdownReader) addSpans(start, end int) {
	prose := strings.TrimRightFunc(r.content.Visible[start:end], unicode.IsSpace)
	if strings.Count(prose, "`") > maxBackticks {
		if !strings.Contains(prose, "\n") {
			r.refuse(start, "over the limit of %d backticks in a line", maxBackticks)
			return
		}
		// A paragraph with more than maxBackticks backticks is a table or a list of terms, in which
		// no code span crosses a line. Read it line by line.
		for line := range strings.Lines(prose) {
			r.addSpans(start, start+len(line))
			start += len(line)
		}
		return
	}
	for span := range codeSpans(prose) {
		language := Inline
		if before := prose[:span.start]; strings.HasSuffix(before, "!`") && (len(before) == 2 || !isAlphanumeric(before[len(before)-3])) {
			language = Shell // An agent runs !`command` when it loads the file.
		}
		around := prose[max(0, span.start-aroundBytes):min(len(prose), span.end+aroundBytes)]
		r.content.Code = append(r.content.Code, Code{
			Language: language, Line: r.lineAt(start + span.start), Text: prose[span.start:span.end], Around: around,
		})
	}
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// Language is what a file or a piece of code is written in.
type Language int

// The languages that the reader distinguishes.
const (
	Other      Language = iota
	Markdown            // a whole Markdown file
	Shell               // a shell script, a fence labelled as shell, or a !`command` span
	Unlabelled          // a code fence with no language, or a terminal transcript; it may hold shell commands
	Python
	JavaScript // and TypeScript
	Inline     // a code span
)

// languageOfLabel returns the language for a code fence's label or a file's extension, such as
// "bash" or "py".
func languageOfLabel(label string) Language {
	switch strings.ToLower(label) {
	case "md", "markdown", "mdx":
		return Markdown
	case "sh", "bash", "zsh", "ksh", "dash", "shell", "shellscript", "shell-script", "!": // An agent runs a fence labelled "!".
		return Shell
	case "console", "terminal", "shell-session", "sh-session", "shellsession", "bash-session":
		return Unlabelled
	case "py", "python", "python2", "python3", "py3", "pycon", "ipython":
		return Python
	case "js", "jsx", "mjs", "cjs", "javascript", "node", "ts", "tsx", "mts", "cts", "typescript":
		return JavaScript
	default:
		return Other
	}
}

func languageOfFile(name string) Language {
	return languageOfLabel(strings.TrimPrefix(path.Ext(name), "."))
}

// languageOfFence returns the language named by info, the text after a code fence's opening
// backticks, such as `bash title="x"` or `{.python}`.
func languageOfFence(info string) Language {
	label := strings.TrimLeft(info, "{. \t")
	if end := strings.IndexAny(label, " \t,:{}="); end >= 0 {
		label = label[:end]
	}
	if label == "" {
		return Unlabelled
	}
	return languageOfLabel(label)
}

// languageOfScript returns the language that the shebang line of text names. Without a shebang it
// returns the argument labelled, which is the language of the file's extension or the fence's
// label. The shebang wins because many .sh files contain Python.
func languageOfScript(labelled Language, text string) Language {
	if !strings.HasPrefix(text, "#!") {
		return labelled
	}
	shebang, _, _ := strings.Cut(text[2:], "\n")
	for word := range strings.FieldsSeq(shebang) {
		switch program := strings.TrimRight(path.Base(word), "0123456789."); {
		case program == "env", strings.HasPrefix(word, "-"):
		case program == "uv":
			return Python
		case program == "deno", program == "bun", program == "npx", program == "ts-node":
			return JavaScript
		default:
			return languageOfLabel(program)
		}
	}
	return labelled
}

func isZsh(label, text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(strings.ToLower(strings.TrimLeft(label, "{. ")), "zsh") ||
		strings.HasPrefix(first, "#!") && strings.Contains(first, "zsh")
}
