package corpus

import (
	"path"
	"strings"
	"testing/fstest"
)

// Held is all that is read of an entry, as plain data that can be stored. Its paths are within the entry's folder.
type Held struct {
	Main         string
	Names, Texts []string // of its bundle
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

// Holding returns the entry with its files in memory. Reading it gives the same source, and opens nothing.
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

// InMemory returns a file that is reported under a path.
func InMemory(reported, text string) File {
	name := "file" + strings.ToValidUTF8(path.Ext(reported), "?")
	return File{FS: fstest.MapFS{name: {Data: []byte(text)}}, Name: name, Path: reported}
}
