// Package toon converts JSON to TOON (Token-Oriented Object Notation), which holds the same data but
// takes a language model fewer tokens to read.
package toon

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// A value is a parsed JSON value. Unlike a Go map, it keeps an object's keys in their original order.
type value struct {
	delimiter byte   // '{', '[', or 0 for a primitive
	text      string // the TOON encoding, if the value is a primitive
	keys      []string
	items     []value
}

// FromJSON returns the TOON encoding of data, which must be a valid JSON object.
func FromJSON(data []byte) []byte {
	var w writer
	w.fields(valueOf(gjson.ParseBytes(data)), "", "")
	return w.Bytes()
}

func valueOf(parsed gjson.Result) value {
	if parsed.Type == gjson.String {
		return value{text: quote(parsed.Str)}
	} else if parsed.Type != gjson.JSON {
		return value{text: parsed.Raw}
	}
	v := value{delimiter: parsed.Raw[0]}
	for key, item := range parsed.ForEach {
		v.items = append(v.items, valueOf(item))
		if parsed.IsObject() {
			v.keys = append(v.keys, quote(key.Str))
		}
	}
	return v
}

var needsQuotes = regexp.MustCompile(`^$|^(true|false|null)$|^[-+#.\d\s\p{Z}\x{feff}]|[\s\p{Z}\x{feff}]$|[:,"\\\[\]{}\p{Cc}\x{61c}\x{200e}\x{200f}\x{2028}-\x{202e}\x{2066}-\x{2069}]`)

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func quote(s string) string {
	if !needsQuotes.MatchString(s) {
		return s
	}
	var quoted strings.Builder
	for _, r := range s {
		switch {
		case escapes[r] != "":
			quoted.WriteString(escapes[r])
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

type writer struct{ bytes.Buffer }

// fields writes the fields of an object, one to a line. The first line starts with lead, which has a
// dash if the object is an item of a list. The other lines start with indent.
func (w *writer) fields(object value, lead, indent string) {
	for i, item := range object.items {
		w.WriteString(lead + object.keys[i])
		lead = indent
		switch item.delimiter {
		case '{':
			w.WriteString(":\n")
			w.fields(item, indent+"  ", indent+"  ")
		case '[':
			w.array(item.items, indent+"  ")
		default:
			w.WriteString(": " + item.text + "\n")
		}
	}
}

func (w *writer) array(items []value, indent string) {
	fmt.Fprintf(w, "[%d]", len(items))
	isRow := func(v value) bool {
		return len(v.keys) > 0 && arePrimitive(v.items) && slices.Equal(v.keys, items[0].keys)
	}
	switch {
	case arePrimitive(items):
		w.WriteString(strings.TrimSpace(": "+row(items)) + "\n")
	case lists.All(items, isRow):
		w.WriteString("{" + strings.Join(items[0].keys, ",") + "}:\n")
		for _, item := range items {
			w.WriteString(indent + row(item.items) + "\n")
		}
	default:
		w.WriteString(":\n")
		for _, item := range items {
			w.listItem(item, indent)
		}
	}
}

func (w *writer) listItem(item value, indent string) {
	switch {
	case len(item.keys) > 0:
		w.fields(item, indent+"- ", indent+"  ")
	case item.delimiter == '[':
		w.WriteString(indent + "- ")
		w.array(item.items, indent+"  ")
	default:
		w.WriteString(strings.TrimRight(indent+"- "+item.text, " ") + "\n")
	}
}

func arePrimitive(items []value) bool {
	return lists.All(items, func(v value) bool { return v.delimiter == 0 })
}

func row(items []value) string {
	return strings.Join(lists.Map(items, func(v value) string { return v.text }), ",")
}
