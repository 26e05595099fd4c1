version: v2
modules:
  - path: proto
  # protovalidate's schema, printed by `make generate` from the version in go.mod.
  - path: .build/protodeps
lint:
  use:
    - STANDARD
    - COMMENT_ENUM
    - COMMENT_RPC
    - COMMENT_SERVICE
breaking:
  use:
    - FILE
