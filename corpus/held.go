package corpus

import (
	"path"
	"strings"
	"testing/fstest"
)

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
	held := Held{Main: s.FrontMatter + s.Body.Text}
	for _, document := range s.Bundle {
		held.Names = append(held.Names, strings.TrimPrefix(document.Path, folder))
		held.Texts = append(held.Texts, document.Text)
	}
	for _, attachment := range s.Attachments {
		attachment.Path = strings.TrimPrefix(attachment.Path, folder)
		held.Attachments = append(held.Attachments, attachment)
	}
	return held
}

// Holding returns a copy of the entry whose files are served from held. ReadEntry then needs no
// access to the original catalog.
func (e Entry) Holding(held Held) Entry {
	folder := path.Dir(e.Main.Path)
	main := InMemory(e.Main.Path, held.Main)
	e.Main.FS, e.Main.Name, e.Folder = main.FS, main.Name, ""
	e.Bundle, e.Others, e.Attachments = nil, nil, nil
	for i, name := range held.Names {
		e.Bundle = append(e.Bundle, InMemory(path.Join(folder, name), held.Texts[i]))
	}
	for _, attachment := range held.Attachments {
		attachment.Path = path.Join(folder, attachment.Path)
		e.Attachments = append(e.Attachments, attachment)
	}
	return e
}

// InMemory returns a file with the given text, whose path in reports is reported.
func InMemory(reported, text string) File {
	name := "file" + strings.ToValidUTF8(path.Ext(reported), "?")
	return File{FS: fstest.MapFS{name: {Data: []byte(text)}}, Name: name, Path: reported}
}
