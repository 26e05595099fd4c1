# Run from the repository's root, by make generate.
version: v2
clean: true
inputs:
  - directory: proto
    paths: [proto/waystone/v1, proto/waystone/content]
  - directory: .build/protodeps
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: sdk/typescript/src/gen
    strategy: all
    opt: [target=ts, import_extension=js]
