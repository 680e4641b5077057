package yamlmap

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var scalar = regexp.MustCompile(`^[^\s,}]*`)

var lineEnd = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)

// linesOf splits source after each line ending that the YAML parser recognises. The text after the
// last one is returned too, even if it is empty.
func linesOf(source string) (lines []string) {
	start := 0
	for _, end := range lineEnd.FindAllStringIndex(source, -1) {
		lines, start = append(lines, source[start:end[1]]), end[1]
	}
	return append(lines, source[start:])
}

// set returns source with a top-level key set to a plain value. It edits the text, because
// re-encoding the YAML would move comments and blank lines.
func set(source string, root *yaml.Node, key, value string) string {
	lines, setting, newline := linesOf(source), strings.TrimSpace(key+": "+value), "\n"
	if strings.Contains(source, "\r\n") {
		newline = "\r\n"
	}
	splice := func(node *yaml.Node, edit func(from string) string) string {
		if node.Line > len(lines) {
			return source
		}
		line := []rune(lines[node.Line-1])
		lines[node.Line-1] = string(line[:node.Column-1]) + edit(string(line[node.Column-1:]))
		return strings.Join(lines, "")
	}
	switch {
	case root != nil && ValueOf(root, key) != nil:
		return splice(ValueOf(root, key), func(from string) string { return scalar.ReplaceAllLiteralString(from, value) })
	case root != nil && root.Style == yaml.FlowStyle:
		return splice(root, func(from string) string { return "{" + setting + ", " + from[1:] })
	case root != nil:
		setting = strings.Repeat(" ", root.Column-1) + setting
	}
	end := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "..." })
	if end < 0 {
		end = len(lines)
		if lines[end-1] != "" {
			setting = newline + setting
		}
	}
	return strings.Join(slices.Insert(lines, end, setting+newline), "")
}

// WithValue returns the YAML document data with its top-level key set to value. The key is added if
// it is missing.
func WithValue(data []byte, key, value string) ([]byte, error) {
	root, err := Root(data)
	if err != nil {
		return nil, err
	}
	return []byte(set(string(data), root, key, value)), nil
}

// WithItems edits the top-level list called key. It removes the items for which isDropped is true,
// and inserts added where the first of them was, or else at the end.
//
// Only the lines of those items change, because re-encoding the YAML would rewrap text and move
// comments. A list in flow style, such as [a, b], is first rewritten in block style.
func WithItems(data []byte, key string, added []*yaml.Node, isDropped func(*yaml.Node) bool) ([]byte, error) {
	source := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if source != "" && !strings.HasSuffix(source, "\n") {
		source += "\n"
	}
	source, root, err := withBlockList(source, key)
	if err != nil {
		return nil, err
	}
	lines := linesOf(source)
	starts, indent := itemLines(lines, root, key)
	var edited []string
	done := 0
	put := func(comments []string, replaced string) error {
		if len(added) == 0 {
			return nil
		}
		added[0].HeadComment = strings.Join(append(comments, commentsLost(replaced, strings.Join(comments, "\n"))...), "\n")
		text, err := encode(&yaml.Node{Kind: yaml.SequenceNode, Content: added})
		for line := range strings.Lines(text) {
			edited = append(edited, indent+line)
		}
		added = nil
		return err
	}
	for i, old := range items(ValueOf(root, key)) {
		if isDropped(resolved(old)) {
			edited = append(edited, lines[done:starts[i]]...)
			done = endOfText(lines, starts[i+1], len(indent))
			err = cmp.Or(err, put(commentsIn(old, lines[starts[i]:done]), strings.Join(lines[starts[i]:done], "")))
		}
	}
	end := max(done, endOfText(lines, starts[len(starts)-1], len(indent)))
	edited = append(edited, lines[done:end]...)
	err = cmp.Or(err, put(nil, ""))
	result := strings.Join(append(edited, lines[end:]...), "")
	if bytes.Contains(data, []byte("\r\n")) {
		result = strings.ReplaceAll(result, "\n", "\r\n")
	}
	return []byte(result), err
}

