package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/cespare/xxhash/v2"
	"github.com/pelletier/go-toml/v2"
)

// A Source is the text of an entry's main file, and of the files bundled with it.
type Source struct {
	Name         string
	DeclaredName string // the name in its front matter
	FrontMatter  string // the lines above the body, as written
	Description  string
	HandOffs     string // the values of front-matter keys that refer to other skills, such as see_also
	IsManual     bool   // only the user can start it
	IsInstalled  bool   // its front matter names the repository it was installed from (metadata.github-repo)
	Origin       string // that repository joined with metadata.github-path, or "" if no path is given
	Body         Document
	Bundle       []Document
	Attachments  []Attachment // the skill's files that are not read as text
}

// A Document is the text of a file, or of the part of it that starts at Line.
type Document struct {
	Path     string
	Line     int
	Language Language
	Text     string
}

// ReadEntry reads an entry's main file and bundled files. If any problem has level Error, the
// Source is empty.
func ReadEntry(files Entry) (Source, []Problem) {
	main := files.Main
	text, problems, err := main.read(mainFileLimit)
	if err != nil {
		return Source{}, []Problem{ProblemOf(main.Path, Error, err)}
	}
	front, body, err := splitMainFile(main.Path, text)
	if err != nil {
		return Source{}, []Problem{ProblemOf(main.Path, Error, err)}
	}
	if front.doubt != nil && (front.end > 0 || files.Description == Expected) {
		problems = append(problems, warning(main.Path, front.doubt.line, front.doubt.message))
	}
	bundle, others, skipped := readBundle(files.Bundle)
	attachments, unread := readAttachments(append(others, files.Others...), path.Dir(main.Path))
	return Source{
		Name:         files.Name,
		DeclaredName: cmp.Or(files.Called, front.texts["name"]),
		HandOffs:     front.handOffs,
		IsManual:     IsTrue(front.disableModelInvocation),
		IsInstalled:  front.repository != "",
		Origin:       originOf(front.repository, front.repositoryPath),
		FrontMatter:  text[:front.end],
		Description:  strings.TrimSpace(front.texts["description"] + " " + front.texts["when_to_use"]),
		Body:         body,
		Bundle:       bundle,
		Attachments:  append(attachments, files.Attachments...),
	}, slices.Concat(problems, skipped, unread)
}

// splitMainFile returns the front matter and the body of an entry's main file.
// A command of Gemini CLI is a TOML file, whose key "prompt" is the body.
func splitMainFile(name, text string) (frontMatter, Document, error) {
	if path.Ext(name) != ".toml" {
		front, err := readFrontMatter(text)
		return front, Document{Path: name, Line: lineAt(text, front.end), Language: Markdown, Text: text[front.end:]}, err
	}
	var command struct{ Description, Prompt string }
	err := DecodeTOML(text, &command)
	firstLine, _, _ := strings.Cut(command.Prompt, "\n")
	line := lineAt(text, max(0, strings.Index(text, firstLine)))
	return frontMatter{texts: map[string]string{"description": command.Description}}, Document{Path: name, Line: line, Language: Markdown, Text: command.Prompt}, err
}

// DecodeTOML parses text into a value. ProblemOf can extract the line number from its error.
func DecodeTOML(text string, into any) error {
	err := toml.Unmarshal([]byte(text), into)
	if damage, isDamaged := errors.AsType[*toml.DecodeError](err); isDamaged {
		line, _ := damage.Position()
		return &lineError{line, "not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")}
	}
	return err
}

func readBundle(files []File) (bundle []Document, others []File, problems []Problem) {
	total := 0
	for _, file := range files {
		if path.Ext(file.Name) == "" && !file.startsWith("#!") {
			others = append(others, file)
			continue
		}
		text, doubts, err := file.read(bundledFileLimit)
		if err == nil && total+len(text) > bundleLimit.size {
			err = bundleLimit.exceededAt(1)
		}
		if err != nil {
			problems = append(problems, ProblemOf(file.Path, Warning, err))
			continue
		}
		total += len(text)
		language := languageOfFile(file.Name)
		if language != Markdown {
			language = languageOfScript(language, text)
		}
		bundle = append(bundle, Document{Path: file.Path, Line: 1, Language: language, Text: text})
		problems = append(problems, doubts...)
	}
	return bundle, others, problems
}

func (f File) startsWith(mark string) bool {
	start, _, err := f.start(len(mark), nil)
	return err == nil && string(start) == mark
}

// An Attachment is a bundled file that is never parsed, such as an image. It is compared by its
// digest.
type Attachment struct {
	Name      string // its path within the skill's folder
	Size      int
	Digest    uint64
	IsLicence bool
}

// maxDigestedBytes is how much of a file is hashed. Larger files are compared by their size and
// their first maxDigestedBytes.
const maxDigestedBytes = 256 << 20

func readAttachments(files []File, folder string) (attachments []Attachment, problems []Problem) {
	for _, file := range files {
		digest, size, err := file.digest()
		if err != nil {
			problems = append(problems, ProblemOf(file.Path, Warning, err))
			continue
		}
		attachments = append(attachments, Attachment{strings.TrimPrefix(file.Path, folder+"/"), size, digest + uint64(size), isLicence(path.Base(file.Path))})
	}
	return attachments, problems
}

