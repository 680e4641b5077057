package mutants

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Faults in finding, reading and parsing entries.

// onSearch returns a fault that lets damage alter the roots (the folders to search for entries) or
// the search options before the search runs.
func onSearch(damage func(roots []corpus.Root, options *corpus.Options) []corpus.Root) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Find
		s.Find = func(ctx context.Context, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
			reached()
			roots = damage(slices.Clone(roots), &options)
			return next(ctx, roots, options)
		}
	}
}

// onListing returns a fault that alters the list of entries returned by the Find stage.
func onListing(damage func([]corpus.Entry) []corpus.Entry) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Find
		s.Find = func(ctx context.Context, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
			reached()
			listing, err := next(ctx, roots, options)
			listing.Entries = damage(listing.Entries)
			return listing, err
		}
	}
}

// onEntry returns a fault that alters each entry returned by the Find stage, before it is read.
func onEntry(damage func(*corpus.Entry)) Fault {
	return onListing(func(entries []corpus.Entry) []corpus.Entry {
		for i := range entries {
			damage(&entries[i])
		}
		return entries
	})
}

// onSource returns a fault that alters each entry after it has been read.
func onSource(damage func(*corpus.Source)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.ReadEntry
		s.ReadEntry = func(entry corpus.Entry) (corpus.Source, []corpus.Problem) {
			reached()
			source, problems := next(entry)
			damage(&source)
			return source, problems
		}
	}
}

var (
	ignoreExclude = onSearch(func(roots []corpus.Root, options *corpus.Options) []corpus.Root {
		options.Exclude = nil
		return roots
	})

	// enterLinks adds each symbolic link directly inside a searched folder to the folders to search,
	// so that the files behind the link are read as if they were separate copies.
	enterLinks = onSearch(func(roots []corpus.Root, _ *corpus.Options) []corpus.Root {
		for _, root := range roots {
			entries, _ := fs.ReadDir(root.FS, ".")
			for _, entry := range entries {
				if sub, err := fs.Sub(root.FS, entry.Name()); err == nil && entry.Type() == fs.ModeSymlink {
					roots = append(roots, corpus.Root{FS: sub, Dir: path.Join(root.Dir, entry.Name())})
				}
			}
		}
		return roots
	})

	injectHandOffs = onListing(func(entries []corpus.Entry) []corpus.Entry {
		var line strings.Builder
		for _, entry := range entries {
			line.WriteString("Use " + entry.Name + ". ")
		}
		for i := range entries {
			entries[i].Bundle = append(entries[i].Bundle, corpus.InMemory("see-also.md", line.String()))
		}
		return entries
	})

	dropBundles    = onEntry(func(entry *corpus.Entry) { entry.Bundle = nil })
	importAll      = onEntry(func(entry *corpus.Entry) { entry.Imported = true })
	allSkills      = onEntry(func(entry *corpus.Entry) { entry.Kind = corpus.Skill })
	bundleLicences = onEntry(func(entry *corpus.Entry) {
		// Treat licence files as files that may contain code, by adding them to entry.Bundle. They
		// are the only Markdown files in entry.Others.
		entry.Bundle = append(entry.Bundle, lists.Filter(entry.Others, func(file corpus.File) bool { return path.Ext(file.Name) == ".md" })...)
	})

	dropAttachments    = onSource(func(source *corpus.Source) { source.Attachments = nil })
	ignoreDeclaredName = onSource(func(source *corpus.Source) { source.DeclaredName = "" })
	dropKeyHandOffs    = onSource(func(source *corpus.Source) { source.HandOffs = "" })
	ignoreManual       = onSource(func(source *corpus.Source) { source.IsManual = false })
	cutDescription     = onSource(func(source *corpus.Source) {
		_, written, _ := strings.Cut(source.FrontMatter, "description:")
		source.Description, _, _ = strings.Cut(written, "\n")
	})
	dropDescription = onSource(func(source *corpus.Source) { source.Description = "" })
	halveBody       = onSource(func(source *corpus.Source) {
		source.Body.Text = source.Body.Text[:strings.LastIndexByte(source.Body.Text[:len(source.Body.Text)/2], ' ')+1]
	})
)

