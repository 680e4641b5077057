package detector_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// A model is a skill as its author knows it. Skills with one text are copies.
type model struct {
	name     string
	text     int
	flags    []int
	names    string
	imported bool
}

func randomModels(random *rand.Rand) ([]model, detector.Policy) {
	models := make([]model, 2+random.IntN(9))
	for i := range models {
		m := model{name: fmt.Sprint("skill-", i), text: random.IntN(3 * len(models)), imported: random.IntN(3) == 0}
		for flag, from, share := 0, 6*random.IntN(3), 0.5+random.Float64(); flag < 12; flag++ {
			if random.Float64() < share*float64(min(1, random.IntN(40))) && (i%5 != 4 || flag < 5) {
				m.flags = append(m.flags, from+flag)
			}
		}
		for own := range random.IntN(3) {
			m.flags = append(m.flags, 100+10*i+own)
		}
		if i > 0 && random.IntN(3) == 0 {
			m.names = fmt.Sprint("skill-", random.IntN(i))
		}
		models[i] = m
	}
	policy := detector.DefaultPolicy()
	policy.MinShared, policy.MaxSpread = 5+random.IntN(4), []int{0, 2, 3, 5}[random.IntN(4)]
	policy.Advisory, policy.Strict = random.IntN(3) == 0, random.IntN(4) == 0
	return models, policy
}

func catalogOf(models ...model) catalog {
	c := catalog{}
	for _, m := range models {
		c[m.name], c[m.name+"/more.md"] = words(fmt.Sprint(m.text), 25), m.names+"\n\n"
		for _, flag := range m.flags {
			c[m.name+"/more.md"] += fmt.Sprintf("`--opt%d` ", flag)
		}
		if m.imported {
			c[m.name+"/.source.json"] = ""
		}
	}
	return c
}

// slowGate is the rules for actions, applied to every pair. It gives each two
// texts' worst verdict, the pairs in each class, and the judged pairs of different texts.
func slowGate(models []model, p detector.Policy) (verdicts map[string]string, classes [4]int64, judged int) {
	verdicts = map[string]string{}
	for i, a := range models {
		for _, b := range models[i+1:] {
			shared, distinctive, smaller := 0, 0, min(len(a.flags), len(b.flags))
			for _, flag := range a.flags {
				if slices.Contains(b.flags, flag) {
					if shared++; p.MaxSpread == 0 || spreadOf(models, flag) <= p.MaxSpread {
						distinctive++
					}
				}
			}
			class := slices.Index([]bool{smaller < 5, shared < p.MinShared, distinctive < 5 || 2*distinctive < shared, true}, true)
			if classes[class]++; a.text == b.text {
				continue
			}
			judged += class / 3
			authored, level, rule := !a.imported || !b.imported, corpus.Warning, detector.Undeclared
			switch {
			case shared == smaller && distinctive >= 5:
				if rule = detector.Subsumed; authored {
					level = corpus.Error
				}
			case class != 3 || isDeclared(models, a, b) || isDeclared(models, b, a):
				continue
			case authored && (p.Strict || 4*shared > 3*smaller && !p.Advisory):
				level = corpus.Error
			case 4*shared <= 3*smaller:
				level = corpus.Note
			}
			key, verdict := textPair(a, b), ranked(level, rule, float64(shared)/float64(smaller))
			if verdicts[key] == "" || verdict < verdicts[key] {
				verdicts[key] = verdict
			}
		}
	}
	return verdicts, classes, judged
}

func spreadOf(models []model, flag int) int {
	texts := map[int]bool{}
	for _, m := range models {
		if slices.Contains(m.flags, flag) {
			texts[m.text] = true
		}
	}
	return len(texts)
}

func isDeclared(models []model, from, to model) bool {
	return slices.ContainsFunc(models, func(a model) bool {
		return a.text == from.text && slices.ContainsFunc(models, func(b model) bool { return b.text == to.text && a.names == b.name })
	})
}

func textPair(a, b model) string { return fmt.Sprint(min(a.text, b.text), max(a.text, b.text)) }

// ranked sorts the worst verdict first.
func ranked(level corpus.Level, rule detector.Rule, score float64) string {
	return fmt.Sprintf("%d %s %05d", level.Compare(corpus.Error), rule, 10000-int(math.Round(score*10000)))
}

func TestActionRulesAgreeWithAllPairs(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(300) {
		models, policy := randomModels(rand.New(rand.NewPCG(seed, 0)))
		index := must(detector.New(policy).Index(t.Context(), catalogOf(models...).input()))
		report, got := index.ActionReport(), map[string]string{}
		for _, f := range report.Findings {
			named := func(i int) model { return models[f.Members[i].Name[len("skill-")]-'0'] }
			if named(0).text == named(1).text {
				continue // The whole gate calls these copies.
			}
			got[textPair(named(0), named(1))] += ranked(f.Level, f.Rule, f.Score)
			seen[string(f.Level)+string(f.Rule)] = true
		}
		want, classes, judged := slowGate(models, policy)
		c := report.Coverage
		expect(t, want, got)
		expect(t, classes, [4]int64{c.UnderFloor, *c.UnderMinShared, *c.Family, c.Judged})
		if expect(t, judged, len(index.Judged())); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
	if len(seen) != 5 {
		t.Errorf("the catalogs only gave %v", slices.Sorted(maps.Keys(seen)))
	}
}

func TestJudgeAgreesWithAWholeRun(t *testing.T) {
	compared := 0
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		models, policy := randomModels(random)
		last := len(models) - 1
		input, newcomer := catalogOf(models[:last]...).input(), models[last]
		if seed%4 == 0 {
			newcomer.name = "z/skill-0"
		}
		g := detector.New(policy)
		got := must(must(g.Index(t.Context(), input)).Judge(t.Context(), catalogOf(newcomer).root()))
		input.Candidates = []corpus.Root{catalogOf(newcomer).root()}
		want := slices.DeleteFunc(must(g.Run(t.Context(), input)).Findings, func(f detector.Finding) bool { return detector.Define(f.Rule).Level == corpus.Note })
		if slices.ContainsFunc(want, func(f detector.Finding) bool { return f.Rule == detector.Copy }) {
			// A trial does not load the neighbours of a copy's original, whose findings may stand for the copy's own.
			got = slices.DeleteFunc(got, func(f detector.Finding) bool {
				return !slices.ContainsFunc(want, func(w detector.Finding) bool { return w.ID == f.ID })
			})
		}
		if expect(t, lines(want), lines(got)); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
		compared += len(got)
	}
	if compared < 100 {
		t.Errorf("only %d findings were compared", compared)
	}
}

func TestJudgeRefusals(t *testing.T) {
	index := must(gate.Index(t.Context(), demo))
	if _, err := index.Judge(t.Context(), catalog{"a": "\x00"}.root()); !errors.Is(err, detector.ErrRefused) ||
		!strings.Contains(err.Error(), "a/SKILL.md") {
		t.Errorf("a binary file gives %v", err)
	}
	if _, err := index.Judge(t.Context(), catalog{"a": "", "b": ""}.root()); err == nil {
		t.Error("two skills were taken for one")
	}
}
