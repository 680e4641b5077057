package detector_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// oddNames could be any stretch of text, so they are found in another way than plain ones.
var oddNames = []string{"zed.tool", "Next.JS", "Frob-Run", "数据导出", "über-tool", "v1.2-notes", "plain-one", "проверка", "other_one", "last-one"}

// withOddNames also makes one in four a mirror of the first, if the seed says so.
func withOddNames(models []model, random *rand.Rand) []model {
	renamed := map[string]string{"": ""}
	for i, at := range random.Perm(len(oddNames))[:len(models)] {
		renamed[models[i].name] = oddNames[at]
	}
	for i := range models {
		m := &models[i]
		if m.name = renamed[m.name]; random.IntN(3) == 0 {
			m.names = oddNames[random.IntN(len(oddNames))]
		} else {
			m.names = renamed[m.names]
		}
		if i > 0 && random.IntN(8) == 0 {
			m.name, m.text = fmt.Sprint("tree", i, "/", path.Base(models[0].name)), models[0].text
		}
	}
	return models
}

func rootOf(models ...model) corpus.Root {
	files := plant.Files{}
	for name, text := range catalogOf(models...) {
		if slices.ContainsFunc(models, func(m model) bool { return m.name == name }) {
			name, text = name+"/SKILL.md", plant.Skill("''", text)
		}
		files[name] = text
	}
	return files.Root()
}

// levelOf is that of the most severe finding that says two skills overlap.
func levelOf(findings []detector.Finding, isAbout func(detector.Finding) bool) corpus.Level {
	for _, f := range findings {
		if detector.Define(f.Rule).IsAboutPair && isAbout(f) {
			return f.Level
		}
	}
	return ""
}

func TestTheGateExplainACandidateAndAStoredIndexAgree(t *testing.T) {
	seen := map[corpus.Level]int{}
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 4))
		models, policy := randomModels(random)
		models = withOddNames(models, random)
		if seed%3 == 0 {
			policy.Levels = map[detector.Rule]corpus.Level{detector.Copy: corpus.Note}
		}
		g, file := detector.New(policy), filepath.Join(t.TempDir(), "index")
		newcomer, rest := models[len(models)-1], models[:len(models)-1]
		index := must(g.Open(t.Context(), detector.Input{Roots: []corpus.Root{rootOf(models...)}}))
		input := detector.Input{Roots: []corpus.Root{rootOf(rest...)}}
		must(g.Store(t.Context(), file, input))
		input.Candidates = []corpus.Root{rootOf(newcomer)}
		whole, candidate := index.Report().Findings, must(g.Run(t.Context(), input))
		expect(t, must(json.Marshal(candidate.Findings)), must(json.Marshal(must(g.LookUp(t.Context(), file, input)).Findings)))
		for _, other := range rest {
			hasBoth := func(f detector.Finding) bool {
				return f.Has(newcomer.name+"/SKILL.md") && f.Has(other.name+"/SKILL.md")
			}
			byGate, byCandidate := levelOf(whole, hasBoth), levelOf(candidate.Findings, hasBoth)
			explained := levelOf(must(index.Explain(newcomer.name, other.name)).Findings, func(detector.Finding) bool { return true })
			// One finding stands for all the copies of a pair, so a run may name another of them. Explain knows them all.
			for _, level := range []corpus.Level{byGate, byCandidate} {
				if level != "" && level != explained {
					t.Errorf("%s and %s: gate %q, candidate %q, explain %q", newcomer.name, other.name, byGate, byCandidate, explained)
				}
			}
			hasCopies := slices.ContainsFunc(models, func(m model) bool {
				return m.name != newcomer.name && m.text == newcomer.text || m.name != other.name && m.text == other.text
			})
			if !hasCopies && (byGate != explained || byCandidate != explained) {
				t.Errorf("%s and %s: gate %q, candidate %q, explain %q", newcomer.name, other.name, byGate, byCandidate, explained)
			}
			seen[explained]++
		}
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
	if min(seen[corpus.Error], seen[corpus.Warning], seen[""]) < 10 {
		t.Errorf("too few verdicts of some level: %v", seen)
	}
}

func TestAChangeIsNeverBlockedByAFindingThatItDoesNotTouch(t *testing.T) {
	tipped, blamed := 0, 0
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 5))
		before, policy := randomModels(random)
		after, touched := slices.Clone(before), random.IntN(len(before))
		switch seed % 3 {
		case 0:
			after = slices.Delete(after, touched, touched+1)
		case 1:
			before = slices.Delete(before, touched, touched+1)
		default:
			after[touched].flags, after[touched].names = after[0].flags[:len(after[0].flags)/2], ""
		}
		g := detector.New(policy)
		input := catalogOf(after...).input()
		input.Baselines = []detector.Baseline{must(g.Snapshot(t.Context(), catalogOf(before...).input()))}
		for _, f := range must(g.Run(t.Context(), input)).Findings {
			switch {
			case f.Level == corpus.Error && !f.Has(fmt.Sprint("skill-", touched, "/SKILL.md")):
				t.Fatalf("seed %d: skill-%d is blamed for: %s", seed, touched, f.Message)
			case f.Level == corpus.Error:
				blamed++
			case strings.Contains(f.Message, "touches none"):
				tipped++
			}
		}
	}
	if tipped < 5 || blamed < 5 {
		t.Errorf("only %d pairs were tipped by a third skill, and %d by a member", tipped, blamed)
	}
}

// countingFS counts how often each file is opened.
type countingFS struct {
	fstest.MapFS
	opened *sync.Map
}

func (c countingFS) Open(name string) (fs.File, error) {
	count, _ := c.opened.LoadOrStore(name, new(atomic.Int32))
	count.(*atomic.Int32).Add(1)
	return c.MapFS.Open(name)
}

func TestACandidateHasTheCatalogReadOnce(t *testing.T) {
	for _, size := range []int{10, 2100} {
		c := catalog{"original": words("x", 60)}
		for i := range size {
			c[fmt.Sprint(i%40, "/filler", i)] = ""
		}
		files := countingFS{c.root().FS.(fstest.MapFS), &sync.Map{}}
		input := detector.Input{Roots: []corpus.Root{{FS: files}}, Candidates: []corpus.Root{catalog{"copy": words("x", 60)}.root()}}
		expect(t, detector.Blocked, must(gate.Run(t.Context(), input)).Outcome)
		for name, count := range files.opened.Range {
			if times := count.(*atomic.Int32).Load(); times > 1 {
				t.Fatalf("of %d skills, %s was opened %d times", size, name, times)
			}
		}
	}
}
