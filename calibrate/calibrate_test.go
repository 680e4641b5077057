package calibrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
)

func scored(a, b, shared, smaller int) detector.Pair {
	return detector.Pair{A: a, B: b, Overlap: action.Overlap{Shared: shared, Smaller: smaller}}
}

func TestBandAndRecommendation(t *testing.T) {
	for _, c := range []struct {
		shared, smaller int
		recommended     float64 // 0 is none
		inside, outside []float64
	}{
		{8, 13, 0.75, []float64{0.62, 0.92}, []float64{0.60, 0.93}},
		{9, 15, 0.7, []float64{0.9}, []float64{0.6, 0.900001}},
		{10, 23, 0.5, nil, nil},   // 1.15 times is exactly 0.5
		{74, 100, 0.75, nil, nil}, // no headroom past the default
		{75, 100, 0.8, nil, nil},
		{16, 20, 0.85, nil, nil},
		{9, 10, 0.95, []float64{0.99}, []float64{1}},
		{8, 100, 0.1, nil, nil},
		{9, 100, 0.1, nil, nil}, // no step has the headroom
		{4, 100, 0.05, nil, nil},
		{19, 20, 0, []float64{0.96}, []float64{0.75}},
		{3, 100, 0, nil, nil},
	} {
		pairs := []detector.Pair{scored(0, 1, c.shared, c.smaller)}
		advice := advise(pairs, 0.75, action.Decimal(1))
		if (advice.Status == Saturated) != (c.recommended == 0) || advice.Status == OK && *advice.Recommended != c.recommended {
			t.Errorf("%d/%d: %s, want %v", c.shared, c.smaller, adviceJSON(t, advice), c.recommended)
		}
		if math.Abs(advice.Band.UpTo-min(1, 1.5*advice.Band.Above)) > 1e-12 {
			t.Errorf("%d/%d: band %v", c.shared, c.smaller, *advice.Band)
		}
		for want, thresholds := range map[bool][]float64{true: c.inside, false: c.outside} {
			for _, threshold := range thresholds {
				if got := advise(pairs, threshold, action.Decimal(1)); *got.InBand != want || got.NeedsChange() != (!want && c.recommended > 0) {
					t.Errorf("%d/%d at %v: %s", c.shared, c.smaller, threshold, adviceJSON(t, got))
				}
			}
		}
	}
	if advice := advise(nil, 0.75, action.Decimal(1)); advice.Status != InsufficientData || advice.NeedsChange() {
		t.Errorf("no pairs: %+v", advice)
	}
}

