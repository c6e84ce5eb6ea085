version: "2"
run:
  build-tags: [clients, conformance, dist, live, long, soak]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, lll, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    gocritic:
      enabled-checks: [evalOrder, ruleguard]
      settings:
        ruleguard:
          rules: ${config-path}/cmd/internal/gorules/rules.go
          failOn: all
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [cancelled, selectie]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
