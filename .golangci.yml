version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - forbidigo
    - gochecknoinits
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - predeclared
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # A buffered writer keeps its first error for Flush.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|log\..*|os\.Exit|print|println)$
          msg: libraries return errors, and never print or exit
  exclusions:
    presets:
      - std-error-handling
    rules:
      - linters: [forbidigo]
        path: ^(bench|cmd)/internal/|^cmd/overlap/main\.go$|example_test\.go$

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/overlap-lint/overlap]