// withBlockList rewrites source, if necessary, so that key exists and is either empty or a list in
// block style.
func withBlockList(source, key string) (string, *yaml.Node, error) {
	root, err := Root([]byte(source))
	switch {
	case err != nil:
		return "", nil, err
	case root == nil || root.Style != yaml.FlowStyle && ValueOf(root, key) == nil:
		source = set(source, root, key, "")
	case !isBlockList(ValueOf(root, key)) || root.Style == yaml.FlowStyle:
		var document yaml.Node
		_ = yaml.Unmarshal([]byte(source), &document) // Root has already parsed source without an error.
		unfold(document.Content[0], key)
		unfolded, err := encode(&document)
		if err != nil {
			return "", nil, err
		}
		source = strings.Join(append(commentsLost(source, unfolded), unfolded), "\n")
	}
	root, err = Root([]byte(source))
	if err == nil && (root == nil || ValueOf(root, key) == nil) {
		err = fmt.Errorf("cannot add %s to it", key)
	}
	return source, root, err
}

func isBlockList(node *yaml.Node) bool {
	return node != nil && (node.Kind == yaml.SequenceNode && node.Style == 0 || isEmpty(node) && node.Value == "")
}

func unfold(root *yaml.Node, key string) {
	root.Style = 0
	if ValueOf(root, key) == nil {
		root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{Tag: "!!null"})
	}
	old := ValueOf(root, key)
	at, list := slices.Index(root.Content, old), &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	if len(items(old)) > 0 {
		list = &yaml.Node{Kind: yaml.SequenceNode, Content: items(old)}
	}
	// In block style the list starts on the line below its key, so move a trailing comment, as in
	// "key: [a, b] # comment", to the key.
	root.Content[at-1].LineComment = cmp.Or(root.Content[at-1].LineComment, old.LineComment)
	root.Content[at] = list
}

// itemLines locates the items of the top-level list called key. starts has the index in lines of each
// item's "-", followed by the index of the first line after the list. indent is the white space
// before each "-".
func itemLines(lines []string, root *yaml.Node, key string) (starts []int, indent string) {
	list := ValueOf(root, key)
	at := slices.Index(root.Content, list)
	indent = strings.Repeat(" ", root.Column+1)
	for _, item := range list.Content {
		line := item.Line - 1
		for line > 0 && !strings.HasPrefix(strings.TrimLeft(lines[line], " "), "-") {
			line--
		}
		starts = append(starts, line)
		indent, _, _ = strings.Cut(lines[line], "-")
	}
	if at+1 < len(root.Content) {
		return append(starts, root.Content[at+1].Line-1), indent
	}
	if end := slices.Index(lines, "...\n"); end >= 0 {
		return append(starts, end), indent
	}
	return append(starts, len(lines)), indent
}

// endOfText returns the index of the line after a list item's last line. end is the index at which
// the next item starts, and indent is the column of the dashes. It skips back from end over blank
// lines, and over comments indented no deeper than the dashes, which belong to the next item.
func endOfText(lines []string, end, indent int) int {
	for ; end > 0; end-- {
		line := lines[end-1]
		if text := strings.TrimSpace(line); text != "" && (text[0] != '#' || strings.IndexByte(line, '#') > indent) {
			break
		}
	}
	return end
}

// commentsIn returns the comments of node and its children that occur in lines.
func commentsIn(node *yaml.Node, lines []string) []string {
	comments := []string{node.HeadComment}
	for _, inner := range node.Content {
		comments = append(comments, commentsIn(inner, lines)...)
	}
	return slices.DeleteFunc(append(comments, node.LineComment, node.FootComment), func(comment string) bool {
		first, _, _ := strings.Cut(comment, "\n")
		return comment == "" || !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, first) })
	})
}

// looseComment matches a comment on its own line or after an opening bracket. The parser may not
// attach such a comment to any node.
var looseComment = regexp.MustCompile(`(?m)(?:^|\[)[ \t]*(#.*)`)

// commentsLost returns the comments that are in the YAML text before but missing from the text after.
// It considers only comments that stand on their own line or follow a "[".
func commentsLost(before, after string) (lost []string) {
	for _, match := range looseComment.FindAllStringSubmatch(before, -1) {
		if !strings.Contains(after, match[1]) {
			lost = append(lost, match[1])
		}
	}
	return lost
}

func encode(node *yaml.Node) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(node), encoder.Close())
	return out.String(), err
}
