package synth

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/overlap-lint/overlap/corpus/plant"
)

// These values make a generated catalog resemble public ones.
const (
	medianBody     = 3400 // bytes
	bodySpread     = 0.85 // the sigma of the log-normal distribution of body sizes
	largestBody    = 200_000
	noCodeShare    = 0.4
	handOffShare   = 0.3
	bundleShare    = 0.2
	passageShare   = 0.1
	skillsPerTopic = 6
)

// In every hundred (plantPeriod) generated skills, the three at the positions in plantedAt
// duplicate the skill before them. The last eight, from position familyFrom on, are generated from
// one shared template.
const (
	plantPeriod = 100
	familyFrom  = 92
)

var plantedAt = map[int]string{5: "copy", 15: "subsumed", 25: "undeclared"}

func skillName(i int) string {
	return fmt.Sprintf("%s-%s-%d", word(100+i*7%997), word(1100+i*13%4999), i)
}

func skillFolder(i int) string { return fmt.Sprintf("skills/%03d/%s", i/1000, skillName(i)) }

func (c Catalog) skill(i int) plant.Files {
	folder := skillFolder(i)
	if c.Shape == Ordinary && plantedAt[i%plantPeriod] == "copy" {
		i--
	}
	w := &writer{random: c.random(skillStream, i)}
	w.topic = w.random.IntN(c.Size/skillsPerTopic + 1)
	description := w.words(12 + w.random.IntN(25))
	files := plant.Files{}
	switch place, tool := i%plantPeriod, fmt.Sprint("planted", i/10, "n"); {
	case c.Shape == Template:
		c.templated(w, 0)
	case place >= familyFrom:
		c.templated(w, i/plantPeriod)
	case plantedAt[place+1] != "":
		w.prose(medianBody)
		w.WriteString(plant.Shell(tool, 12))
	case plantedAt[place] == "subsumed":
		// This duplicate and the "undeclared" one below get short bodies. If two long texts share
		// only a few commands and flags, overlap reports a note instead of an error.
		w.prose(medianBody / 4)
		w.WriteString(plant.Shell(tool, 6))
	case plantedAt[place] == "undeclared":
		w.prose(medianBody / 2)
		w.WriteString(plant.Shell(tool, 10) + plant.Shell(tool+"x", 2))
	default:
		c.ordinary(w)
		if w.random.Float64() < bundleShare {
			reference := &writer{random: w.random, topic: w.topic}
			c.ordinary(reference)
			files[folder+"/references/details.md"] = reference.String()
		}
	}
	files[folder+"/SKILL.md"] = fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n\n%s", skillName(i), description, w.String())
	return files
}

// templated writes to w a skill body in which two thirds of the text comes from a template. Skills
// with the same family number share that template.
func (c Catalog) templated(w *writer, family int) {
	for section := range 4 {
		template := &writer{random: c.random(templateStream, 4*family+section), topic: family}
		template.prose(medianBody / 6)
		w.WriteString(template.String() + w.words(42) + ".\n\n")
	}
	w.WriteString(plant.Shell(fmt.Sprint("house", family, "n"), 10))
}

func (c Catalog) ordinary(w *writer) {
	size := min(largestBody, int(medianBody*math.Exp(bodySpread*w.random.NormFloat64())))
	hasCode := w.random.Float64() >= noCodeShare
	for w.Len() < size {
		w.prose(min(size, w.Len()+700))
		if hasCode {
			c.code(w)
		}
	}
	if w.random.Float64() < passageShare {
		passage := &writer{random: c.random(passageStream, zipf(w.random, c.Size/20+1, 3))}
		passage.prose(450)
		w.WriteString(passage.String())
	}
	for w.random.Float64() < handOffShare {
		fmt.Fprintf(w, "For %s, see %s.\n", w.words(2), skillName(w.random.IntN(c.Size)))
	}
}

// code writes a shell or Python code block that uses an invented tool. Half the time the tool is
// specific to the writer's topic, and otherwise it is shared across topics. Some of each tool's
// options are more frequent than others.
func (c Catalog) code(w *writer) {
	tool := zipf(w.random, c.Size/4+8, 2)
	if w.random.IntN(2) == 0 {
		tool = c.Size + w.topic
	}
	name := word(100 + tool)
	option := func() string { return word(100 + (tool*31+zipf(w.random, 60, 3))%(vocabulary/4)) }
	if tool%2 == 0 {
		fmt.Fprintf(w, "```bash\n# %s\ncd \"$HOME\" && %s run <%s> --%s %d \\\n  --%s --%s | grep -v '^#'\n```\n\n",
			w.words(5), name, w.word(), option(), w.random.IntN(99), option(), option())
	} else {
		fmt.Fprintf(w, "```python\nimport os\nimport %s\n\n# %s\nvalue = %[1]s.%[3]s(\"%s\")\nprint(%[1]s.%[5]s(value), os.getcwd())\n```\n\n",
			name, w.words(5), option(), w.words(3), option())
	}
}

var (
	commonest = strings.Fields("the to and a of for in is with use it on or that if not this when as be")
	endings   = strings.Fields("n r ng nt l st ck")
)

// word returns the word with the given frequency rank. As in a real language, frequent words are
// short.
func word(rank int) string {
	if rank < len(commonest) {
		return commonest[rank]
	}
	const consonants, vowels = "bcdfghklmnprstvz", "aeiou"
	spelling := make([]byte, 0, 12)
	for n := rank; n > 0; n /= 80 {
		spelling = append(spelling, consonants[n%16], vowels[n%80/16])
	}
	return string(append(spelling, endings[rank%len(endings)]...))
}

// zipf returns a rank below n; rank r comes up in proportion to 1/(r+offset).
func zipf(random *rand.Rand, n int, offset float64) int {
	return int(offset*math.Pow(1+float64(n)/offset, random.Float64()) - offset)
}

const (
	vocabulary = 60_000
	topicWords = 40
)

// A writer generates text about one topic. A fifth of its words are specific to that topic.
type writer struct {
	strings.Builder
	random *rand.Rand
	topic  int
}

func (w *writer) word() string {
	if w.random.IntN(5) == 0 {
		return word(vocabulary + w.topic*topicWords/4 + zipf(w.random, topicWords, 2))
	}
	return word(zipf(w.random, vocabulary, 5))
}

func (w *writer) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = w.word()
	}
	return strings.Join(words, " ")
}

// prose writes headings, lists and paragraphs until the text is at least until bytes long.
func (w *writer) prose(until int) {
	for w.Len() < until {
		switch w.random.IntN(5) {
		case 0:
			w.WriteString("## " + w.words(3) + "\n")
		case 1, 2:
			for range 2 + w.random.IntN(4) {
				w.WriteString("- " + w.words(3+w.random.IntN(9)) + "\n")
			}
		default:
			w.WriteString(w.words(8+w.random.IntN(12)) + " `" + w.word() + "`. " + w.words(6+w.random.IntN(14)) + ".\n")
		}
		w.WriteByte('\n')
	}
}
