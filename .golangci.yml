version: "2"

run:
  build-tags: [apiserver, container, dist]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - gocyclo
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    misspell:
      ignore-rules: [mosquitto]
    depguard:
      rules:
        # Each wing imports only itself and the wings before it, as docs/architecture.md draws them.
        lib:
          files: ["**/internal/lib/**"]
          list-mode: lax
          deny: &inside [{pkg: github.com/podmend/podmend/internal/, desc: a wing imports only the wings before it}]
          allow: [&lib github.com/podmend/podmend/internal/lib]
        manifest:
          files: ["**/internal/manifest/**"]
          list-mode: lax
          deny: *inside
          allow: [*lib, &manifest github.com/podmend/podmend/internal/manifest]
        facts:
          files: ["**/internal/facts/**"]
          list-mode: lax
          deny: *inside
          allow: [*lib, *manifest, &facts github.com/podmend/podmend/internal/facts]
        model:
          files: ["**/internal/model/**"]
          list-mode: lax
          deny: *inside
          allow: [*lib, *manifest, *facts, &model github.com/podmend/podmend/internal/model]
        config:
          files: ["**/internal/config/**"]
          list-mode: lax
          deny: *inside
          allow: [*lib, *manifest, *facts, *model, &config github.com/podmend/podmend/internal/config]
        rules:
          files: ["**/internal/rules/**", "!$test"] # the fixtures run through the engine
          list-mode: lax
          deny: *inside
          allow: [*lib, *manifest, *facts, *model, *config, &rules github.com/podmend/podmend/internal/rules]
        engine:
          files: ["**/internal/engine/**"]
          list-mode: lax
          deny: *inside
          allow: [*lib, *manifest, *facts, *model, *config, *rules, &engine github.com/podmend/podmend/internal/engine]
        input:
          files: ["**/internal/input/**"]
          list-mode: lax
          deny: *inside
          allow: [*lib, *manifest, *facts, *model, *config, *rules, *engine, &input github.com/podmend/podmend/internal/input]
        output:
          files: ["**/internal/output/**"]
          list-mode: lax
          deny: *inside
          allow: [*lib, *manifest, *facts, *model, *config, *rules, *engine, *input, &output github.com/podmend/podmend/internal/output]
        app:
          files: ["**/internal/app/**"]
          list-mode: lax
          deny: *inside
          allow: [*lib, *manifest, *facts, *model, *config, *rules, *engine, *input, *output, &app github.com/podmend/podmend/internal/app]
        start-up:
          files: ["**/internal/**", "!$test"]
          deny:
            - pkg: sigs.k8s.io/kustomize/kyaml/fn/framework
              desc: its imports compile regular expressions at each start of the command
    exhaustive:
      default-signifies-exhaustive: true
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/podmend/podmend]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
