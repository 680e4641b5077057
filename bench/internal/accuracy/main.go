// Command accuracy runs the public benchmark, which scores overlap and other detectors against the
// labelled pairs in bench/score/data. With -fit, it instead trains the model that estimates how
// likely a pair is to be duplicates, and writes its weights.
package main

import (
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

func main() {
	log.SetFlags(0)
	var b benchmark
	flag.StringVar(&b.data, "data", "bench/score/data", "folder of the tables")
	flag.StringVar(&b.clones, "clones", "", "folder of git clones, each named OWNER+NAME; one that is missing is fetched into it")
	flag.StringVar(&b.catalogs, "catalogs", "", "folder to lay the catalogs out in, or that holds them")
	flag.StringVar(&b.python, "python", "", "a Python with the peers' packages; without it they are left out")
	flag.StringVar(&b.jscpd, "jscpd", "", "path of jscpd")
	weights := flag.String("fit", "", "fit the likelihood on every pair, and write its weights to this file")
	flag.Parse()
	if b.clones == "" || b.catalogs == "" {
		log.Fatal("usage: accuracy -clones FOLDER -catalogs FOLDER [flags]")
	}
	ctx := context.Background()
	err := b.load(ctx, *weights != "")
	switch {
	case err != nil:
	case *weights != "":
		err = os.WriteFile(*weights, fit(b.examples("")).file(), 0o644)
	default:
		for _, part := range []func(context.Context, io.Writer) error{b.report, b.reportBlind, b.reportKeepers, b.reportRoutes, b.reportRepeats} {
			err = errors.Join(err, part(ctx, os.Stdout))
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}

type benchmark struct {
	data, clones, catalogs, python, jscpd string

	all []*catalog
}

// A catalog is one folder of a repository at one commit, and its labelled pairs.
type catalog struct {
	name, repository, commit, root string
	// use is the catalog's purpose: "fit" to train the likelihood model, "tuning" only to choose
	// thresholds, "requests" to test the route command, or "blind" to test on data that nothing was
	// tuned on.
	use   string
	input detector.Input
	index *detector.Index // built with the default settings
	pairs []pair
}

type pair struct {
	detector.Label
	pool     string
	features detector.Features
}

// These are the values of pair.pool, which says how a labelled pair was chosen for the benchmark.
// docs/accuracy.md describes them.
const (
	near    = "near"
	more    = "more"
	drawn   = "drawn" // picked by an earlier likelihood model, which biases them; used to fit, never to score
	blocked = "blocked"
	removed = "removed"
	far     = "far"   // drawn at random, and taken to be distinct
	blind   = "blind" // every error and warning in the blind catalogs, which nothing was tuned on
)

func (b *benchmark) table(name string) ([][]string, error) {
	file, err := os.Open(filepath.Join(b.data, name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return rows[min(1, len(rows)):], nil
}

func (b *benchmark) load(ctx context.Context, onlyFit bool) error {
	catalogs, errCatalogs := b.table("catalogs.tsv")
	pairs, errPairs := b.table("pairs.tsv")
	removals, errRemovals := b.table("removals.tsv")
	if err := errors.Join(errCatalogs, errPairs, errRemovals); err != nil {
		return err
	}
	for _, row := range removals {
		pairs = append(pairs, []string{row[0], row[1], row[2], removed, "duplicate"})
	}
	for _, row := range catalogs {
		c := &catalog{name: row[0], repository: row[1], commit: row[2], root: row[3], use: row[4]}
		if onlyFit && c.use != "fit" {
			continue
		}
		for _, p := range pairs {
			if p[0] == c.name {
				c.pairs = append(c.pairs, pair{Label: detector.Label{Left: p[1], Right: p[2], Label: p[4]}, pool: p[3]})
			}
		}
		if err := b.read(ctx, c); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		b.all = append(b.all, c)
	}
	return nil
}

// read checks out and indexes the catalog c. For every three labelled pairs it adds one random pair,
// which is assumed to be distinct. It then computes the model's input features for all of the pairs.
func (b *benchmark) read(ctx context.Context, c *catalog) error {
	folder, err := b.layOut(ctx, c)
	if err != nil {
		return err
	}
	root, err := corpus.OnDisk(filepath.Join(folder, c.root))
	if err != nil {
		return err
	}
	root.Dir = c.root
	c.input = detector.Input{Roots: []corpus.Root{root}}
	if c.index, err = gate.Index(ctx, c.input); err != nil {
		return err
	}
	skills, random := c.index.Skills(), rand.New(rand.NewPCG(1, 1))
	for range len(c.pairs) / 3 {
		drawn := random.Perm(len(skills))
		c.pairs = append(c.pairs, pair{
			pool: far, Label: detector.Label{
				Left: path.Dir(skills[drawn[0]].Main.Path), Right: path.Dir(skills[drawn[1]].Main.Path), Label: "distinct",
			},
		})
	}
	assessments, err := c.index.Assess(c.folders())
	for i := range assessments {
		c.pairs[i].features = assessments[i].Features
	}
	return err
}

func (c *catalog) labels() []detector.Label {
	return lists.Map(c.pairs, func(p pair) detector.Label { return p.Label })
}

func (c *catalog) folders() [][2]string {
	return lists.Map(c.pairs, func(p pair) [2]string { return [2]string{p.Left, p.Right} })
}

// gate is the detector whose accuracy is measured. It has the default settings.
var gate = detector.New(detector.DefaultPolicy())

// pooled returns the catalog's labelled pairs that belong to one of pools. A pool, such as "near"
// or "removed", says how a pair was chosen.
func (c *catalog) pooled(pools ...string) []pair {
	return lists.Filter(c.pairs, func(p pair) bool { return slices.Contains(pools, p.pool) })
}

// usedFor returns the catalogs whose purpose in catalogs.tsv is use, such as "fit" or "blind".
func (b *benchmark) usedFor(use string) []*catalog {
	return lists.Filter(b.all, func(c *catalog) bool { return c.use == use })
}

// examples returns the labelled pairs to fit the model on. It omits those of the repository leftOut,
// so that the model can be tested on data that it has not seen.
func (b *benchmark) examples(leftOut string) []pair {
	others := lists.Filter(b.usedFor("fit"), func(c *catalog) bool { return c.repository != leftOut })
	return lists.FlatMap(others, func(c *catalog) []pair { return c.pairs })
}

// layOut returns the folder that has a catalog's files as of its commit. If that folder does not exist
// yet, layOut checks the files out of a clone, and fetches the commit if necessary.
func (b *benchmark) layOut(ctx context.Context, c *catalog) (string, error) {
	folder, err := filepath.Abs(filepath.Join(b.catalogs, c.name))
	if err != nil || fspath.Exists(folder) {
		return folder, err
	}
	clone := filepath.Join(b.clones, strings.ReplaceAll(c.repository, "/", "+"))
	if fspath.Exists(filepath.Join(clone, "repo")) {
		clone = filepath.Join(clone, "repo")
	}
	draft := folder + ".draft"
	git := func(arguments ...string) error {
		command := exec.CommandContext(ctx, "git", append([]string{"-C", clone}, arguments...)...)
		command.Env = append(command.Environ(), "GIT_INDEX_FILE="+draft+".index", "GIT_LFS_SKIP_SMUDGE=1")
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %.500s", strings.Join(arguments, " "), err, output)
		}
		return nil
	}
	defer os.Remove(draft + ".index")
	if err := errors.Join(os.RemoveAll(draft), os.MkdirAll(draft, 0o755)); err != nil {
		return "", err
	}
	if !fspath.Exists(clone) {
		if err := errors.Join(os.MkdirAll(clone, 0o755), git("init", "--bare")); err != nil {
			return "", err
		}
	}
	if git("cat-file", "-e", c.commit) != nil {
		if err := git("fetch", "--depth=1", "https://github.com/"+c.repository, c.commit); err != nil {
			return "", err
		}
	}
	// A clone may lack its largest files, so only a missing root is an error.
	if err := git("--work-tree="+draft, "checkout", c.commit, "--", c.root); err != nil && !fspath.Exists(filepath.Join(draft, c.root)) {
		return "", err
	}
	return folder, os.Rename(draft, folder)
}
