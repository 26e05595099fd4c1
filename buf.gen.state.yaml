# Every action encodes a character's whole state, so that alone gets generated codecs in place of reflection.
version: v2
managed:
  enabled: true
  disable:
    - path: buf/validate
  override:
    - file_option: go_package_prefix
      value: github.com/waystone-games/waystone/gen
inputs:
  - directory: proto
    paths: [proto/waystone/state]
    exclude_paths: [proto/waystone/state/v1/controls.proto, proto/waystone/state/v1/journal.proto]
plugins:
  - local: [go, tool, -modfile=tools/gen/go.mod, protoc-gen-go-vtproto]
    out: gen
    opt: [paths=source_relative, features=marshal+unmarshal+size]
    strategy: all
