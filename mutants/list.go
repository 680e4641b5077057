package mutants

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// All returns the built-in mutants. Add a new one at the end, with the next unused number. The gaps
// in the numbering are mutants of the command line, which are defined with it, and mutants that have
// been removed. testdata/numbers.txt lists every number.
func All() []Mutant {
	return []Mutant{
		mutant(1, "no-platform", "the platform list is empty", emptyPlatform, "same-plumbing"),
		mutant(2, "python-as-shell", "Python is read as shell", pythonAsShell, "paraphrase python"),
		mutant(3, "no-flags", "flags are not extracted", without("flag:"), "flags narrow-slice reference-band"),
		mutant(4, "low-threshold", "the threshold is 0.30", threshold(0.30), "reference threshold"),
		mutant(5, "high-threshold", "the threshold is 0.95", threshold(0.95), "paraphrase threshold"),
		mutant(6, "hand-off-injected", "a hand-off line is injected", injectHandOffs, "paraphrase"),
		mutant(7, "hand-off-deleted", "a hand-off line is deleted", deleteHandOffs, "declared"),
		mutant(8, "inherited-excuse", "an inherited hand-off excuses containment 1.0", excuseSubsumed, "narrow-slice"),
		mutant(9, "name-prefilter", "only pairs whose names share a part are scored", requireSharedName, "paraphrase"),
		mutant(10, "half-indexed", "hand-offs are indexed from half of each body", indexHalf, "declared"),
		mutant(14, "exclude-ignored", "exclude does nothing", ignoreExclude, "skipped-folders"),
		mutant(15, "links-as-folders", "a link is read as a folder of its own", enterLinks, "links"),
		mutant(16, "licences-read", "licence files are bundled", bundleLicences, "licences"),
		mutant(18, "one-line-description", "a description ends with its first line", cutDescription, "front-matter"),
		mutant(21, "comments-read", "HTML comments are read", readComments, "comments"),
		mutant(22, "parse-errors-lost", "Gherkin syntax errors are swallowed", swallowSyntaxErrors, "bad-file"),
		mutant(23, "empty-is-clean", "reading nothing passes", allowEmpty, "nothing-read"),
		mutant(24, "no-commands", "commands are not extracted", without("cmd:"), "commands"),
		mutant(30, "no-bundles", "bundled files are not read", dropBundles, "bundles drifted-mirror"),
		mutant(31, "output-as-commands", "a transcript's output is read as commands", dropPrompts, "not-actions"),
		mutant(44, "no-copies", "copies are not looked for", copyPercent(101), "byte-copy copies-count-once"),
		mutant(46, "loose-copies", "80% makes a copy", copyPercent(80), "copy-threshold"),
		mutant(63, "no-examples", "Examples are ignored", dropExamples, "examples"),
		mutant(64, "no-doc-strings", "doc strings are ignored", dropDocStrings, "doc-strings"),
		mutant(65, "no-tables", "data tables are ignored", dropTables, "data-tables"),
		mutant(66, "no-backgrounds", "Backgrounds are ignored", dropBackgrounds, "backgrounds"),
		mutant(73, "all-imported", "every skill counts as imported", importAll, "imports byte-copy"),
		mutant(74, "errors-pass", "errors do not change the outcome", neverBlock, "byte-copy scenario-copy"),
		mutant(101, "no-declared-names", "the name in front matter is not read", ignoreDeclaredName, "names declared-names"),
		mutant(105, "text-files-only", "bundled files that are not parsed are not compared", dropAttachments, "shared-files"),
		mutant(115, "features-shifted", "each weight meets the next feature", shiftFeatures, "restatement reference"),
		mutant(140, "one-kind", "every entry is taken for a skill", allSkills, "kinds commands-call"),
		mutant(153, "no-key-hand-offs", "not_for and related-skills are not read", dropKeyHandOffs, "front-matter-hand-offs"),
		mutant(180, "manual-is-picked", "disable-model-invocation is not read", ignoreManual, "manual-only"),
		mutant(184, "normalised-values", "values are compared after NFKC", normaliseValues, "values-as-typed"),
		mutant(187, "empty-examples-run", "an outline with no row runs", runEmptyOutline, "empty-examples"),
		mutant(189, "last-column-lost", "the last column of Examples is dropped", dropLastColumn, "unused-columns"),
		mutant(195, "no-descriptions", "descriptions are not read", dropDescription, "trigger-bounds route"),
		mutant(196, "half-read", "only the first half of each body is read", halveBody, "copy-threshold cosine"),
		mutant(197, "notes-lost", "notes are not reported", withoutLevel(corpus.Note), "family passage leads"),
		mutant(198, "warnings-lost", "warnings are not reported", withoutLevel(corpus.Warning), "fork-bounds drifted-mirror"),
		mutant(199, "no-scenarios", "no scenario is read", dropScenarios, "scenario-copy wrapped-titles"),
		mutant(200, "no-folders", "the folders between PATH and an entry give it no role", hideFolders, "set-aside old-releases"),
		mutant(201, "own-scopes", "every entry is in a scope of its own", separateScopes, "scopes wrappers"),
	}
}

func mutant(number int, slug, doc string, fault Fault, killers string) Mutant {
	return Mutant{ID: "M" + strconv.Itoa(number), Slug: slug, Doc: doc, Killers: strings.Fields(killers), Break: fault}
}

// Number returns the number in the mutant's ID, such as 7 for M7. It returns 0 if the ID has another
// form.
func (m Mutant) Number() int {
	n, _ := strconv.Atoi(strings.TrimPrefix(m.ID, "M"))
	return n
}

// InOrder merges lists of mutants and sorts them by number.
func InOrder(groups ...[]Mutant) []Mutant {
	return slices.SortedStableFunc(slices.Values(slices.Concat(groups...)), func(a, b Mutant) int { return a.Number() - b.Number() })
}

// Listed returns the mutants of the slice all that list selects. The slice must be sorted by number.
// list is either the word "all" or comma-separated items, each an ID such as M7, a slug such as
// no-flags, or a range such as M1..M10. A range skips the numbers of removed mutants.
func Listed(list string, all []Mutant) (listed []Mutant, err error) {
	if strings.EqualFold(list, "all") {
		return all, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "..")
		if !isRange {
			to = from
		}
		first, errFirst := numberOf(from, all)
		last, errLast := numberOf(to, all)
		if err := cmp.Or(errFirst, errLast); err != nil {
			return nil, err
		}
		if first > last {
			return nil, fmt.Errorf("the range %s runs backwards", item)
		}
		inRange := lists.Filter(all, func(m Mutant) bool { return first <= m.Number() && m.Number() <= last })
		listed = append(listed, inRange...)
		if inRange == nil {
			return nil, fmt.Errorf("%s is retired, and its number will not be used again; use --mutate all, or see overlap mutants for today's", item)
		}
	}
	return listed, nil
}

// numberOf returns the number of the mutant whose ID or slug is name. It also accepts the ID of a
// mutant that has been removed.
func numberOf(name string, all []Mutant) (int, error) {
	name = strings.TrimSpace(name)
	if at := slices.IndexFunc(all, func(m Mutant) bool { return m.Slug == name }); at >= 0 {
		return all[at].Number(), nil
	}
	newest, number := all[len(all)-1], Mutant{ID: strings.ToUpper(name)}.Number()
	if number < 1 || number > newest.Number() || !strings.EqualFold(name, fmt.Sprint("M", number)) {
		return 0, fmt.Errorf("no mutant is called %q; they are M1 to %s, less those that are retired", name, newest.ID)
	}
	return number, nil
}
