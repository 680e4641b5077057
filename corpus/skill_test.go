package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func file(name, text string) File {
	return File{FS: fstest.MapFS{name: {Data: []byte(text)}}, Name: name, Path: name}
}

func brief(problems []Problem) string {
	var lines []string
	for _, p := range problems {
		lines = append(lines, fmt.Sprintf("%s:%d %s: %s", p.Path, p.Line, p.Level, p.Message))
	}
	return strings.Join(lines, "\n")
}

func expectProblem(t *testing.T, problems []Problem, want string) {
	t.Helper()
	if got := brief(problems); !strings.Contains(got, want) || (want == "") != (got == "") {
		t.Errorf("problems are %q, want %q", got, want)
	}
}

var frontMatters = map[string]struct{ text, description, problem string }{
	"plain":             {"---\nname: a\ndescription: Does it.\n---\nbody", "Does it.", ""},
	"folded":            {"---\ndescription: >-\n  Does\n  it.\n---\nbody", "Does it.", ""},
	"dashes inside":     {"---\ndescription: \"a --- b\"\n---\nbody", "a --- b", ""},
	"indented dashes":   {"---\ndescription: |\n  a\n  ---\n  b\n---\nbody", "a\n---\nb", ""},
	"spaces and blanks": {"\n--- \ndescription: x\n---\t\nbody", "x", ""},
	"repeated key":      {"---\ndescription: x\ndescription: y\n---\nbody", "x", ""},
	"alias":             {"---\nname: &n x\ndescription: *n\n---\nbody", "x", ""},
	"a list":            {"---\ndescription: [a, b]\n---\nbody", "[a, b]", ""},
	"unquoted colon": {
		"---\nname: a\ndescription: Use when: it\n  rains.\nlicense: x\n---\nbody", "Use when: it rains.",
		"SKILL.md:3 warning: front matter is not valid YAML",
	},
	"folded, broken": {"---\nname: a: b\ndescription: >\n  Does\n  it.\n---\nbody", "Does it.", "SKILL.md:2 warning"},
	"inner quotes":   {"---\ndescription: \"say \"hi\" now\"\n---\nbody", `say "hi" now`, "warning"},
	"a late fault":   {"---\n" + strings.Repeat("#\n", 300) + "description: a: b\n---\nbody", "a: b", "SKILL.md:302 warning"},
	"empty":          {"---\n---\nbody", "", "no keys"},
	"none":           {"body", "", "SKILL.md:1 warning: no front matter"},
	"never closed":   {"---\ndescription: x\nbody", "", "never closed"},
}

func TestFrontMatter(t *testing.T) {
	for name, c := range frontMatters {
		t.Run(name, func(t *testing.T) {
			skill, problems := ReadEntry(Entry{Main: file("SKILL.md", c.text)})
			if skill.Description != c.description || skill.FrontMatter+skill.Body.Text != c.text {
				t.Errorf("description %q, front matter %q, body %q", skill.Description, skill.FrontMatter, skill.Body.Text)
			}
			if skill.FrontMatter != "" && (skill.Body.Text != "body" || skill.Body.Line != 1+strings.Count(c.text, "\n")) {
				t.Errorf("body %q at line %d", skill.Body.Text, skill.Body.Line)
			}
			expectProblem(t, problems, c.problem)
		})
	}
}

func FuzzFrontMatter(f *testing.F) {
	for _, c := range frontMatters {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		front, err := readFrontMatter(text)
		if err != nil {
			return
		}
		if front.end > 0 && !strings.HasSuffix(strings.TrimRight(text[:front.end], " \t\n"), "\n---") {
			t.Errorf("front matter ends with %q", text[:front.end])
		}
		if front.end == 0 && front.doubt == nil || front.doubt != nil && front.doubt.line < 1 {
			t.Errorf("doubt = %v", front.doubt)
		}
	})
}

const accented = "---\ndescription: Café\n---\nrésumé “x”\n"

var encodings = map[string]encoding.Encoding{
	"BOM": unicode.UTF8BOM, "UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

func TestEverySavedFormReadsAlike(t *testing.T) {
	for name, form := range encodings {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			saved, err := form.NewEncoder().String(strings.ReplaceAll(accented, "\n", newline))
			if err != nil {
				t.Fatal(err)
			}
			text, problems, err := file("f", saved).read(mainFileLimit)
			if text != accented || err != nil {
				t.Errorf("%s with %q reads as %q, %v", name, newline, text, err)
			}
			expectProblem(t, problems, "")
		}
	}
}

