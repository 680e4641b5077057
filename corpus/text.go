package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	return &lineError{line, fmt.Sprintf("over the %s limit for %s", strings.Replace(humanize.IBytes(uint64(l.size)), ".0", "", 1), l.what)}
}

var errNotRegular = errors.New("not a regular file")

// Text returns a file's text as the detectors see it: UTF-8, with "\n" line ends.
func (f File) Text() (string, error) {
	text, _, err := f.read(bundledFileLimit)
	return text, err
}

func (f File) read(most limit) (string, []Problem, error) {
	buffer := rawBuffers.Get().(*[]byte)
	defer rawBuffers.Put(buffer)
	data, size, err := f.start(most.size, *buffer)
	if err == nil && size > most.size {
		err = most.exceededAt(1)
	}
	if err != nil {
		return "", nil, err
	}
	*buffer = data
	text, doubtAt, err := decode(data)
	if doubtAt > 0 {
		return text, []Problem{warning(f.Path, doubtAt, "not UTF-8, so some characters were lost; save it as UTF-8")}, err
	}
	return text, nil, err
}

// rawBuffers is a pool of buffers for the undecoded bytes of files. A buffer can be reused as soon
// as its file is decoded, because decoding makes a copy.
var rawBuffers = sync.Pool{New: func() any { return new([]byte) }}

// decode converts a file's bytes to UTF-8 text with "\n" line endings, following any byte-order
// mark. Invalid bytes are replaced, and doubtAt is the first line that has any, or 0.
func decode(data []byte) (text string, doubtAt int, err error) {
	// Without a byte-order mark, the bytes are copied unchanged and validated below. Passing them
	// through the UTF-8 decoder instead would take 8% of a run's time.
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", 0, err
	}
	text = asString(decoded)
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return "", 0, &lineError{
			lineAt(text, at), "holds a NUL byte, so it is not text, or is UTF-32 or UTF-16 with no byte-order mark; save it as UTF-8",
		}
	}
	if utf8.ValidString(text) {
		return text, 0, nil
	}
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	return text, lineAt(text, strings.Index(text, string(utf8.RuneError))), nil
}

// asString converts bytes to a string without copying. The caller must not change bytes afterwards.
func asString(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// JSON decodes the file as JSON. If the file is damaged, ProblemOf can extract the line number from
// the error.
func (f File) JSON(into any) error {
	text, err := f.Text()
	if err != nil {
		return err
	}
	return DecodeJSON(text, into)
}

// DecodeJSON parses text into a value. ProblemOf can extract the line number from its error.
func DecodeJSON(text string, into any) error {
	err := json.Unmarshal([]byte(text), into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return ErrorAt(text, syntax.Offset, "not valid JSON: "+err.Error())
	} else if shape, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return ErrorAt(text, shape.Offset, "has a JSON "+shape.Value+" where another kind of value belongs")
	}
	return err
}

// ErrorAt returns an error about the line of text that contains a byte offset.
func ErrorAt(text string, offset int64, message string) error {
	return &lineError{lineAt(text, int(offset)), message}
}
