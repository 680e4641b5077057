package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// A limit is the most bytes that one kind of input may have.
type limit struct {
	what string
	size int
}

var (
	mainFileLimit    = limit{"a SKILL.md or .feature file", 1 << 20}
	bundledFileLimit = limit{"a bundled file", 4 << 20}
	bundleLimit      = limit{"a skill's bundle", 16 << 20}
	frontMatterLimit = limit{"front matter", 64 << 10}
	lineLimit        = limit{"a line of Markdown", 256 << 10}
)

func (l limit) exceededAt(line int) error {
	size := fmt.Sprintf("%d KiB", l.size>>10)
	if l.size >= 1<<20 {
		size = fmt.Sprintf("%d MiB", l.size>>20)
	}
	return &lineError{line, fmt.Sprintf("over the %s limit for %s", size, l.what)}
}

var errNotRegular = errors.New("not a regular file")

// Text returns a file's text as the detectors see it: UTF-8, with "\n" line ends.
func (f File) Text() (string, error) {
	text, _, err := f.read(bundledFileLimit)
	return text, err
}

func (f File) read(most limit) (string, []Problem, error) {
	file, err := f.FS.Open(f.Name)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", nil, err
	case !info.Mode().IsRegular():
		return "", nil, errNotRegular
	case info.Size() > int64(most.size):
		return "", nil, most.exceededAt(1)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return "", nil, err
	}
	text, guessedAt, err := decode(data)
	if guessedAt > 0 {
		return text, []Problem{warning(f.Path, guessedAt, "not UTF-8; read as Windows-1252")}, err
	}
	return text, nil, err
}

// decode takes over data and returns it as clean text. If it had to guess the
// encoding, guessedAt is the first line that needed the guess.
func decode(data []byte) (text string, guessedAt int, err error) {
	if wide := wideEncoding(data); wide != nil {
		if data, err = wide.NewDecoder().Bytes(data); err != nil {
			return "", 0, err
		}
	}
	// Nothing else refers to data, so the string need not copy it.
	text = strings.TrimLeft(unsafe.String(unsafe.SliceData(data), len(data)), "\ufeff")
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return "", 0, &lineError{lineAt(text, at), "holds a NUL byte, so it is not text"}
	}
	if !utf8.ValidString(text) {
		text, guessedAt = repairAsWindows1252(text)
	}
	return text, guessedAt, nil
}

// wideEncoding recognises UTF-16 and UTF-32 by the byte-order mark, and
// unmarked UTF-16 by the zero halves of its first two characters.
func wideEncoding(data []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	zeros := func(i int) bool { return len(data) >= 4 && data[i] == 0 && data[i+2] == 0 && data[1-i] != 0 }
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), zeros(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case starts("\xfe\xff"), zeros(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return nil
	}
}

// repairAsWindows1252 decodes only the bytes that are not UTF-8, so a file
// with one pasted quote keeps the rest of its accents.
func repairAsWindows1252(text string) (repaired string, firstLine int) {
	var out strings.Builder
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			r = charmap.Windows1252.DecodeByte(text[i])
			if firstLine == 0 {
				firstLine = lineAt(text, i)
			}
		}
		out.WriteRune(r)
	}
	return out.String(), firstLine
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
