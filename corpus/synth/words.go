package synth

import (
	"math"
	"math/rand/v2"
	"strings"
)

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
