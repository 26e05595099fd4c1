version: v2
clean: true
managed:
  enabled: true
  disable:
    - path: buf/validate
  override:
    - file_option: go_package_prefix
      value: github.com/waystone-games/waystone/gen
inputs:
  - directory: proto
plugins:
  - local: [go, tool, -modfile=tools/gen/go.mod, protoc-gen-go]
    out: gen
    opt: paths=source_relative
  - local: [go, tool, -modfile=tools/gen/go.mod, protoc-gen-connect-go]
    out: gen
    opt: [paths=source_relative, simple]
  - local: [go, tool, -modfile=tools/gen/go.mod, protoc-gen-go-grpc]
    out: gen
    opt: paths=source_relative
