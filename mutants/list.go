package mutants

import (
	"strconv"
	"strings"
)

// All returns the built-in mutants. A new one goes at the end, with the next number.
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

		mutant(11, "no-nested-skills", "the search stops at a skill's folder", dropNested, "discovery"),
		mutant(12, "no-agent-homes", "agents' hidden folders are skipped", excluding(".claude"), "discovery"),
		mutant(13, "archives-read", "hidden folders are searched", enterHidden, "skipped-folders"),
		mutant(14, "exclude-ignored", "exclude does nothing", ignoreExclude, "skipped-folders"),
		mutant(15, "links-as-folders", "a link is read as a folder of its own", enterLinks, "links"),
		mutant(16, "licences-read", "licence files are bundled", bundleLicences, "licences"),
		mutant(17, "bom-hides", "a file with a byte-order mark is passed over", dropMarked, "encodings"),
		mutant(18, "one-line-description", "a description ends with its first line", cutDescription("\n"), "front-matter"),
		mutant(19, "dashes-end-description", "--- inside a description ends it", cutDescription("---"), "front-matter"),
		mutant(20, "strict-yaml", "front matter that YAML rejects drops the skill", refuseDoubtful, "front-matter"),
		mutant(21, "comments-read", "HTML comments are read", readComments, "comments"),
		mutant(22, "parse-errors-lost", "Gherkin syntax errors are swallowed", swallowSyntaxErrors, "bad-file"),
		mutant(23, "empty-is-clean", "reading nothing passes", allowEmpty, "nothing-read"),

		mutant(24, "no-commands", "commands are not extracted", without("cmd:"), "commands"),
		mutant(25, "no-variables", "environment variables are not extracted", without("env:"), "variables"),
		mutant(26, "no-paths", "endpoint paths are not extracted", without("path:"), "paths"),
		mutant(27, "no-modules", "imports are not extracted", without("mod:"), "python javascript"),
		mutant(28, "no-attributes", "attributes of modules are not extracted", without("api:"), "python javascript"),
		mutant(29, "no-inline-code", "code spans are not read", skipInline, "flags variables"),
		mutant(30, "no-bundles", "bundled files are not read", dropBundles, "bundles drifted-mirror"),
		mutant(31, "output-as-commands", "a transcript's output is read as commands", removeFromCode("$ "), "not-actions"),
		mutant(32, "comments-as-code", "comments in code are read as code", removeFromCode("# "), "not-actions"),
		mutant(33, "high-floor", "a signature needs six actions", raiseFloor, "commands pair-counts"),
		mutant(34, "min-shared-high", "min-shared is one too high", shiftMinShared(1), "min-shared"),
		mutant(35, "min-shared-low", "min-shared is one too low", shiftMinShared(-1), "min-shared"),
		mutant(36, "judged-counted-twice", "each judged pair is counted in both orders", countTwice, "pair-counts"),
		mutant(37, "threshold-inclusive", "a pair on the threshold blocks", includeThreshold, "threshold"),
		mutant(38, "all-distinctive", "every action is distinctive", spreadAs(func(int) int { return 1 }), "spread pair-counts"),
		mutant(39, "spread-off-by-one", "an action in five skills is common", spreadAs(func(n int) int { return n + 1 }), "spread"),
		mutant(40, "identity-ignored", "identity does nothing", ignoreIdentity, "identity"),
		mutant(41, "twins-unpaired", "skills with the same shared actions are not paired", dropWithinBlocks, "commands"),
		mutant(42, "partial-names", "a name counts inside a longer one", splitLongNames, "whole-names"),
		mutant(43, "any-word-names", "a one-word name counts as an ordinary word", quoteEveryWord, "whole-names"),

		mutant(44, "no-copies", "copies are not looked for", copyPercent(101), "byte-copy copies-count-once"),
		mutant(45, "exact-copies-only", "a copy must be whole", copyPercent(100), "copy-threshold"),
		mutant(46, "loose-copies", "80% makes a copy", copyPercent(80), "copy-threshold"),
		mutant(47, "pairs-only", "a group of copies stops at two", groupPairsOnly, "copy-groups copies-count-once"),
		mutant(48, "names-by-path", "a skill is named by its path, so mirrors are copies", nameByPath, "mirror"),
		mutant(49, "underscore-differs", "a_b is not a-b", keepUnderscores, "name-spelling"),
		mutant(50, "no-families", "families are not formed", dropFamilies, "family"),
		mutant(51, "template-repeated", "a family's template is reported again as a passage", ignoreFamilies, "family"),
		mutant(52, "no-passages", "passages are not looked for", dropPassages, "passage"),
		mutant(53, "passage-per-pair", "a passage is reported for each pair of keepers", splitPassages, "passage"),
		mutant(54, "boilerplate-counts", "boilerplate counts towards similarity", keepBoilerplate, "similar"),
		mutant(55, "no-similar", "the search for similar pairs finds none", raiseNearest, "similar"),
		mutant(56, "hand-offs-count", "hand-off sentences count towards similarity", loseMentionOffsets, "hand-off-wording"),
		mutant(57, "binary-weights", "a token counts once however often it occurs", flattenWeights, "cosine"),
		mutant(58, "tight-bound", "the cosine's bound prunes pairs on the threshold", scaleCosineThreshold(1.01), "cosine"),
		mutant(59, "bound-unverified", "candidates within the cosine's bound are not verified", scaleCosineThreshold(0.5), "cosine"),

		mutant(60, "rules-missed", "scenarios under a Rule are missed", dropRules, "scenario-copy"),
		mutant(61, "title-counts", "the title is part of the fingerprint", titleAsStep, "scenario-wording"),
		mutant(62, "steps-sorted", "the order of steps is ignored", sortSteps, "step-order"),
		mutant(63, "no-examples", "Examples are ignored", dropExamples, "examples"),
		mutant(64, "no-doc-strings", "doc strings are ignored", dropDocStrings, "doc-strings"),
		mutant(65, "no-tables", "data tables are ignored", dropTables, "data-tables"),
		mutant(66, "no-backgrounds", "Backgrounds are ignored", dropBackgrounds, "backgrounds"),
		mutant(67, "scope-always-all", "a folder is always compared with itself", scopeAll, "scope"),
		mutant(68, "scope-never-all", "a folder is never compared with itself", scopeCrossNode, "scope"),

		mutant(69, "advisory-ignored", "--advisory does nothing", ignoreAdvisory, "advisory"),
		mutant(70, "advisory-passes-all", "--advisory lets everything pass", advisoryPassesAll, "advisory"),
		mutant(71, "advisory-beats-strict", "--advisory wins over --strict", advisoryBeatsStrict, "strict"),
		mutant(72, "imports-block", "imported skills count as authored", importedAs(false), "imports drifted-import"),
		mutant(73, "all-imported", "every skill counts as imported", importedAs(true), "imports byte-copy"),
		mutant(74, "errors-pass", "errors do not change the outcome", neverBlock, "byte-copy scenario-copy"),
		mutant(75, "waiver-any-rule", "a waiver covers every rule", waiveAnyRule, "allow"),
		mutant(76, "waiver-any-member", "a waiver covers a finding that a stranger has joined", waiveByFirstMember, "allow"),
		mutant(77, "baseline-by-path", "a renamed member makes a known finding new", forgetRenames, "baseline"),
		mutant(78, "baseline-any-member", "a known finding stays known when a member joins", knowByFirstMember, "baseline-new"),
		mutant(79, "baseline-any-level", "a known note stays known when it becomes an error", knowAtAnyLevel, "baseline-new"),
	}
}

func mutant(number int, slug, doc string, fault Fault, killers string) Mutant {
	return Mutant{ID: "M" + strconv.Itoa(number), Slug: slug, Doc: doc, Killers: strings.Fields(killers), Break: fault}
}