func adviceJSON(t *testing.T, advice Advice) []byte {
	t.Helper()
	data, err := json.Marshal(advice)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFourLabelsDoNotLoosenTheGate(t *testing.T) {
	for labelled, want := range map[int]float64{1: 0.75, 4: 0.75, 5: 0.85} {
		pairs := []detector.Pair{scored(0, 1, 8, 13)}
		for i := 1; i <= labelled; i++ {
			p := scored(2*i, 2*i+1, 16, 20)
			p.Label, p.Groups = "distinct", [2]int{p.A, p.B}
			pairs = append(pairs, p, p) // The second is a mirror's.
		}
		if advice := adviseBeside(pairsOf(pairs), 0.75); *advice.Recommended != want {
			t.Errorf("with %d labels: %s", labelled, adviceJSON(t, advice))
		}
	}
}

func TestALooserThresholdComesWithItsCost(t *testing.T) {
	var sweep []Step
	for step := firstStep; step < steps; step++ {
		sweep = append(sweep, Step{Reach: new(float64(step))})
	}
	if looser, same := costOf(sweep, new(0.85)), costOf(sweep, new(0.75)); *looser != (Cost{15, 17}) || same != nil {
		t.Errorf("at 0.85: %v; at 0.75: %v", looser, same)
	}
}

func TestDefaultSizes(t *testing.T) {
	for skills, want := range map[int][]int{5: {5}, 12: {12}, 33: {12, 20, 33}, 140: {12, 20, 33, 66, 132, 140}} {
		if diff := cmp.Diff(want, defaultSizes(skills)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestPercentiles(t *testing.T) {
	ten := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	if got := fmt.Sprint(*percentile(ten, 10), *percentile(ten, 50), *percentile(ten, 90),
		*percentile(ten[:3], 50), *percentile(ten[:1], 10)); got != "1 5 9 2 1" {
		t.Error(got)
	}
}

// Of the ten 3-subsets of five skills, three hold (0,1), three more hold (2,3), and four hold neither.
func TestTheCurveAgreesWithCounting(t *testing.T) {
	pairs := []detector.Pair{scored(0, 1, 8, 10), scored(2, 3, 5, 10)}
	options := Options{Sizes: []int{5, 3, 3}, Trials: 4000, Seed: 1}
	points := curve(pairs, 5, options)
	part, whole := points[0], points[1]
	if len(points) != 2 || math.Abs(float64(part.Undefined)/4000-0.4) > 0.03 || *part.P10 != 0.5 ||
		*part.P90 != 0.8 || *whole.P10 != 0.8 || whole.Undefined != 0 {
		t.Errorf("points are %+v", points)
	}
	if diff := cmp.Diff(points, curve(pairs, 5, options)); diff != "" {
		t.Errorf("a second run differs:\n%s", diff)
	}
	if options.Seed++; curve(pairs, 5, options)[0].Undefined == part.Undefined {
		t.Error("the seed does not matter")
	}
}

func indexOf(t *testing.T, policy detector.Policy, bodies map[string]string) *detector.Index {
	t.Helper()
	files := plant.Files{}
	for name, body := range bodies {
		files[name+"/SKILL.md"] = plant.Skill("x", body)
	}
	index, err := detector.New(policy).Index(t.Context(), detector.Input{Roots: []corpus.Root{files.Root()}})
	if err != nil {
		t.Fatal(err)
	}
	return index
}

func pair(tool string, shared, size int) map[string]string {
	half := func(name string) string {
		return plant.Words(name, 100) + plant.Shell(tool, shared) + plant.Shell(name, size-shared)
	}
	return map[string]string{tool + "-a": half(tool + "a"), tool + "-b": half(tool + "b")}
}

func TestRun(t *testing.T) {
	bodies := pair("frob", 9, 12)
	maps.Copy(bodies, pair("quux", 8, 16))
	bodies["twin"], bodies["part"], bodies["words"], bodies["stub"] = bodies["quux-a"], plant.Shell("frob", 9), plant.Words("w", 200), "short"
	options, calls := DefaultOptions(), atomic.Int64{}
	options.Progress = func(int, int) { calls.Add(1) }
	policy := detector.DefaultPolicy()
	policy.MaxOverlap = 0.7
	result, err := Run(t.Context(), indexOf(t, policy, bodies), options)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%v %v; silenced %d %v; reach %v %v %v %v of %d %d; %v",
		*result.CeilingPair, *result.Recommended, len(result.Silenced), result.Silenced[0].Score,
		*result.Reach.Copy, *result.Reach.Paraphrase, *result.Reach.Slice, *result.Reach.Drift, result.Sampled, calls.Load(), result.Unguarded[:2])
	want := "[frob-a frob-b] 0.8; silenced 1 0.75; reach 0.875 0.75 0.875 0.875 of 8 8; " +
		"[{stub stub/SKILL.md [copy paraphrase slice drift]} {words words/SKILL.md [paraphrase]}]"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestANoteIsNoCatch(t *testing.T) {
	body := plant.Words("w", 20) + plant.Shell("a", 4) + plant.Shell("b", 4) + plant.Shell("c",
		4) + "x\ny\n" + plant.Shell("drifts", 8) + plant.Words("v", 20)
	for threshold, want := range map[float64]float64{0.5: 1, 0.75: 0} {
		policy := detector.DefaultPolicy()
		policy.MaxOverlap, policy.Levels = threshold, map[detector.Rule]corpus.Level{"fork": corpus.Note, "same-job": corpus.Note}
		if result, err := Run(t.Context(), indexOf(t, policy, map[string]string{"one": body}), DefaultOptions()); err != nil ||
			*result.Reach.Drift != want {
			t.Errorf("at %v a fork with 12 of 20 actions is caught %v of the time (%v)", threshold, *result.Reach.Drift, err)
		}
	}
}

func TestNoThresholdSilencesWhatStrictBlocks(t *testing.T) {
	policy := detector.DefaultPolicy()
	policy.Strict = true
	if result, err := Run(t.Context(), indexOf(t, policy, pair("frob", 10, 12)), DefaultOptions()); err != nil || len(result.Silenced) != 0 {
		t.Errorf("silenced %v, %v", result.Silenced, err)
	}
}

func TestOptionsOutOfRange(t *testing.T) {
	index := indexOf(t, detector.DefaultPolicy(), map[string]string{"a": "", "b": "", "c": ""})
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Trials: 1, Sizes: []int{2, 3}}, "<nil>"}, {Options{Trials: MaxTrials}, "<nil>"},
		{Options{}, "from 1 to 100000"}, {Options{Trials: MaxTrials + 1}, "from 1 to 100000"},
		{Options{Trials: 1, Sizes: []int{1}}, "from 2 to"}, {Options{Trials: 1, Sizes: []int{4}}, "3 skills, not 4"},
	} {
		if _, err := Run(t.Context(), index, c.options); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: err = %v, want %q", c.options, err, c.want)
		}
	}
}

