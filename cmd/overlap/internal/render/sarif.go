package render

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// These are the limits of GitHub's code scanning.
const (
	maxSARIFResults   = 25000
	maxSARIFLocations = 1000
)

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results     []sarifResult     `json:"results"`
		Invocations []sarifInvocation `json:"invocations"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               detector.Rule `json:"id"`
		ShortDescription sarifText     `json:"shortDescription"`
		FullDescription  sarifText     `json:"fullDescription"`
		Help             sarifText     `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID              detector.Rule     `json:"ruleId"`
		Level               corpus.Level      `json:"level"`
		Message             sarifText         `json:"message"`
		Locations           []sarifLocation   `json:"locations"`
		RelatedLocations    []sarifLocation   `json:"relatedLocations"`
		PartialFingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		ID               int `json:"id,omitempty"`
		PhysicalLocation struct {
			ArtifactLocation struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
				EndLine   int `json:"endLine,omitempty"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool                `json:"executionSuccessful"`
		Notifications       []sarifNotification `json:"toolExecutionNotifications"`
	}
	sarifNotification struct {
		Level     corpus.Level    `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
)

// In a SARIF message, [text](target) is a link, and {0} a placeholder.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(text string) sarifText { return sarifText{sarifEscaper.Replace(Visible(text))} }

// SARIF writes SARIF 2.1.0, as GitHub's code scanning reads it.
func (p Printer) SARIF(r Report) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "overlap", Version: r.Version}
	for _, rule := range detector.Rules() {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules,
			sarifRule{rule.Name, sarifText{rule.Summary}, sarifText{rule.Summary + ". " + rule.Fix}, sarifText{rule.Fix}})
	}
	listed, omitted := r.listed()
	findings, dropped := lists.First(listed, maxSARIFResults)
	for _, f := range findings {
		members, _ := lists.First(f.Members, maxSARIFLocations)
		places := make([]sarifLocation, len(members))
		for i, member := range members {
			places[i] = r.sarifLocation(anchor(member))
			places[i].ID = i
		}
		run.Results = append(run.Results, sarifResult{
			RuleID: f.Rule, Level: f.Level, Locations: places[:1], RelatedLocations: places[1:],
			Message: r.resultMessage(f),
			PartialFingerprints: map[string]string{"primaryLocationLineHash": f.IDWith(func(path string) string {
				return r.from(cmp.Or(r.Repository, r.Catalog), path)
			}) + ":1"},
		})
	}
	notes := []sarifNotification{{Level: corpus.Note, Message: sarifText{strings.Join(r.coverage(), " ")}}}
	omitted += dropped
	if omitted > 0 {
		notes = append(notes, sarifNotification{Level: corpus.Note, Message: sarifText{fmt.Sprintf("%s left out.", Count(omitted, "more finding"))}})
	}
	for _, problem := range r.Problems {
		notes = append(notes, sarifNotification{
			problem.Level, sarifMessage(problem.Message), []sarifLocation{r.sarifLocation(problem.Path, problem.Line, 0)},
		})
	}
	run.Invocations = []sarifInvocation{{r.Outcome != detector.Incomplete, notes}}
	return p.JSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// resultMessage returns a finding's message, with links to the skills or scenarios in f.Members
// after the first. GitHub shows a related location only if the message links to it.
func (r Report) resultMessage(f detector.Finding) sarifText {
	if len(f.Members) == 1 {
		return sarifMessage(f.Message + ". " + f.Fix)
	}
	const mostLinked = 10
	others, more := lists.First(f.Members[1:], mostLinked)
	var links []string
	for i, member := range others {
		path, line, _ := anchor(member)
		links = append(links, fmt.Sprintf("[%s:%d](%d)", sarifMessage(r.fromRepository(path)).Text, line, i+1))
	}
	if more > 0 {
		links = append(links, fmt.Sprintf("and %s more", thousands(more)))
	}
	rest := sarifMessage(fmt.Sprintf("Evidence: %s. %s", brief(f.Texts(), ", ", 300), f.Fix))
	return sarifText{fmt.Sprintf("%s. Also in: %s. %s", sarifMessage(f.Message).Text, strings.Join(links, ", "), rest.Text)}
}

func (r Report) sarifLocation(path string, line, endLine int) (place sarifLocation) {
	// Escape colons, or a relative path such as "a:b/SKILL.md" would be read as a URI with the
	// scheme "a".
	place.PhysicalLocation.ArtifactLocation.URI = strings.ReplaceAll((&url.URL{Path: r.fromRepository(path)}).EscapedPath(), ":", "%3A")
	place.PhysicalLocation.Region.StartLine, place.PhysicalLocation.Region.EndLine = line, endLine
	return place
}
