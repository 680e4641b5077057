package corpus

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// frontMatter is what the top of a SKILL.md says. The name is not kept: a
// skill is named by its folder.
type frontMatter struct {
	description string
	end         int        // where the body starts
	doubt       *lineError // why it deserves a warning
}

func (frontMatter) wants(key string) bool { return key == "description" }

func (f *frontMatter) set(key, value string) {
	if key == "description" {
		f.description = strings.TrimSpace(value)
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
		front, isFlat := readFlat(text[start:end])
		if !isFlat {
			front = parseFrontMatter(text[start:end], lineAt(text, start))
		}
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
		return frontMatter{description: recoverDescription(source), doubt: &lineError{firstLine + max(line, 1) - 1, message}}
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return frontMatter{doubt: &lineError{firstLine, "front matter has no keys, so no description"}}
	}
	fields := document.Content[0].Content
	for i := 0; i < len(fields); i += 2 {
		if fields[i].Value != "description" {
			continue
		}
		value := fields[i+1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		if value.Kind == yaml.ScalarNode {
			return frontMatter{description: strings.TrimSpace(value.Value)}
		}
		// "description: [TODO] ..." and its like parse, but as a list or a map.
		return frontMatter{description: recoverDescription(source)}
	}
	return frontMatter{}
}

var (
	topLevelKey = regexp.MustCompile(`^[A-Za-z_][\w-]*:(\s|$)`)
	blockHeader = regexp.MustCompile(`^[>|][+\-\d]{0,2}(\s|$)`)
)

// recoverDescription reads the description as an agent would: everything from
// its key to the next one.
func recoverDescription(source string) string {
	_, value, found := strings.Cut("\n"+source, "\ndescription:")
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
