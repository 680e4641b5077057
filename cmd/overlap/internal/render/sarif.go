package render

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// These are the limits of GitHub's code scanning.
const (
	maxSARIFResults   = 25000
	maxSARIFLocations = 1000
)

// In a SARIF message, [text](target) is a link, and {0} a placeholder.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF writes SARIF 2.1.0, as GitHub's code scanning reads it.
func (p Printer) SARIF(r Report) error {
	run := sarif.NewRun(sarif.Tool{Driver: sarif.NewVersionedDriver("overlap", r.Version)})
	for _, rule := range detector.Rules() {
		full := sarif.NewMultiformatMessageString(rule.Summary + ". " + rule.Fix)
		run.AddRule(string(rule.Name)).WithDescription(rule.Summary).WithFullDescription(full).WithTextHelp(rule.Fix)
	}
	listed, omitted := r.listed()
	findings, dropped := lists.First(listed, maxSARIFResults)
	run.Results = lists.Map(findings, r.sarifResult)
	invocation := run.AddInvocation(r.Outcome != detector.Incomplete)
	notify := func(level corpus.Level, text string, places ...*sarif.Location) {
		invocation.AddTToolExecutionNotification(&sarif.Notification{Level: string(level), Message: sarif.NewTextMessage(text), Locations: places})
	}
	notify(corpus.Note, strings.Join(r.coverage(), " "))
	if omitted+dropped > 0 {
		notify(corpus.Note, Count(omitted+dropped, "more finding")+" left out.")
	}
	for _, problem := range r.Problems {
		notify(problem.Level, sarifText(problem.Message), r.sarifLocation(problem.Path, problem.Line, 0))
	}
	return p.JSON(sarif.Report{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []*sarif.Run{run}})
}

func sarifText(text string) string { return sarifEscaper.Replace(Visible(text)) }

func (r Report) sarifResult(f detector.Finding) *sarif.Result {
	result := sarif.NewRuleResult(string(f.Rule)).WithLevel(string(f.Level)).WithMessage(sarif.NewTextMessage(r.resultMessage(f)))
	result.AddLocation(r.sarifLocation(anchor(f.Members[0])))
	for i := 1; i < min(len(f.Members), maxSARIFLocations); i++ {
		result.AddRelatedLocation(r.sarifLocation(anchor(f.Members[i])).WithId(i))
	}
	id := f.IDWith(func(path string) string { return r.from(cmp.Or(r.Repository, r.Catalog), path) })
	return result.WithPartialFingerPrints(map[string]any{"primaryLocationLineHash": id + ":1"})
}

func (r Report) sarifLocation(path string, line, endLine int) *sarif.Location {
	// A colon in the first part of a relative reference would read as a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: r.fromRepository(path)}).EscapedPath(), ":", "%3A")
	region := sarif.NewRegion().WithStartLine(line)
	if endLine > 0 {
		region.WithEndLine(endLine)
	}
	return sarif.NewLocationWithPhysicalLocation(&sarif.PhysicalLocation{ArtifactLocation: sarif.NewSimpleArtifactLocation(uri), Region: region})
}

// resultMessage returns a finding's message with links to its other members. GitHub shows a related
// location only if the message links to it.
func (r Report) resultMessage(f detector.Finding) string {
	if len(f.Members) == 1 {
		return sarifText(f.Message + ". " + f.Fix)
	}
	const mostLinked = 10
	others, more := lists.First(f.Members[1:], mostLinked)
	var links []string
	for i, member := range others {
		path, line, _ := anchor(member)
		links = append(links, fmt.Sprintf("[%s:%d](%d)", sarifText(r.fromRepository(path)), line, i+1))
	}
	if more > 0 {
		links = append(links, fmt.Sprintf("and %s more", thousands(more)))
	}
	rest := sarifText(fmt.Sprintf("Evidence: %s. %s", brief(f.Texts(), ", ", 300), f.Fix))
	return fmt.Sprintf("%s. Also in: %s. %s", sarifText(f.Message), strings.Join(links, ", "), rest)
}
