version: "2"

run:
  timeout: 10m
  build-tags: [broker]

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)'
      - linters: [errcheck]
        path: _test\.go$
        text: '\.Close` is not checked'
      - linters: [errcheck]
        text: 'fmt\.Fprint(f|ln)?` is not checked'

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/laurel/laurel

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
