package corpus

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// frontMatter holds the fields of a SKILL.md's YAML header that the detectors use.
type frontMatter struct {
	texts                  map[string]string // the value of each of textKeys
	handOffs               string            // the values of keys such as "see_also", which point to other skills
	disableModelInvocation string
	paths                  []string
	// repository and repositoryPath say where the skill came from. The command "gh skill install"
	// writes them into the front matter.
	repository, repositoryPath string
	end                        int        // the byte offset at which the body starts
	doubt                      *lineError // what is wrong with the front matter, or nil
}

// textKeys are the keys that name and describe an entry.
var textKeys = []string{"name", "description", "when_to_use"}

var handOffWords = strings.Fields("notfor nottouse notuse whennot related seealso instead alternative handoff delegat")

// isHandOffKey reports whether a front-matter key points to other skills, as not_for,
// related-skills and seeAlso do.
func isHandOffKey(key string) bool {
	letters := strings.Join(strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return !unicode.IsLetter(r) }), "")
	return slices.ContainsFunc(handOffWords, func(word string) bool { return strings.Contains(letters, word) })
}

// note stores the value of a front-matter key in the matching field of f, if there is one. It
// ignores textKeys (the name and description), which the caller handles. isInMetadata is true for a
// key nested under "metadata".
func (f *frontMatter) note(key string, value *yaml.Node, isInMetadata bool) {
	switch {
	case key == "disable-model-invocation" && !isInMetadata:
		f.disableModelInvocation = value.Value
	case key == "paths" && !isInMetadata:
		for _, item := range append([]*yaml.Node{value}, value.Content...) {
			if item.Value != "" && item.Tag != "!!null" {
				f.paths = append(f.paths, item.Value)
			}
		}
	case key == "github-repo" && isInMetadata:
		f.repository = value.Value
	case key == "github-path" && isInMetadata:
		f.repositoryPath = value.Value
	case slices.Contains(textKeys, key):
	case isHandOffKey(key):
		f.addHandOffs(value)
	case value.Kind == yaml.MappingNode && (isInMetadata || key == "metadata"):
		for pair := range slices.Chunk(value.Content, 2) {
			f.note(pair[0].Value, pair[1], true)
		}
	}
}

// addHandOffs appends to f.handOffs the value of a key that refers to other skills, such as
// see_also. A single word there can only be a skill's name, so it is wrapped in backticks, which
// makes the later search for references to skills accept it as one.
func (f *frontMatter) addHandOffs(value *yaml.Node) {
	for item := range strings.SplitSeq(value.Value, ",") {
		item = strings.Trim(item, " []\n")
		if strings.Contains(item, " ") {
			f.handOffs += item + "\n"
		} else if item != "" {
			f.handOffs += "`" + item + "`\n"
		}
	}
	for _, inner := range value.Content {
		f.addHandOffs(inner)
	}
}

func readFrontMatter(text string) (frontMatter, error) {
	rest := strings.TrimLeft(text, " \t\n")
	opening, rest, _ := strings.Cut(rest, "\n")
	if !isDelimiter(opening) {
		return frontMatter{doubt: &lineError{1, "no front matter, so no description"}}, nil
	}
	start := len(text) - len(rest)
	end := start
	for line := range strings.Lines(rest) {
		if !isDelimiter(line) {
			end += len(line)
			continue
		}
		if end-start > frontMatterLimit.size {
			return frontMatter{}, frontMatterLimit.exceededAt(1)
		}
		front := parseFrontMatter(text[start:end], lineAt(text, start))
		front.end = end + len(line)
		return front, nil
	}
	return frontMatter{doubt: &lineError{1, "front matter is never closed by a line that is ---; read as body"}}, nil
}