func readComments(s *detector.Stages, reached func()) {
	next := s.Parse
	s.Parse = func(document corpus.Document, refused corpus.Level) (corpus.Content, []corpus.Problem) {
		reached()
		document.Text = strings.ReplaceAll(document.Text, "<!--", "    ")
		return next(document, refused)
	}
}

var (
	// hideFolders makes each entry look as if its own folder had been given as the PATH argument.
	// The names of the folders above it, which can mark it as test data or an archive, are then
	// lost.
	hideFolders = onEntry(func(e *corpus.Entry) {
		if folder, err := fs.Sub(e.Main.FS, path.Dir(e.Main.Name)); err == nil {
			e.Main.FS, e.Main.Name = folder, path.Base(e.Main.Name)
		}
	})

	separateScopes = onEntry(func(e *corpus.Entry) { e.Scope = e.Main.Path })
)

// Faults in extracting actions.

// onCode returns a fault that alters each piece of code before its actions are extracted.
func onCode(damage func(*corpus.Code)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Actions
		s.Actions = func(files []corpus.Content) ([]action.Sighting, []corpus.Problem) {
			for _, file := range files {
				for i := range file.Code {
					reached()
					damage(&file.Code[i])
				}
			}
			return next(files)
		}
	}
}

var (
	pythonAsShell = onCode(func(code *corpus.Code) {
		if code.Language == corpus.Python {
			code.Language = corpus.Shell
		}
	})
	dropPrompts = onCode(func(code *corpus.Code) { code.Text = strings.ReplaceAll(code.Text, "$ ", "") })
)

// without returns a fault that drops every extracted action that starts with kind, such as "flag:"
// or "cmd:".
func without(kind string) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Actions
		s.Actions = func(files []corpus.Content) ([]action.Sighting, []corpus.Problem) {
			reached()
			actions, problems := next(files)
			return slices.DeleteFunc(actions, func(seen action.Sighting) bool { return strings.HasPrefix(seen.Action, kind) }), problems
		}
	}
}

func emptyPlatform(s *detector.Stages, reached func()) {
	next := s.Sift
	s.Sift = func(_ action.Patterns, actions []action.Sighting) []action.Sighting {
		reached()
		return next(action.Patterns{}, actions)
	}
}

// Faults in finding hand-offs.

type mentionFinder func(text string) []handoff.Mention

func aroundMentions(wrap func(find mentionFinder, text string) []handoff.Mention) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Mentions
		s.Mentions = func(names *handoff.Names, text string, _ []handoff.Mention) []handoff.Mention {
			reached()
			return wrap(func(text string) []handoff.Mention { return next(names, text, nil) }, text)
		}
	}
}

var (
	indexHalf      = aroundMentions(func(find mentionFinder, text string) []handoff.Mention { return find(text[:len(text)/2]) })
	deleteHandOffs = aroundMentions(func(find mentionFinder, text string) []handoff.Mention {
		lines := slices.DeleteFunc(strings.SplitAfter(text, "\n"), func(line string) bool { return len(find(line)) > 0 })
		return find(strings.Join(lines, ""))
	})
)

// Faults in reading and comparing scenarios.

func afterReadFeature(damage func(*[]corpus.Scenario, *[]corpus.Problem)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.ReadFeature
		s.ReadFeature = func(file corpus.File, language string) ([]corpus.Scenario, []corpus.Problem) {
			reached()
			scenarios, problems := next(file, language)
			damage(&scenarios, &problems)
			return scenarios, problems
		}
	}
}

func onScenario(damage func(*corpus.Scenario)) Fault {
	return afterReadFeature(func(scenarios *[]corpus.Scenario, _ *[]corpus.Problem) {
		for i := range *scenarios {
			damage(&(*scenarios)[i])
		}
	})
}

func onStep(damage func(*corpus.Step)) Fault {
	return onScenario(func(s *corpus.Scenario) {
		for i := range s.Steps {
			damage(&s.Steps[i])
		}
	})
}

