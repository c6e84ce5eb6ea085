export TOOLS ?= $(HOME)/.cache/chromiumfish-mcp-dev
export LINT_VERSION := 2.12.2
export GORELEASER_VERSION := 2.11.2
export NATS_VERSION := 2.14.10
# The linter's cache names files by full path, so checkouts must not share one.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache
NODE := browser/browsertest/node
PEERS := browser/browsertest/peers
CLIENTS := browser/browsertest/clients
CHECKERS := browser/browsertest/conformance
CONSENT_LIBRARIES := browser/browsertest/consent
GORELEASER := $(TOOLS)/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser
PACK := go run ./cmd/pack dist LICENSE NOTICE bin/THIRD_PARTY_LICENSES.txt
SCRIPTS := '**/*.{js,mjs}' '!**/testdata/**'
GO_TEST := go test -race -vet=off -timeout 15m
FIRST_HALF := ^Test[A-H]
LONG := ^TestLong

.PHONY: build setup demo lint compat format docs fuzz soak dist dist-local
.PHONY: bench bench-stealth bench-fleet bench-articles
.PHONY: test test-tools-first test-tools-second test-others test-long test-live test-dist test-clients test-conformance

build:
	CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/chromiumfish-mcp

setup:
	@.ci/setup test
	@$(MAKE) -s $(NODE)/node_modules

%/node_modules: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund && touch node_modules

demo: build
	@.ci/setup browser
	go run ./cmd/demo bin/chromiumfish-mcp

# The tests of tools take turns on one browser and mostly wait for it, so two halves run beside the other packages.
test: setup
	go build -race ./...
	@$(MAKE) --no-print-directory -j3 -k test-tools-first test-tools-second test-others

test-tools-first:
	$(GO_TEST) -run '$(FIRST_HALF)' ./tools

test-tools-second:
	$(GO_TEST) -skip '$(FIRST_HALF)|$(LONG)' ./tools

# The slow package goes first.
test-others:
	$(GO_TEST) -skip '$(LONG)' ./cmd/chromiumfish-mcp $$(go list ./... | grep -v '/tools$$')

# More libraries, larger inputs and longer runs than fit in CI's ten minutes.
test-long: setup $(CONSENT_LIBRARIES)/node_modules
	go test -race -vet=off -tags long -timeout 40m -run '$(LONG)' ./...

# Needs the internet: it downloads the real ChromiumFish release.
test-live:
	go test -tags live -count 1 -timeout 30m -run Live ./download ./cmd/chromiumfish-mcp

lint: compat
	@.ci/setup lint
	@$(MAKE) -s $(NODE)/node_modules
	go mod download github.com/quasilyte/go-ruleguard/dsl
	$(TOOLS)/golangci-lint-$(LINT_VERSION)/bin/golangci-lint run
	$(NODE)/node_modules/.bin/prettier --check --log-level warn $(SCRIPTS)
	$(NODE)/node_modules/.bin/eslint --config .ci/eslint.config.mjs .
	$(NODE)/node_modules/.bin/tsc -p browser/js
	$(NODE)/node_modules/.bin/tsc -p tools/internal/liveview/page
	$(NODE)/node_modules/.bin/tsc -p cmd/internal/coherence/page
	go run ./cmd/crosscheck ./cmd/chromiumfish-mcp

# Compares the Go API, the tools and the flags with each stored release.
compat:
	go run ./cmd/compat

format:
	@$(MAKE) -s $(NODE)/node_modules
	go fmt ./...
	$(NODE)/node_modules/.bin/prettier --write --log-level warn $(SCRIPTS)

# Rewrites the generated reference pages and the stored tool list.
docs:
	UPDATE=1 go test -count 1 -run Reference ./browser/internal/fault ./tools ./cmd/chromiumfish-mcp

fuzz:
	for p in internal/selector internal/keys internal/glob guard; do go test -run NONE -fuzz . -fuzztime 20s ./browser/$$p || exit 1; done

soak: setup
	go test -tags soak -count 1 -timeout 30m -run Soak -v ./tools $(ARGS)

bench: build
	@.ci/setup bench
	@$(MAKE) -s $(PEERS)/node_modules
	go run ./cmd/bench -server bin/chromiumfish-mcp -peers $(PEERS) $(ARGS)

bench-stealth: build
	@.ci/setup bench
	@$(MAKE) -s $(NODE)/node_modules $(PEERS)/node_modules
	go run ./cmd/bench-stealth -server bin/chromiumfish-mcp -peers $(PEERS) $(ARGS)

# A coordinator, a broker and workers that load nothing. A million URLs take some minutes.
bench-fleet:
	@.ci/setup nats
	go test -run NONE -bench Fleet -benchtime $(or $(URLS),1000000)x -timeout 1h ./browser/crawl

# PAGES is a folder of saved articles, as docs/performance.md describes.
bench-articles: build
	@.ci/setup browser
	go run ./cmd/bench-articles -server bin/chromiumfish-mcp $(ARGS) $(PAGES)

dist:
	@.ci/setup dist
	$(GORELEASER) release --clean --snapshot
	$(PACK)

# The npm packages, the bundle and server.json for this platform alone.
dist-local:
	@.ci/setup dist
	$(GORELEASER) build --clean --snapshot --single-target
	$(PACK)

# Installs and runs what `make dist` or `make dist-local` has left in dist/.
test-dist: $(CLIENTS)/node_modules
	@.ci/setup browser
	go test -tags dist -count 1 -run Dist ./cmd/pack

# Linux only. The clients would call their makers, so they run where there is only loopback.
test-clients: $(CLIENTS)/node_modules
	@.ci/setup clients
	go test -tags clients -count 1 -run RealClient -exec $(CURDIR)/.ci/loopback-only -v ./cmd/chromiumfish-mcp

# Linux only, for the same reason. The checkers need Node.js 22 or later.
test-conformance: $(CHECKERS)/node_modules
	@.ci/setup clients
	@node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' || { echo "Please install Node.js 22 or later" >&2; exit 1; }
	go test -tags conformance -count 1 -run Conformance -exec $(CURDIR)/.ci/loopback-only -v ./cmd/chromiumfish-mcp