func isDelimiter(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

var yamlError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func parseFrontMatter(source string, firstLine int) frontMatter {
	// Decode to a Node, because decoding to a map expands aliases and fails on repeated keys.
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		cause, line := err.Error(), 1
		if match := yamlError.FindStringSubmatch(cause); match != nil {
			cause = cause[len(match[0]):]
			line, _ = strconv.Atoi(match[1])
		}
		message := "front matter is not valid YAML (" + cause + "); the description was recovered"
		if strings.Contains(cause, "mapping values") {
			message += `. Quote any value that holds ": "`
		}
		front := frontMatter{texts: map[string]string{}, doubt: &lineError{firstLine + faultyLine(source, cause, line) - 1, message}}
		for _, key := range textKeys {
			front.texts[key] = strings.TrimSpace(recoverValue(source, key))
		}
		for _, match := range anyKey.FindAllStringSubmatch(source, -1) {
			value := &yaml.Node{Kind: yaml.ScalarNode, Value: recoverValue(source, match[1])}
			front.note(match[1], value, false)
		}
		for _, mark := range originMark.FindAllStringSubmatch(recoverValue(source, "metadata"), -1) {
			front.note(mark[1], &yaml.Node{Kind: yaml.ScalarNode, Value: mark[2]}, true)
		}
		return front
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return frontMatter{doubt: &lineError{firstLine, "front matter has no keys, so no description"}}
	}
	front := frontMatter{texts: map[string]string{}}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		key, value := pair[0].Value, pair[1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		front.note(key, value, false)
		switch {
		case !slices.Contains(textKeys, key) || front.texts[key] != "": // If a key is repeated, its first value wins.
		case value.Kind == yaml.ScalarNode:
			front.texts[key] = strings.TrimSpace(value.Value)
		default: // A value such as "[TODO]" is valid YAML, but parses as a list or a map.
			front.texts[key] = strings.TrimSpace(recoverValue(source, key))
		}
	}
	return front
}

// faultyLine returns the line of source that causes the YAML error whose message is cause. The
// argument named is the line that the parser gave, which is unreliable: it may be the start of the
// enclosing construct, zero-based, or missing. So faultyLine parses longer and longer prefixes of
// source until the same error appears.
func faultyLine(source, cause string, named int) int {
	const mostTried = 200
	lines := strings.SplitAfter(source, "\n")
	for n := max(1, named-1); n <= min(len(lines), named+mostTried); n++ {
		if err := yaml.Unmarshal([]byte(strings.Join(lines[:n], "")), new(yaml.Node)); err != nil && strings.HasSuffix(err.Error(), cause) {
			return n
		}
	}
	return max(1, named)
}

var (
	anyKey      = regexp.MustCompile(`(?m)^([A-Za-z_][\w-]*):`)
	topLevelKey = regexp.MustCompile(`^[A-Za-z_][\w-]*:(\s|$)`)
	originMark  = regexp.MustCompile(`(?:^| )(github-repo|github-path): (\S+)`)
	blockHeader = regexp.MustCompile(`^[>|][+\-\d]{0,2}(\s|$)`)
)

// recoverValue extracts a key's value from front matter that is not valid YAML. Like agents do, it
// takes all the text from the key up to the next top-level key.
func recoverValue(source, key string) string {
	_, value, found := strings.Cut("\n"+source, "\n"+key+":")
	if !found {
		return ""
	}
	var words []string
	for i, line := range strings.Split(value, "\n") {
		if i == 0 {
			line = blockHeader.ReplaceAllString(strings.TrimSpace(line), "")
		} else if topLevelKey.MatchString(line) {
			break
		}
		words = append(words, strings.Fields(line)...)
	}
	return unquoted(strings.Join(words, " "))
}

func unquoted(value string) string {
	if n := len(value); n >= 2 && strings.ContainsRune(`"'`, rune(value[0])) && value[n-1] == value[0] {
		return value[1 : n-1]
	}
	return value
}

// IsTrue reports whether a front-matter value means true. It accepts the older YAML spellings, such
// as "yes".
func IsTrue(value string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
}
