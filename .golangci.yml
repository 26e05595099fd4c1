version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - modernize
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    forbidigo:
      forbid:
        - pattern: ^(time\.(Now|Since|Until|Sleep)|rand\..*)$
          msg: time and chance reach the rules only through a Turn
    # Imports run one way: gen, rules, pack and sim, store, services, console, cmd.
    depguard:
      rules:
        rules:
          list-mode: lax
          files: ["**/internal/rules/**", "!$test"]
          allow:
            - github.com/waystone-games/waystone/gen
            - github.com/waystone-games/waystone/internal/rules
          deny:
            - {pkg: github.com/waystone-games/waystone, desc: the rules import only generated messages}
            - {pkg: os, desc: the rules do no I/O}
            - {pkg: net, desc: the rules do no I/O}
        content:
          files: ["**/internal/pack/**", "**/internal/sim/**", "**/internal/lab/**", "**/internal/tilemap/**", "**/internal/npclines/**", "!$test"]
          deny:
            - {pkg: github.com/waystone-games/waystone/ent, desc: packs and simulations know no database}
            - {pkg: github.com/waystone-games/waystone/internal/store, desc: packs and simulations know no database}
            - {pkg: github.com/waystone-games/waystone/services, desc: imports run one way}
            - {pkg: github.com/waystone-games/waystone/console, desc: imports run one way}
        store:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - {pkg: github.com/waystone-games/waystone/services, desc: imports run one way}
            - {pkg: github.com/waystone-games/waystone/console, desc: imports run one way}
        services:
          files: ["**/services/**", "!$test"]
          deny:
            - {pkg: github.com/waystone-games/waystone/ent, desc: services go through the store}
            - {pkg: github.com/waystone-games/waystone/console, desc: imports run one way}
        sdk:
          list-mode: lax
          files: ["**/sdk/go/**", "!$test"]
          allow:
            - github.com/waystone-games/waystone/gen
            - github.com/waystone-games/waystone/sdk/go
          deny:
            - {pkg: github.com/waystone-games/waystone, desc: a game that imports the SDK links none of the server}
        console:
          files: ["**/console/**", "!$test"]
          deny:
            - {pkg: github.com/waystone-games/waystone/ent, desc: the console only calls the API}
            - {pkg: github.com/waystone-games/waystone/internal/store, desc: the console only calls the API}
  exclusions:
    paths: [node_modules]
    rules:
      - {linters: [forbidigo], path-except: ^internal/rules/}
      - {linters: [forbidigo], path: _test\.go$}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/waystone-games/waystone]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
