package corpus

import (
	"strings"
	"unicode"
)

// readFlat reads front matter that is only one-line values, at the top or one
// level down. Most is, and starting the YAML parser for it took 6% of a run.
// It declines whatever it is not sure of.
func readFlat(source string) (front frontMatter, isFlat bool) {
	seen, childPrefix, takesChildren := map[string]bool{}, "", false
	for line := range strings.Lines(source) {
		line = strings.TrimSuffix(line, "\n")
		text := strings.TrimLeft(line, " ")
		item, isItem := strings.CutPrefix(text, "- ")
		key, value, _ := strings.Cut(text, ": ")
		prefix := line[:len(line)-len(item)]
		if isItem {
			key, value = "item", item
		}
		switch parent, isParent := strings.CutSuffix(line, ":"); {
		case isParent && isFlatKey(parent) && !front.wants(parent):
			childPrefix, takesChildren, seen[parent] = "", true, true
		case !isFlatKey(key) || !isFlatValue(value):
			return frontMatter{}, false
		case prefix == "" && !seen[key] && (value[0] != '[' || !front.wants(key)):
			takesChildren, seen[key] = false, true
			front.set(key, unquoted(value))
		case prefix != "" && takesChildren && (childPrefix == "" || childPrefix == prefix):
			childPrefix = prefix
		default:
			return frontMatter{}, false
		}
	}
	return front, len(seen) > 0
}

func isFlatKey(key string) bool {
	return key != "" && len(key) < 100 && key[0] != '-' && !strings.ContainsFunc(key, func(r rune) bool { return r != '-' && r != '_' && !isAlphanumeric(r) })
}

func isAlphanumeric(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' }

func isFlatValue(value string) bool {
	if value == "" || value[len(value)-1] == ' ' || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' && !unicode.IsPrint(r) }) {
		return false
	}
	switch inside := value[1:max(1, len(value)-1)]; value[0] {
	case '"', '\'':
		return len(value) > 1 && value[len(value)-1] == value[0] && !strings.Contains(inside, value[:1]) && !strings.Contains(inside, `\`)
	case '[':
		for item := range strings.SplitSeq(inside, ", ") {
			if !isFlatKey(strings.ReplaceAll(unquoted(item), " ", "_")) || item[0] == ' ' {
				return false
			}
		}
		return strings.HasSuffix(value, "]")
	default:
		return isAlphanumeric(rune(value[0])) && !strings.Contains(value, ": ") && !strings.Contains(value, " #") && !strings.HasSuffix(value, ":")
	}
}
