package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// In these texts ' stands for a backtick.
var markdowns = map[string]struct {
	text    string
	want    []string // language, line and text
	problem string
}{
	"fences": {
		"'''bash title=x\na\n'''\n\n~~~{.python}\nb\n~~~\n'''yaml\nc\n'''\n'''\nd\n'''", []string{"2 11 a\n", "4 15 b\n", "3 21 d\n"}, "",
	},
	"in a list and a quote": {"1. x\n   '''sh\n   a\n     b\n   '''\n> '''sh\n> c\n> '''\n", []string{"2 12 a\n  b\n", "2 16 c\n"}, ""},
	"inside tags":           {"<Good>\n'''sh\na\n'''\n</Good>\n", []string{"2 12 a\n"}, ""},
	"inside an example":     {"''''markdown\n'''sh\na\n'''\n''''\n", nil, ""},
	"spans":                 {"# 'a'\nx\n''b ' c'' \\'d 'e'\n\n    'indented'\n", []string{"6 10 a", "6 12 b ` c", "6 12 e"}, ""},
	"comments":              {"<!--\n'''sh\na\n'''\n--> 'b' <!-- 'c' --> 'd'\n", []string{"6 14 b", "6 14 d"}, ""},
	"no comments": {
		"'<!--' 'a'\n'''sh\n<!--\n'''\n'b' -->\n<!-- 'c'", []string{"6 10 <!--", "6 10 a", "2 12 <!--\n", "6 14 b", "6 15 c"}, "",
	},
	"an empty comment": {"<!--> 'a' <!-- 'b' --><!-- 'c' -->'d'\n<!-- 'e' -->", []string{"6 10 a", "6 10 d"}, ""},
	"an open comment": {
		"a <!-- 'b' <!--\n'c'\n\n'd' --> <!-- 'e'\nf -->\n\n<!-- 'g'\n\n'h'", []string{"6 10 b", "6 11 c", "6 13 d", "6 16 g", "6 18 h"}, "",
	},
	"a span like a fence": {"'''a''' <!-- 'b' -->\n\n~~~sh 'c'\n<!-- d -->\n~~~\n", []string{"6 10 a", "2 13 <!-- d -->\n"}, ""},
	"escaped backticks":   {`'a' b \\'c' 'd' \' 'e'`, []string{"6 10 a", "6 10 c", "6 10 d", "6 10 e"}, ""},
	"an empty fence":      {"'''sh\n'''\n'a'\n", []string{"6 12 a"}, ""},
	"a full line":         {"x\n" + strings.Repeat("y", 256<<10), nil, ""},
	"unclosed":            {"x\n\n'''sh\na", []string{"2 13 a"}, "f:12 warning: code fence is never closed"},
	"a long line":         {"x\n" + strings.Repeat("y", 256<<10+1), nil, "f:11 error: over the 256 KiB limit"},
	"many backticks":      {strings.Repeat("'a' ", 2049), nil, "f:10 error: over the limit of 4096 backticks"},
	"deep lists":          {strings.Repeat("- ", 5000) + "x", nil, "f:10 error: over the limit of 32 nested"},
	"deep quotes":         {strings.Repeat("> ", 5000), nil, "nested quotes and lists"},
}

func parseMarkdown(text string) (Content, []Problem) {
	return Parse(Document{Path: "f", Line: 10, Language: Markdown, Text: strings.ReplaceAll(text, "'", "`")}, Error)
}

