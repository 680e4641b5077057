package action

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// Set-up is what a skill does before its work: installing, signing in, checking
// prerequisites. Skills for one product share it, whatever their jobs.

var (
	setUpWords = strings.Fields(`install installs installing installation setup prerequisite prerequisites prereqs requirements preflight bootstrap
		auth authenticate authenticating authentication login signin credentials`)
	setUpPhrases = []string{
		"set up", "setting up", "sign in", "signing in", "log in", "logging in", "pre requisites", "pre flight",
		"before you begin", "before you start", "environment variables",
	}
	setUpInOtherScripts = strings.Fields("安装 安裝 前置 前提 登录 认证 インストール セットアップ 認証 설치 인증")
)

// setUpStarts has the first three letters of each word and phrase.
var setUpStarts = lists.Set(lists.Map(slices.Concat(setUpWords, setUpPhrases), startOf))

func startOf(word string) uint32 {
	return uint32(word[0]) | uint32(word[1])<<8 | uint32(word[2])<<16 | 0x202020
}

// mayNameSetUp is a fast pre-check for namesSetUp. It rejects most headings without splitting them
// into words, which would take 4% of a run.
func mayNameSetUp(title string) bool {
	inWord := false
	for i, r := range title {
		isLetter := unicode.IsLetter(r)
		if isLetter && (r >= utf8.RuneSelf || !inWord && i+3 <= len(title) && slices.Contains(setUpStarts, startOf(title[i:]))) {
			return true
		}
		inWord = isLetter
	}
	return false
}

// namesSetUp reports whether a heading or a name is about set-up.
func namesSetUp(title string) bool {
	if !mayNameSetUp(title) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) })
	spaced := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(setUpWords, word) }) ||
		slices.ContainsFunc(setUpPhrases, func(phrase string) bool { return strings.Contains(spaced, " "+phrase+" ") }) ||
		slices.ContainsFunc(setUpInOtherScripts, func(word string) bool { return strings.Contains(title, word) })
}

// A section tracks the current heading in a file, to tell which code is set-up.
type section struct {
	headings []corpus.Heading // headings not yet reached
	level    int              // level of the enclosing set-up heading, or 0
	isWhole  bool             // the file's name marks all of it as set-up
	isBundle bool
}

func stemOf(file corpus.Content) string {
	return strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
}

// holdsSetUp reports whether code is under a set-up heading. It must be called for a file's code
// blocks in order.
func (s *section) holdsSetUp(code corpus.Code) bool {
	above := make([]corpus.Heading, 0, 8) // the headings since the last code that are still open
	for ; len(s.headings) > 0 && s.headings[0].Line <= code.Line; s.headings = s.headings[1:] {
		heading := s.headings[0]
		if heading.Level <= s.level {
			s.level = 0
		}
		above = append(slices.DeleteFunc(above, func(h corpus.Heading) bool { return h.Level >= heading.Level }), heading)
	}
	for _, heading := range above {
		// Ignore the title of a SKILL.md, since it covers the whole skill.
		if s.level == 0 && (heading.Level > 1 || s.isBundle) && namesSetUp(heading.Text) {
			s.level = heading.Level
		}
	}
	// A low-level heading such as "Setup" above Python or JavaScript is usually one step of the
	// work itself.
	isProgram := code.Language == corpus.Python || code.Language == corpus.JavaScript
	return s.isWhole || s.level > 0 && (s.level <= 2 || !isProgram)
}

// setUpFilesOf returns the names, without their extensions, of the bundled files that are named as set-up.
func setUpFilesOf(files []corpus.Content) []string {
	return lists.Filter(lists.Map(files[min(1, len(files)):], stemOf), namesSetUp)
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

// inSkillFolder matches a file below ../NAME/ or skills/NAME/. Its groups are NAME and the file's name.
var inSkillFolder = regexp.MustCompile(`(?:\.\.|skills)/([\w-]+)/(?:[\w.-]+/)*([\w-]+\.\w+)`)

// borrowedScripts returns the names of the files that a skill's code reaches through another skill's folder.
// Running one of those, by its path or by its name alone, is using the other skill. files has the main file first.
func borrowedScripts(files []corpus.Content) map[string]bool {
	// The pattern is slow, so it gets only the words that could match.
	mayHavePath := func(text string) bool { return strings.Contains(text, "../") || strings.Contains(text, "skills/") }
	names := map[string]bool{}
	for _, file := range files {
		for _, code := range file.Code {
			if !mayHavePath(code.Text) {
				continue
			}
			words := lists.Filter(strings.Fields(code.Text), mayHavePath)
			for _, match := range inSkillFolder.FindAllStringSubmatch(strings.Join(words, " "), -1) {
				if folder := match[1]; folder != path.Base(path.Dir(files[0].Path)) && folder != "scripts" {
					names[match[2]] = true
				}
			}
		}
	}
	// A skill that bundles a script of the same name is a copy that has kept the old path.
	for _, file := range files {
		delete(names, path.Base(file.Path))
	}
	return names
}
