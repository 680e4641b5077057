package scenario_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// spelt makes a scenario of each text, with a step for each letter.
func spelt(texts []string) []scenario.Fingerprint {
	scenarios := make([]corpus.Scenario, len(texts))
	for i, text := range texts {
		for _, letter := range text {
			scenarios[i].Steps = append(scenarios[i].Steps, corpus.Step{Text: string(letter), Type: corpus.Given})
		}
	}
	return scenario.Fingerprints(scenarios)
}

// repeatsByTrial tries every part of every text against every other.
func repeatsByTrial(texts []string) (repeats []string) {
	holders := map[string][]int{}
	for i, text := range texts {
		for start := range len(text) {
			for end := start + 3; end <= len(text); end++ {
				holders[text[start:end]] = slices.Compact(append(holders[text[start:end]], i))
			}
		}
	}
	for run, own := range holders {
		isLongest := len(own) >= 3
		for other, theirs := range holders {
			isLongest = isLongest && (other == run || !strings.Contains(other, run) || !slices.Equal(own, theirs))
		}
		if isLongest {
			repeats = append(repeats, fmt.Sprint(run, own))
		}
	}
	return slices.Sorted(slices.Values(repeats))
}

func TestRepeatsAgreeWithTryingEveryRun(t *testing.T) {
	found := 0
	for seed := range uint64(300) {
		random, texts := rand.New(rand.NewPCG(seed, 7)), make([]string, 7)
		for i := range texts {
			for range random.IntN(12) {
				texts[i] += string("aabbc"[random.IntN(5)])
			}
		}
		var got []string
		for _, repeat := range scenario.Repeats(spelt(texts), nil) {
			var holders []int
			for _, location := range repeat.Occurrences {
				holders = append(holders, location.Fingerprint)
			}
			got = append(got, fmt.Sprint(texts[holders[0]][repeat.Occurrences[0].Step:][:repeat.Length], holders))
		}
		slices.Sort(got)
		if diff := cmp.Diff(repeatsByTrial(texts), got); diff != "" {
			t.Fatalf("seed %d, %q: %s", seed, texts, diff)
		}
		found += len(got)
	}
	if found < 300 {
		t.Errorf("only %d repeats were compared", found)
	}
}

// BenchmarkRepeats has scenarios of eight steps. Each holds one of many shared runs, and every tenth a run that they all share.
func BenchmarkRepeats(b *testing.B) {
	for _, size := range []int{5_000, 50_000} {
		random, texts := rand.New(rand.NewPCG(1, 7)), make([]string, size)
		step := func(n int) string { return string(rune(0x10000 + n)) }
		for i := range texts {
			run := 4 * random.IntN(size/10) * min(1, i%10)
			texts[i] = step(random.IntN(size)) + step(random.IntN(50)) + step(run) + step(run+1) + step(run+2) + step(run+3) + step(random.IntN(50)) + step(random.IntN(size))
		}
		fingerprints := spelt(texts)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				scenario.Repeats(fingerprints, scenario.UsualTypes(fingerprints))
			}
		})
	}
}