func TestAnyOtherFormNamesTheCause(t *testing.T) {
	for _, form := range []encoding.Encoding{
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), charmap.Windows1252,
	} {
		saved, _ := form.NewEncoder().String(accented)
		if _, problems := ReadEntry(Entry{Main: file("f", saved)}); len(problems) != 1 || !strings.Contains(problems[0].Message, "save it as UTF-8") {
			t.Errorf("%v: %v", form, problems)
		}
	}
	for _, mark := range []string{"", "\ufeff"} {
		if text, line, _ := decode([]byte(mark + "é\nand \x93")); text != "é\nand \ufffd" || line != 2 {
			t.Errorf("one stray byte gives %q, at line %d", text, line)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{accented, "\xff\xfea\x00\r\x00", "a\x00b", "\xef\xbb\xbf\xe9\r\n", ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _, err := decode(slices.Clone(data))
		if err != nil {
			return
		}
		if again, guessed, _ := decode([]byte(text)); !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") ||
			again != strings.TrimPrefix(text, "\ufeff") || guessed != 0 {
			t.Errorf("%q decodes to %q, and then to %q", data, text, again)
		}
	})
}

func TestLimits(t *testing.T) {
	head := "---\ndescription: x\n---\n"
	sized := func(n int) string { return head + strings.Repeat("\n", n-len(head)) }
	part := file("part.md", sized(4<<20))
	for name, c := range map[string]struct {
		files   Entry
		bundled int
		problem string
	}{
		"at the limit":      {Entry{Main: file("S", sized(1<<20)), Bundle: []File{part}}, 1, ""},
		"main file":         {Entry{Main: file("S", sized(1<<20+1))}, 0, "S:1 error: over the 1 MiB limit"},
		"full front matter": {Entry{Main: file("S", "---\ndescription: x"+strings.Repeat("\n", 64<<10-len("description: x"))+"---\n")}, 0, ""},
		"front matter": {
			Entry{Main: file("S", "---\n"+strings.Repeat("#\n", 33<<10)+"---\n")}, 0, "error: over the 64 KiB limit for front matter",
		},
		"bundled file": {
			Entry{Main: file("S", head), Bundle: []File{file("big.md", sized(4<<20+1))}}, 0, "big.md:1 warning: over the 4 MiB limit",
		},
		"bundle": {Entry{Main: file("S", head), Bundle: slices.Repeat([]File{part}, 5)}, 4, "warning: over the 16 MiB limit"},
		"binary": {Entry{Main: file("S", head+"\x00")}, 0, "S:4 error: holds a NUL byte"},
	} {
		t.Run(name, func(t *testing.T) {
			skill, problems := ReadEntry(c.files)
			expectProblem(t, problems, c.problem)
			if len(skill.Bundle) != c.bundled {
				t.Errorf("%d files are bundled, want %d", len(skill.Bundle), c.bundled)
			}
		})
	}
}

func TestAShebangOverrulesTheExtension(t *testing.T) {
	bundle, _, _ := readBundle([]File{
		file("a.sh", "#!/usr/bin/env python3\n"), file("b.sh", "ls\n"), file("c", "#!/bin/bash -e\n"), file("Makefile", "all:\n"),
		file("d.ts", ""), file("e", "#!/usr/bin/env -S uv run\n"), file("f.sh", "#!/usr/bin/perl\n"), file("g.md", "#!/bin/sh\n"),
	})
	var got []Language
	for _, document := range bundle {
		got = append(got, document.Language)
	}
	if diff := cmp.Diff([]Language{Python, Shell, Shell, JavaScript, Python, Other, Markdown}, got); diff != "" {
		t.Error(diff)
	}
}

func TestProblemsSortByLevelPathAndLine(t *testing.T) {
	want := []Problem{
		{Level: Error, Path: "b", Line: 3}, {Level: Warning, Path: "a", Line: 2},
		{Level: Warning, Path: "a", Line: 10}, {Level: Warning, Path: "b", Line: 1},
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, Problem.Compare); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestZshIsKnownByItsLabelOrShebang(t *testing.T) {
	for code, want := range map[[2]string]bool{
		{"{.ZSH}", ""}: true, {"", "#!/bin/zsh\n"}: true, {"", "#!/bin/sh\nzsh"}: false, {"sh", "brew install zsh"}: false,
	} {
		if isZsh(code[0], code[1]) != want {
			t.Errorf("%q: zsh is %v", code, !want)
		}
	}
}
