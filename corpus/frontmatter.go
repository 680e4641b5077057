package corpus

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// frontMatter is what the top of a SKILL.md says.
type frontMatter struct {
	name, description, whenToUse string
	handOffs                     string // the values of the keys that say where other requests belong
	disableModelInvocation       string
	paths                        []string
	// repository and repositoryPath are where gh skill install took the skill from.
	repository, repositoryPath string
	end                        int        // where the body starts
	doubt                      *lineError // why it deserves a warning
}

// field returns where a key's value is kept, or nil.
func (f *frontMatter) field(key string) *string {
	switch key {
	case "name":
		return &f.name
	case "description":
		return &f.description
	case "when_to_use":
		return &f.whenToUse
	default:
		return nil
	}
}

func (f *frontMatter) wants(key string) bool { return f.field(key) != nil }

// set keeps a key's first value.
func (f *frontMatter) set(key, value string) {
	if field := f.field(key); field != nil && *field == "" {
		*field = strings.TrimSpace(value)
	}
}

var handOffWords = strings.Fields("notfor nottouse notuse whennot related seealso instead alternative handoff delegat")

// isHandOffKey knows not_for, related-skills, seeAlso and their like.
func isHandOffKey(key string) bool {
	letters := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
	return slices.ContainsFunc(handOffWords, func(word string) bool { return strings.Contains(letters, word) })
}

// note takes in a key that is neither the name nor the description.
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
	case f.wants(key):
	case isHandOffKey(key):
		f.addHandOffs(value)
	case value.Kind == yaml.MappingNode && (isInMetadata || key == "metadata"):
		for pair := range slices.Chunk(value.Content, 2) {
			f.note(pair[0].Value, pair[1], true)
		}
	}
}

// addHandOffs writes a value that stands alone as a code span, since it can only be a name.
func (f *frontMatter) addHandOffs(value *yaml.Node) {
	for item := range strings.SplitSeq(value.Value, ",") {
		if item = strings.Trim(item, " []\n"); strings.Contains(item, " ") {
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
	// A Node, because decoding to a map expands aliases and trips on repeated keys.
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
		front := frontMatter{doubt: &lineError{firstLine + faultyLine(source, cause, line) - 1, message}}
		for _, key := range []string{"name", "description", "when_to_use"} {
			front.set(key, recoverValue(source, key))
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
	var front frontMatter
	fields := document.Content[0].Content
	for i := 0; i < len(fields); i += 2 {
		key, value := fields[i].Value, fields[i+1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		front.note(key, value, false)
		if value.Kind == yaml.ScalarNode {
			front.set(key, value.Value)
		} else if front.wants(key) {
			front.set(key, recoverValue(source, key)) // "description: [TODO] ..." and its like parse, but as a list or a map.
		}
	}
	return front
}

// faultyLine finds the first line with which the source has its fault. The parser
// names the line where the construct around the fault began, or none, and counts some from 0.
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

// recoverValue reads a value as an agent would: everything from
// its key to the next one.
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

// IsTrue reports whether a value of front matter is one of the ways in which YAML has spelt true.
func IsTrue(value string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
}
