version: "2"

run:
  build-tags: [e2e]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [retoma]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - intrange
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets: [std-error-handling]
  settings:
    # Imports point down the layers of docs/architecture.md, never up.
    depguard:
      rules:
        text:
          list-mode: lax
          files: ["**/internal/{fault,frontmatter,lang,plain,redact,shell,textblock,words}/**", "!$test"]
          deny:
            - { pkg: retoma/internal, desc: the text layer is the lowest }
            - { pkg: os, desc: the text layer does no I/O }
          allow: [retoma/internal/fault, retoma/internal/lang, retoma/internal/plain]
        logic:
          list-mode: lax
          files: ["**/internal/{brief,evidence,failure,guard,record,view}/**", "!$test"]
          deny:
            - { pkg: retoma/internal, desc: pure logic imports only its own layer and text }
            - { pkg: os, desc: pure logic does no I/O }
          allow:
            - retoma/internal/brief
            - retoma/internal/evidence
            - retoma/internal/failure
            - retoma/internal/fault
            - retoma/internal/frontmatter
            - retoma/internal/guard
            - retoma/internal/lang
            - retoma/internal/plain
            - retoma/internal/record
            - retoma/internal/redact
            - retoma/internal/shell
            - retoma/internal/textblock
            - retoma/internal/words
        edges:
          files: ["**/internal/{agent,config,disk,gitrepo,index,journal,standin,store}/**", "!$test"]
          deny:
            - { pkg: retoma/internal/continuity, desc: an edge does not import a use case }
            - { pkg: retoma/internal/doctor, desc: an edge does not import a use case }
            - { pkg: retoma/internal/importer, desc: an edge does not import a use case }
            - { pkg: retoma/internal/probe, desc: an edge does not import a use case }
            - { pkg: retoma/internal/setup, desc: an edge does not import a use case }
        below-fronts:
          files: ["**/internal/**", "!**/internal/{cli,hook,mcp}/**", "!$test"]
          deny:
            - { pkg: retoma/internal/cli, desc: only main imports a front }
            - { pkg: retoma/internal/hook, desc: only main imports a front }
            - { pkg: retoma/internal/mcp, desc: only main imports a front }