func TestAPlantPastALimitIsMissedAndNoFailure(t *testing.T) {
	// The paraphrase adds an eighth to a body that is nearly all code, and nearly 1 MiB.
	index := indexOf(t, detector.DefaultPolicy(),
		map[string]string{"big": "```python\n" + strings.Repeat("# "+strings.Repeat("x", 97)+"\n", 10_000) + "```\n"})
	if result, err := Run(t.Context(), index, DefaultOptions()); err != nil || *result.Reach.Paraphrase != 0 {
		t.Errorf("reach %+v, %v", result.Reach, err)
	}
}

func TestTheCeilingRestsOnThePairsThatAreNoOutliers(t *testing.T) {
	for judged, want := range map[int]bool{weakEvidence: true, weakEvidence + 1: false} {
		if pairs, isWeak := (Advice{JudgedPairs: judged, Outliers: &[]Outlier{{}}}).RestsOn(); pairs != judged-1 || isWeak != want {
			t.Errorf("of %d it rests on %d, which is weak: %v", judged, pairs, isWeak)
		}
	}
}

func TestNoOutlierRaisesTheRecommendation(t *testing.T) {
	for _, isDeclared := range []bool{false, true} {
		outlier := scored(2, 3, 8, 10)
		outlier.Declared = isDeclared
		if advice := adviseBeside(judged{accepted: []detector.Pair{scored(0, 1, 7, 10)}, outliers: []detector.Pair{outlier}},
			0.75); *advice.Recommended != 0.75 {
			t.Errorf("declared is %v: %s", isDeclared, adviceJSON(t, advice))
		}
	}
}

func TestAMedianNeedsAQuarterOfTheDraws(t *testing.T) {
	// One pair of ten skills is in 1 of 45 subsets of two, and in 28 of 45 of eight.
	points := curve([]detector.Pair{scored(0, 1, 7, 10)}, 10, Options{Trials: 400, Sizes: []int{2, 8}})
	if points[0].Median != nil || points[0].Undefined == 400 || points[1].Median == nil {
		t.Errorf("the points are %+v", points)
	}
}

func TestTwoGroupsCanBeBlockedOnceByTheirClosestPair(t *testing.T) {
	bodies := pair("frob", 9, 12)
	bodies["twin"] = strings.Replace(bodies["frob-a"], " --froba2", "", 1)
	if pairs := blockable(indexOf(t, detector.DefaultPolicy(), bodies)); len(pairs) != 1 || pairs[0].Right != "twin" {
		t.Errorf("got %+v", pairs)
	}
}

func TestAPlantOfTheSweepHasAsManyActionsAsItsSource(t *testing.T) {
	bodies := map[string]string{}
	for i := range maxSampled + 1 {
		tool := fmt.Sprint("tool", i, "x")
		bodies[tool] = plant.Shell(tool, 20)
	}
	scores, err := plantScores(t.Context(), indexOf(t, detector.DefaultPolicy(), bodies), 1)
	if err != nil || len(scores) != maxSampled || slices.Max(scores) != 0.95 || slices.Min(scores) != 0.5 {
		t.Errorf("the scores are %v: %v", scores, err)
	}
}

func TestSkillsThatMissMostComeFirstAndNoSkillsHaveNoReach(t *testing.T) {
	result, err := Run(t.Context(), indexOf(t, detector.DefaultPolicy(), map[string]string{"a": plant.Words("a", 200), "b": "short"}),
		DefaultOptions())
	if err != nil || result.Unguarded[0].Name != "b" {
		t.Errorf("unguarded are %v: %v", result.Unguarded, err)
	}
	if result, err = Run(t.Context(), indexOf(t, detector.DefaultPolicy(), nil), DefaultOptions()); err != nil || result.Reach.Copy != nil {
		t.Errorf("reach is %+v: %v", result.Reach, err)
	}
}

func TestACancelledCalibrationIsNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := DefaultOptions()
	options.Progress = func(int, int) { cancel() }
	if _, err := Run(ctx, indexOf(t, detector.DefaultPolicy(), pair("frob", 9, 12)), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
