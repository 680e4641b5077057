// Package route estimates which entry an agent would pick for a request. It uses only what an agent
// sees, which is names and descriptions.
//
// Entries are ranked by BM25 over word stems and pairs of adjacent stems. Words in a clause such as
// "not for invoices" count against an entry. The package also reads the example requests that
// skills ship, and measures how many are routed correctly.
package route

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Target is an entry that an agent can pick. Serves is the part of its description that says what it
// is for, and Declines is the part that says what it is not for.
type Target struct {
	Path, Kind, Name string
	Serves, Declines string
}

// A Match is an entry that a request could go to.
type Match struct {
	Path  string   `json:"path"`
	Kind  string   `json:"kind"`
	Name  string   `json:"name"`
	Score float64  `json:"score"`
	Words []string `json:"words"` // the request's words that matched, by descending share of Score
	// Against lists the request's words that the description uses only to say what the entry is not
	// for.
	Against []string `json:"against,omitempty"`
}

// Entries are scored by BM25, over word stems and pairs of adjacent stems. saturation and lengthWeight
// are the usual values of its parameters k1 and b. The other weights were chosen on the example
// requests of one public catalog; docs/accuracy.md has the figures.
const (
	saturation, lengthWeight = 1.2, 0.75
	nameWeight               = 3    // the weight of a word in the name, relative to one in the description
	pairWeight               = 0.5  // the weight of a pair of stems, relative to a single stem
	declineWeight            = 0.25 // a term that is only in a "not for" clause scores minus this times its IDF
)

// A term is a word stem, or the stems of two adjacent words. For a single stem, the second element is
// empty.
type term [2]string

type posting struct {
	target int
	weight float64 // negative if the description says the entry is not for this term
}

// A Router ranks entries by how well their names and descriptions match a request. It is safe for
// concurrent use.
type Router struct {
	targets  []Target
	postings map[term][]posting
}

// New returns a Router for targets, with the BM25 weight of each term computed in advance.
func New(targets []Target) *Router {
	counts, lengths := make([]map[term]float64, len(targets)), make([]float64, len(targets))
	parallel.For(len(targets), func(i int) { counts[i], lengths[i] = countTerms(targets[i]) })
	holders, mean := map[term]float64{}, 0.0
	for i := range targets {
		mean += lengths[i] / float64(len(targets))
		for t, count := range counts[i] {
			if count > 0 {
				holders[t]++
			}
		}
	}
	r := &Router{targets: targets, postings: map[term][]posting{}}
	for i := range targets {
		for t, count := range counts[i] {
			weight := math.Log(1 + (float64(len(targets))-holders[t]+0.5)/(holders[t]+0.5))
			if t[1] != "" {
				weight *= pairWeight
			}
			if count < 0 {
				weight *= -declineWeight
			} else {
				weight *= count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*lengths[i]/mean))
			}
			r.postings[t] = append(r.postings[t], posting{i, weight})
		}
	}
	return r
}

// countTerms returns how often each term occurs in target. An occurrence in the name counts
// nameWeight times, and a term that occurs only in a "not for" clause gets -1. length is the
// document length for BM25: the number of terms in target.Serves, plus 1.
func countTerms(target Target) (counts map[term]float64, length float64) {
	counts = map[term]float64{}
	for _, u := range usesIn(target.Name) {
		counts[u.term] += nameWeight
	}
	for _, u := range usesIn(target.Serves) {
		counts[u.term]++
		length++
	}
	for _, u := range usesIn(target.Declines) {
		counts[u.term] = cmp.Or(counts[u.term], -1)
	}
	return counts, length + 1
}

// A use is one occurrence of a term in a text. word is the word before stemming, and is empty if the
// term is a pair of stems.
type use struct {
	term term
	word string
}

// usesIn returns the terms of text: its word stems, and pairs of adjacent stems. A stop word such as
// "my" is not a term by itself, but forms a pair with the next word, since descriptions quote what
// users say ("my invoices"). Words that most descriptions have, such as "skill", are kept, because
// BM25 gives common words little weight anyway.
func usesIn(text string) (uses []use) {
	last, lastStop := "", ""
	for _, word := range prose.Words(text) {
		if utf8.RuneCountInString(word) == 1 || english.IsStopWord(word) {
			lastStop = word
			continue
		}
		stem := prose.Stem(word)
		uses = append(uses, use{term{stem}, word})
		for _, before := range []string{last, lastStop} {
			if before != "" {
				uses = append(uses, use{term: term{before, stem}})
			}
		}
		last, lastStop = stem, ""
	}
	return uses
}

