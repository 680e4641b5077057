package action

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
)

// Set-up is what a skill does before its work: installing, signing in, checking
// prerequisites. Skills for one product share it, whatever their jobs.

var (
	setUpWords = strings.Fields(`install installs installing installation setup prerequisite prerequisites prereqs requirements preflight bootstrap
		auth authenticate authenticating authentication login signin credentials`)
	setUpPhrases = []string{
		"set up", "setting up", "sign in", "signing in", "log in", "logging in", "pre requisites", "pre flight", "before you begin", "before you start", "environment variables",
	}
	// Each word and phrase holds one of these, and most headings hold none.
	setUpStems          = strings.Fields("install set pre requir bootstrap auth log sign credential before environment")
	setUpInOtherScripts = strings.Fields("安装 安裝 前置 前提 登录 认证 インストール セットアップ 認証 설치 인증")
)

// namesSetUp reports whether a heading or a name is about set-up.
func namesSetUp(title string) bool {
	lower := strings.ToLower(title)
	if !slices.ContainsFunc(setUpStems, func(stem string) bool { return strings.Contains(lower, stem) }) && utf8.RuneCountInString(title) == len(title) {
		return false
	}
	words := strings.FieldsFunc(lower, func(r rune) bool { return !unicode.IsLetter(r) })
	spaced := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(setUpWords, word) }) ||
		slices.ContainsFunc(setUpPhrases, func(phrase string) bool { return strings.Contains(spaced, " "+phrase+" ") }) ||
		slices.ContainsFunc(setUpInOtherScripts, func(word string) bool { return strings.Contains(title, word) })
}

// A section follows a file's headings, to tell which code is set-up.
type section struct {
	headings []corpus.Heading // still to come
	level    int              // of the open set-up heading, or 0
	isWhole  bool             // the file is named as set-up
	isBundle bool
}

// sectionsOf starts on the file at a position.
func sectionsOf(files []corpus.Content, i int) section {
	return section{headings: files[i].Headings, isBundle: i > 0, isWhole: i > 0 && namesSetUp(stemOf(files[i]))}
}

func stemOf(file corpus.Content) string {
	return strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
}

// holdsSetUp takes a file's code in order.
func (s *section) holdsSetUp(code corpus.Code) bool {
	var above []corpus.Heading // the headings since the last code that are still open
	for ; len(s.headings) > 0 && s.headings[0].Line <= code.Line; s.headings = s.headings[1:] {
		heading := s.headings[0]
		if heading.Level <= s.level {
			s.level = 0
		}
		above = append(slices.DeleteFunc(above, func(h corpus.Heading) bool { return h.Level >= heading.Level }), heading)
	}
	for _, heading := range above {
		// The title of a SKILL.md is about all of it.
		if s.level == 0 && (heading.Level > 1 || s.isBundle) && namesSetUp(heading.Text) {
			s.level = heading.Level
		}
	}
	// Far down, "Setup" or "Authentication" over a program is one step of the work.
	isProgram := code.Language == corpus.Python || code.Language == corpus.JavaScript
	return s.isWhole || s.level > 0 && (s.level <= 2 || !isProgram)
}

// setUpFilesOf returns the names, without their extensions, of the bundled files that are named as set-up.
func setUpFilesOf(files []corpus.Content) (names []string) {
	for _, file := range files[min(1, len(files)):] {
		if name := stemOf(file); namesSetUp(name) {
			names = append(names, name)
		}
	}
	return names
}

// isOfSetUpFile reports whether an action runs or imports such a file.
func (r *reader) isOfSetUpFile(action string) bool {
	if r.setUpFiles == nil {
		return false
	}
	_, name, _ := strings.Cut(action, ":")
	name, _, _ = strings.Cut(name, ".")
	return slices.Contains(r.setUpFiles, name)
}
