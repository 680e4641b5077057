VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BUILD := -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
TOOLS := $(CURDIR)/.tools
export CGO_ENABLED := 0

GOLANGCI_LINT := $(TOOLS)/golangci-lint-v2.15.0/golangci-lint
ACTIONLINT := $(TOOLS)/actionlint-v1.7.12/actionlint
LINTERS := $(TOOLS)/ruff-0.17.8-mypy-2.5.0/bin
JSCPD := $(TOOLS)/jscpd-5.4.3/node_modules/.bin/jscpd
PYTHON := $(TOOLS)/peers/bin/python

.PHONY: build install test lint lint-python docs fuzz dist mutate-source accuracy fit bench-stages bench-peers bench-growth clean

build:
	go build $(BUILD) -o bin/ ./cmd/overlap

install:
	go install $(BUILD) ./cmd/overlap

test:
	go test ./...

lint: $(GOLANGCI_LINT) $(ACTIONLINT)
	@unformatted=$$(gofmt -l bench calibrate cmd corpus detector mutants); test -z "$$unformatted" || { echo "gofmt -w $$unformatted"; exit 1; }
	go vet ./...
	$(GOLANGCI_LINT) run
	$(ACTIONLINT) docs/workflow.yml
	sed 's|uses: .*/\(.github/actions/gate\)@.*|uses: ./\1|' docs/workflow.yml | $(ACTIONLINT) -stdin-filename docs/workflow.yml -

lint-python: $(LINTERS)/ruff
	$(LINTERS)/ruff check --no-cache --ignore SIM905 bench cmd
	$(LINTERS)/mypy --cache-dir /dev/null --disallow-untyped-defs --ignore-missing-imports bench cmd/overlap/testdata/behave

# Rewrites the example output in README.md and docs/.
# The self-test runs first, so that a broken build's output is never written into the docs.
docs:
	go run ./cmd/overlap --self-test --demo
	go test ./cmd/overlap -run TestDocs -update

FUZZTIME ?= 30s
fuzz:
	@for package in ./corpus ./detector/action ./detector/oracle; do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) || exit 1; \
		done; \
	done

PLATFORMS := linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64 windows_arm64
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		GOOS=$${platform%_*} GOARCH=$${platform#*_} go build $(BUILD) -o dist/files/ ./cmd/overlap; \
		cp README.md dist/files; \
		tar -czf "dist/overlap_$(subst /,-,$(VERSION))_$$platform.tar.gz" -C dist/files .; \
		rm -r dist/files; \
	done
	cd dist && sha256sum *.tar.gz >checksums.txt

MUTANTS ?= 200
SEED ?= 14
EXIT_PATH := cmd/overlap/main.go $(addprefix cmd/overlap/internal/cli/,program.go command.go session.go options.go gate.go harness.go calibrate.go)
mutate-source:
	go run ./cmd/internal/mutatesource -n $(MUTANTS) -seed $(SEED) $(FLAGS) \
		-tests './detector/action ./cmd/overlap/internal/store ./detector ./detector/oracle ./calibrate ./mutants/selftest ./cmd/overlap/internal/cli ./cmd/overlap' corpus detector calibrate $(EXIT_PATH)

CLONES ?= $(TOOLS)/clones
CATALOGS ?= $(TOOLS)/catalogs
ACCURACY := go run ./bench/internal/accuracy -clones '$(CLONES)' -catalogs '$(CATALOGS)'
accuracy: $(JSCPD) $(PYTHON)
	$(ACCURACY) -python '$(PYTHON)' -jscpd '$(JSCPD)'

fit:
	$(ACCURACY) -fit detector/internal/likelihood/weights.txt

bench-stages:
	CATALOG='$(abspath $(CATALOG))' go test ./cmd/overlap ./detector -run '^$$' -bench . -benchmem

# The gate exits with 1 on a catalog that has errors, so hyperfine must accept a failure.
HYPERFINE := hyperfine --ignore-failure --shell none
OVERLAP := $(CURDIR)/bin/overlap
COSINE := $(CURDIR)/bench/internal/cosine.py
bench-peers: build $(JSCPD) $(PYTHON)
	@test -n '$(CATALOG)' || { echo 'usage: make bench-peers CATALOG=folder'; exit 2; }
	cd '$(CATALOG)' && $(HYPERFINE) --warmup 1 --runs 10 \
		-n find "find . -name '*.md' -exec cat {} +" \
		-n overlap '$(OVERLAP)' \
		-n 'overlap prose' '$(OVERLAP) prose' \
		-n jscpd '$(JSCPD) --silent .' \
		-n scikit-learn '$(PYTHON) $(COSINE) .'
	cd '$(CATALOG)' && '$(OVERLAP)' prose --json | '$(PYTHON)' '$(COSINE)' . --compare

CORPORA ?= $(TOOLS)/corpora
GROWTH ?= ordinary-1000 ordinary-10000 ordinary-100000 template-10000 scenarios-10000 scenarios-100000 one-scenario-10000
# The warm-up run measures the peak memory.
bench-growth: build
	set -e; for name in $(GROWTH); do \
		test -d "$(CORPORA)/$$name" || '$(OVERLAP)' bench --write-corpus "$(CORPORA)/$$name" --shape $${name%-*} --sizes $${name##*-}; \
		env time --quiet --format "$$name: %M KiB" '$(OVERLAP)' "$(CORPORA)/$$name" >/dev/null || test $$? = 1; \
		$(HYPERFINE) --runs 3 -n $$name "'$(OVERLAP)' '$(CORPORA)/$$name'"; \
	done

clean:
	rm -rf bin dist .tools

# Each tool's version is in its folder's name.
$(TOOLS)/golangci-lint-%/golangci-lint:
	GOBIN='$(@D)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

$(TOOLS)/actionlint-%/actionlint:
	GOBIN='$(@D)' go install github.com/rhysd/actionlint/cmd/actionlint@$*

$(LINTERS)/ruff:
	python3 -m venv '$(dir $(@D))'
	'$(@D)/pip' install --quiet ruff==0.17.8 mypy==2.5.0

$(TOOLS)/jscpd-%/node_modules/.bin/jscpd:
	npm install --silent --prefix '$(TOOLS)/jscpd-$*' jscpd@$*

$(PYTHON):
	python3 -m venv --clear '$(TOOLS)/peers'
	'$@' -m pip install --quiet -r bench/internal/requirements.txt