var (
	swallowSyntaxErrors = afterReadFeature(func(_ *[]corpus.Scenario, problems *[]corpus.Problem) { *problems = nil })

	dropScenarios = afterReadFeature(func(scenarios *[]corpus.Scenario, _ *[]corpus.Problem) { *scenarios = nil })

	dropExamples    = onScenario(func(s *corpus.Scenario) { s.Examples = nil })
	dropBackgrounds = onScenario(func(s *corpus.Scenario) { s.Backgrounds = [2][]corpus.Step{} })
	runEmptyOutline = onScenario(func(s *corpus.Scenario) { s.RunsNothing = false })
	dropLastColumn  = onScenario(func(s *corpus.Scenario) {
		for _, table := range s.Examples {
			for row := 0; row < len(table) && len(table[row]) > 1; row++ {
				table[row] = table[row][:len(table[row])-1]
			}
		}
	})

	dropDocStrings  = onStep(func(step *corpus.Step) { step.DocString = "" })
	dropTables      = onStep(func(step *corpus.Step) { step.Table = nil })
	normaliseValues = onStep(func(step *corpus.Step) { step.Text = norm.NFKC.String(step.Text) })
)

// Faults in comparing entries, and in turning the comparisons into findings and an outcome.

func copyPercent(percent int) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Copies
		s.Copies = func(shingles *prose.Shingles, _ int) []prose.Link {
			reached()
			return next(shingles, percent)
		}
	}
}

func shiftFeatures(s *detector.Stages, reached func()) {
	next := s.Likelihood
	s.Likelihood = func(features detector.Features) float64 {
		reached()
		copy(features[:], features[1:])
		return next(features)
	}
}

// onVerdict returns a fault that lets damage alter the measurements of a pair of skills, or the
// thresholds, just before the gate decides whether the pair shares too many actions.
func onVerdict(damage func(*detector.Tolerance, *detector.Pair)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Verdict
		s.Verdict = func(tolerance detector.Tolerance, pair detector.Pair) detector.Verdict {
			reached()
			damage(&tolerance, &pair)
			return next(tolerance, pair)
		}
	}
}

func threshold(value float64) Fault {
	return onVerdict(func(tolerance *detector.Tolerance, _ *detector.Pair) { tolerance.MaxOverlap = value })
}

// withoutLevel returns a fault that drops the findings of one level after the rules have run.
func withoutLevel(level corpus.Level) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Rules
		s.Rules = func(index *detector.Index, tolerance detector.Tolerance, selection detector.Selection) []detector.Finding {
			reached()
			return slices.DeleteFunc(next(index, tolerance, selection), func(f detector.Finding) bool { return f.Level == level })
		}
	}
}

// unscoredIf returns a fault that makes the pairs for which isChosen is true look as if they shared no
// actions.
func unscoredIf(isChosen func(detector.Pair) bool) Fault {
	return onVerdict(func(_ *detector.Tolerance, pair *detector.Pair) {
		if isChosen(*pair) {
			pair.Shared, pair.Distinctive, pair.Class = 0, 0, action.UnderMinShared
		}
	})
}

var (
	excuseSubsumed    = unscoredIf(func(pair detector.Pair) bool { return pair.Declared })
	requireSharedName = unscoredIf(func(pair detector.Pair) bool {
		parts := strings.Split(pair.Right, "-")
		return !slices.ContainsFunc(strings.Split(pair.Left, "-"), func(part string) bool { return slices.Contains(parts, part) })
	})
)

// onOutcome returns a fault that alters the report or the policy before the outcome is computed.
func onOutcome(damage func(*detector.Policy, *detector.Report)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Outcome
		s.Outcome = func(policy detector.Policy, report detector.Report) detector.Outcome {
			reached()
			damage(&policy, &report)
			return next(policy, report)
		}
	}
}

var (
	allowEmpty = onOutcome(func(policy *detector.Policy, _ *detector.Report) { policy.AllowEmpty = true })
	neverBlock = onOutcome(func(_ *detector.Policy, report *detector.Report) { report.Findings = nil })
)