func TestMarkdown(t *testing.T) {
	for name, c := range markdowns {
		t.Run(name, func(t *testing.T) {
			content, problems := parseMarkdown(c.text)
			var got []string
			for _, code := range content.Code {
				got = append(got, fmt.Sprintf("%d %d %s", code.Language, code.Line, code.Text))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
			expectProblem(t, problems, c.problem)
		})
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, c := range markdowns {
		f.Add(c.text[:min(len(c.text), 500)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		content, problems := parseMarkdown(text)
		lines := strings.Count(text, "\n")
		if !strings.Contains(brief(problems), "error") && (len(content.Visible) != len(text) || strings.Count(content.Visible, "\n") != lines) {
			t.Errorf("blanking moved the text: %q", content.Visible)
		}
		for _, code := range content.Code {
			if code.Line < 10 || code.Line > 10+lines {
				t.Errorf("%q is at line %d", code.Text, code.Line)
			}
		}
	})
}

// FuzzCodeSpans compares the quick scan with goldmark's inline parser.
func FuzzCodeSpans(f *testing.F) {
	for _, seed := range []string{"`a` b ``c`d`` `e", "\\`a` `b\\` c`", "``` a `` b ` c ``", "\\\\`a`", "\\``a`"} {
		f.Add(seed)
	}
	slow := parser.New(parser.WithDefaultParsers(false),
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1)))
	f.Fuzz(func(t *testing.T, text string) {
		text = "x" + strings.Map(func(r rune) rune { return max(r, '!') }, text) + "x"
		var got, want []string
		for s := range codeSpans(text) {
			got = append(got, text[s.start:s.end])
		}
		for node := range slow.Parse([]byte(text)).FirstChild().Children() {
			if code, ok := node.(*ast.CodeSpan); ok {
				want = append(want, code.Value.Str([]byte(text)))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestStretchesAgreeWithOneParse(t *testing.T) {
	starts := []string{
		"", "", "", "", "  ", "    ", "\t", "- ", "* ", "1. ", "2. ", "> ", "# ", "| ", "-", "#", " - ", "  - ", "   * ", "    - ", "  1. ",
	}
	ends := []string{"", "", "text", "a 'b' c", "'open", "'''", "'''sh", "''''", "~~~", "'''a'", "* *", "x  ", "'''  "}
	random := rand.New(rand.NewPCG(1, 1))
	for range 30_000 {
		var lines []string
		for range 1 + random.IntN(9) {
			lines = append(lines, starts[random.IntN(len(starts))]+ends[random.IntN(len(ends))])
		}
		document := Document{Line: 1, Language: Markdown, Text: strings.ReplaceAll(strings.Join(lines, "\n"), "'", "`") + "\n"}
		got, gotProblems := Parse(document, Error)
		want, wantProblems, _ := newMarkdownReader().read(document, func(r *markdownReader) { r.parseRange(0, len(document.Text)) })
		if !slices.Equal(want.Code, got.Code) || !slices.Equal(wantProblems, gotProblems) {
			t.Fatalf("%q:\n%s", document.Text, cmp.Diff(want.Code, got.Code)+cmp.Diff(wantProblems, gotProblems))
		}
	}
}

func TestHeadingsGoToTheSixthLevel(t *testing.T) {
	content, _ := parseMarkdown("text\n###### six\nmore\n####### seven\n")
	if len(content.Headings) != 1 || content.Headings[0].Level != 6 {
		t.Errorf("the headings are %+v", content.Headings)
	}
}

func TestTheLastBacktickWithinTheLimitIsRead(t *testing.T) {
	if content, problems := parseMarkdown(strings.Repeat("'a' ", maxBackticks/2)); len(content.Code) != maxBackticks/2 {
		t.Errorf("%d spans were read: %v", len(content.Code), problems)
	}
}

func TestOneDocumentLeavesNothingToTheNext(t *testing.T) {
	reader := newMarkdownReader()
	first, _, _ := reader.read(Document{Text: "`a`"}, (*markdownReader).parseByStretches)
	second, _, _ := reader.read(Document{Text: "`b`"}, (*markdownReader).parseByStretches)
	if got := first.Code[0].Text + second.Code[0].Text + reader.content.Visible; got != "ab" {
		t.Errorf("got %q", got)
	}
}

// No result would show it if all of a document went to goldmark, but the time would.
func TestOrdinaryMarkdownIsCutIntoPlainStretches(t *testing.T) {
	want := []string{
		"Text\nruns on.\n", "- a\n  runs on\n  - a\n", "* **b**\n", "+ c\n", "0. d\n", "9. e\n",
		"# Title\n", "More\n2. of it\n\n", "Then\n\n", "Last\n",
	}
	source := strings.Join(want, "") + "```\n"
	var got []string
	for s := (stretch{}); s.end < len(source)-len("```\n"); {
		s = stretchFrom(source, s.end, lineFrom(source, s.end))
		text := source[s.start:s.end]
		if got = append(got, text); s.isDeep || s.isPlain == strings.ContainsAny(text, "#2") {
			t.Errorf("%q is %+v", text, s)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if s := stretchFrom("Text\n\n   ", 0, "Text\n"); !s.isPlain {
		t.Errorf("blank lines made it %+v", s)
	}
}

func TestAStretchIsDeepIfAnyLineOpensTooManyBlocks(t *testing.T) {
	atLimit := strings.Repeat("> ", maxNesting)
	for text, want := range map[string]bool{"a\n" + atLimit + "> b": true, atLimit + strings.Repeat("a", 100): false} {
		if got := stretchFrom(text, 0, lineFrom(text, 0)).isDeep; got != want {
			t.Errorf("%q: deep is %v", text, got)
		}
	}
}