// digest returns a hash of the file's content, and its size. Small text files get the same result
// whether their lines end in LF or CRLF.
func (f File) digest() (digest uint64, size int, err error) {
	data, size, err := f.start(bundledFileLimit.size, nil)
	if err != nil || len(data) == size {
		if bytes.IndexByte(data, '\r') >= 0 && bytes.IndexByte(data, 0) < 0 {
			data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // git converts text on checkout.
		}
		return xxhash.Sum64(data), len(data), err
	}
	file, err := f.FS.Open(f.Name)
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	hash := xxhash.New()
	_, err = io.Copy(hash, io.LimitReader(file, maxDigestedBytes))
	return hash.Sum64(), size, err
}

// start returns the first bytes of a regular file, at most limit of them, and the file's full size.
// It reads them into buffer, if that is large enough.
func (f File) start(limit int, buffer []byte) (data []byte, size int, err error) {
	file, err := f.FS.Open(f.Name)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errNotRegular
	}
	length := int(min(info.Size(), int64(limit)))
	data = slices.Grow(buffer[:0], length)[:length]
	_, err = io.ReadFull(file, data)
	return data, int(info.Size()), err
}

// FilesNotIn returns the files in the folder of skill e that the skill other does not have with the
// same name and content, as the paths shown in reports. It reads the folder afresh, so it also
// compares files that Find skips, such as those that git ignores. It leaves out only SKILL.md,
// caches and installers' marker files. A file that cannot be read counts as missing.
func (e Entry) FilesNotIn(other Entry) (missing []string) {
	if e.Folder == "" {
		return nil
	}
	files, err := fs.Sub(e.Main.FS, e.Folder)
	if err != nil {
		return []string{path.Dir(e.Main.Path)}
	}
	// The callback returns only nil or SkipDir, so WalkDir cannot fail.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && isCache(name) && entry.IsDir():
			return fs.SkipDir
		case err == nil && (entry.IsDir() || isCache(name) || name == path.Base(e.Main.Path)):
		case err != nil || other.Folder == "" || other.isBehindLink(name) || !haveSameContent(e.bundled(name), other.bundled(name)):
			missing = append(missing, path.Join(path.Dir(e.Main.Path), name))
		}
		return nil
	})
	return missing
}

// bundled returns the file with a name relative to the skill's folder.
func (e Entry) bundled(name string) File {
	return File{FS: e.Main.FS, Name: path.Join(e.Folder, name)}
}

// isBehindLink reports whether a folder between the skill's own and its bundled file name is a symbolic
// link. The skill then has no copy of that file, and would lose it if the link's target were deleted.
func (e Entry) isBehindLink(name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, err := fs.ReadLink(e.Main.FS, e.bundled(folder).Name); err == nil {
			return true
		}
	}
	return false
}

// haveSameContent reports whether two files have the same bytes, apart from line endings, or are links
// with the same target.
func haveSameContent(a, b File) bool {
	if target, err := fs.ReadLink(a.FS, a.Name); err == nil {
		otherTarget, _ := fs.ReadLink(b.FS, b.Name)
		return target == otherTarget
	}
	if _, err := fs.ReadLink(b.FS, b.Name); err == nil {
		return false // b may be a link to a, in which case it would dangle if a were deleted.
	}
	digestA, sizeA, errA := a.digest()
	digestB, sizeB, errB := b.digest()
	return errA == nil && errB == nil && digestA == digestB && sizeA == sizeB
}

// Held is the content of an entry as plain data, which a stored index can save. Its paths are
// relative to the entry's folder.
type Held struct {
	Main         string
	Names, Texts []string // the names and contents of its bundled files
	Attachments  []Attachment
}

// Held returns the source as plain data.
func (s Source) Held() Held {
	folder := path.Dir(s.Body.Path) + "/"
	held := Held{Main: s.FrontMatter + s.Body.Text, Attachments: s.Attachments}
	for _, document := range s.Bundle {
		held.Names = append(held.Names, strings.TrimPrefix(document.Path, folder))
		held.Texts = append(held.Texts, document.Text)
	}
	return held
}

// Holding returns a copy of the entry whose files are read from the saved content in the argument
// held. ReadEntry then needs no access to the original catalog.
func (e Entry) Holding(held Held) Entry {
	folder := path.Dir(e.Main.Path)
	main := InMemory(e.Main.Path, held.Main)
	e.Main.FS, e.Main.Name, e.Folder = main.FS, main.Name, ""
	e.Bundle, e.Others = nil, nil
	e.Attachments = held.Attachments
	for i, name := range held.Names {
		e.Bundle = append(e.Bundle, InMemory(path.Join(folder, name), held.Texts[i]))
	}
	return e
}

// InMemory returns a file that is kept in memory and contains text. The argument reported is the
// path that reports show for it.
func InMemory(reported, text string) File {
	name := "file" + strings.ToValidUTF8(path.Ext(reported), "?")
	return File{FS: fstest.MapFS{name: {Data: []byte(text)}}, Name: name, Path: reported}
}