// Route returns the entries that match request, best first. top limits their number, and 0 means no
// limit. isClose is true if the two best scores are too close to tell which an agent would pick.
func (r *Router) Route(request string, top int) (matches []Match, isClose bool) {
	uses, scores := lists.UniqueBy(usesIn(request), func(u use) term { return u.term }), make([]float64, len(r.targets))
	for _, u := range uses {
		for _, p := range r.postings[u.term] {
			scores[p.target] += p.weight
		}
	}
	drawn := lists.Where(len(scores), func(i int) bool { return scores[i] > 0 })
	slices.SortStableFunc(drawn, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	best, _ := lists.First(drawn, top)
	matches = []Match{}
	for _, i := range best {
		match := Match{Path: r.targets[i].Path, Kind: r.targets[i].Kind, Name: r.targets[i].Name, Score: finding.Round(scores[i])}
		match.Words, match.Against = r.wordsFor(i, uses)
		matches = append(matches, match)
	}
	return matches, len(drawn) > 1 && scores[drawn[1]] >= closeShare*scores[drawn[0]]
}

func (r *Router) wordsFor(target int, uses []use) (words, against []string) {
	weights := map[string]float64{}
	for _, u := range uses {
		postings := r.postings[u.term]
		at, isHeld := slices.BinarySearchFunc(postings, target, func(p posting, target int) int { return p.target - target })
		switch {
		case !isHeld || u.word == "":
		case postings[at].weight < 0:
			against = append(against, u.word)
		default:
			words = append(words, u.word)
			weights[u.word] = postings[at].weight
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	return words, against
}

// closeShare is the threshold for a close call. If the second-best score is at least this fraction of
// the best, the best match is more often wrong than right. docs/accuracy.md has the counts.
const closeShare = 0.8

// Seen returns the part of description that an agent sees, if the agent truncates descriptions to the
// number of characters given by cut. If cut is 0, it returns the whole description.
func Seen(description string, cut int) string {
	if cut == 0 || len(description) <= cut {
		return description
	}
	return fmt.Sprintf("%.*s", cut, description)
}

// declining matches a clause that says what an entry is not for, such as "Do not use for invoices".
// The match runs to the end of the sentence or bracket.
var declining = regexp.MustCompile(`(?is)\b(?:(?:do|does|should|must) ?n[o'’]t(?: be)? (?:use|trigger|invoke|activate|load|apply|cover|handle)|` +
	`never (?:use|trigger|invoke)|not (?:intended |meant |used )?for|not when|skip (?:when|if|for)|out of scope|exclud(?:es|ing)\b)` +
	`(?:[^.!?()]|[.!?]\S|\([^()]*\))*`)

var decliningWords = []string{"not", "n't", "n’t", "never", "skip", "scope", "exclud"}

// Clauses splits a description into the part that says what the entry is for, and the clauses that
// say what it is not for.
func Clauses(description string) (serves, declines string) {
	lower := strings.ToLower(description)
	if !slices.ContainsFunc(decliningWords, func(word string) bool { return strings.Contains(lower, word) }) {
		return description, "" // The pattern is slow, and most descriptions decline nothing.
	}
	serves = declining.ReplaceAllStringFunc(description, func(clause string) string {
		declines += clause + " "
		return " "
	})
	return serves, declines
}

var closers = map[rune]string{'"': `"`, '“': "”", '「': "」", '\'': "'’", '‘': "'’"}

// quotationsIn returns the quoted phrases in text. A single quote counts only at the edge of a
// word, so that apostrophes are ignored.
func quotationsIn(text string) (quotations []string) {
	closer, start, before := "", 0, ' '
	for at, r := range text {
		switch end := at + utf8.RuneLen(r); {
		case r < utf8.RuneSelf && r != '"' && r != '\'':
		case closer == "" && (!strings.Contains(closers[r], "'") || !unicode.IsLetter(before) && !unicode.IsDigit(before)):
			closer, start = closers[r], end
		case strings.ContainsRune(closer, r):
			if next, _ := utf8.DecodeRuneInString(text[end:]); !strings.Contains(closer, "'") || !unicode.IsLetter(next) {
				closer, quotations = "", append(quotations, text[start:at])
			}
		}
		before = r
	}
	return quotations
}

// These are the bounds on the length of a trigger phrase. A longer quotation is a whole example
// request, which two descriptions share only if one was copied from the other.
const leastTriggerWords, mostTriggerWords = 2, 12

// Triggers returns the phrases that a description quotes, in lower case and without punctuation.
func Triggers(description string) (phrases []string) {
	for _, quoted := range quotationsIn(description) {
		words := prose.Words(quoted)
		// A quotation without spaces, such as the name pg-backup, is not a phrase. Non-ASCII text is
		// exempt, because languages such as Chinese are written without spaces.
		isOneWord := len(strings.Fields(quoted)) == 1 && len(quoted) == len([]rune(quoted))
		if !isOneWord && len(words) >= leastTriggerWords && len(words) <= mostTriggerWords {
			phrases = append(phrases, prose.Spell(words))
		}
	}
	return phrases
}
