module github.com/overlap-lint/overlap

go 1.26.0

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7
	github.com/cucumber/gherkin/go/v42 v42.0.1
	github.com/cucumber/messages/go/v34 v34.2.0
	github.com/hbollon/go-edlib v1.8.0
	github.com/yuin/goldmark/v2 v2.1.16
	go.yaml.in/yaml/v3 v3.0.6
	golang.org/x/text v0.45.0
	mvdan.cc/sh/v3 v3.14.1
)

require github.com/google/uuid v1.6.0 // indirect
