# Paths are relative, so that a folder with spaces in its name works.
BUF      := go tool -modfile=tools/buf/go.mod buf
GOLANGCI := go tool -modfile=tools/lint/go.mod golangci-lint
TEMPL    := go tool -modfile=tools/gen/go.mod templ

.PHONY: run build test seeds bench generate generate-proto generate-ent generate-templ lint breaking protodeps

## run: start a private Postgres and the server. Pass flags as ARGS="--listen :8080".
run: build
	@[ -n "$$WAYSTONE_DATABASE_URL" ] || scripts/need.sh --optional postgres
	@exec bin/waystone serve $(ARGS)

build:
	go build -o bin/waystone ./cmd/waystone

## test: run the short suite, on real Postgres and in Chromium. FULL=1 runs every test at its full size.
# The tests trade memory for less collecting of garbage, and leave vet to make lint. Many of them
# wait for timers, so it takes four at once to keep two cores busy.
test:
	@scripts/need.sh postgres
	@scripts/need.sh --optional chromium chromium-headless-shell protoc
	@! command -v npm >/dev/null || $(MAKE) --silent node_modules || echo "the tests that need Node will be skipped; run: npm ci" >&2
	GOGC=400 go test -vet=off -parallel 4 -timeout 30m $(if $(FULL),,-short) $(TESTFLAGS) ./...

## seeds: play 10,000 seeds of each run at random, where make test plays a sample.
seeds:
	go test ./internal/rules/run -run 'TestEveryRandomRun|TestEveryMap' -timeout 30m -seeds 10000

## bench: measure durable actions a second against pgbench. The last line is JSON.
bench: build
	@scripts/need.sh postgres
	@go run ./internal/bench $(ARGS)

## faults: break servers under load, and check what is stored. Pass flags as ARGS="-seed 7".
.PHONY: faults
faults:
	@scripts/need.sh postgres pgbouncer
	go test ./internal/faults -v -count=1 -timeout 60m -full $(ARGS)

VERSION   ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
.PHONY: release fixtures

## release: write an archive for each of PLATFORMS into dist/.
release:
	scripts/release.sh $(VERSION) $(PLATFORMS)

## fixtures: store a database and packs that every later release must read. Give VERSION=v1.2.0.
fixtures:
	@echo $(VERSION) | grep -Eq '^v[0-9]+\.[0-9]+\.[0-9]+$$' || { echo "name the release: make fixtures VERSION=v1.2.0" >&2; exit 2; }
	@scripts/need.sh postgres
	go test ./internal/upgrade -count=1 -run TestRecord -record $(VERSION)
	go test ./internal/upgrade -count=1 -run TestEvery

## generate: rebuild all that follows from proto/, ent/schema and the .templ files.
generate: generate-proto generate-ent generate-templ

generate-proto: protodeps node_modules
	$(BUF) format -w proto
	$(BUF) generate
	$(BUF) generate --template buf.gen.state.yaml
	$(BUF) build proto --path proto/waystone/content --exclude-imports --as-file-descriptor-set -o internal/pack/schema/content.binpb
	$(BUF) generate --template sdk/typescript/buf.gen.yaml
	$(BUF) build proto -o - | go run -C tools/gen ./sdkgen ../../sdk

generate-ent:
	go build -C tools/gen -o ../../.build/bin/ entgo.io/ent/cmd/ent
	.build/bin/ent generate --feature sql/lock,sql/upsert,sql/execquery ./ent/schema

generate-templ:
	$(TEMPL) fmt console
	$(TEMPL) generate

## lint: check the protos, the Go, the TypeScript SDK and the console's scripts.
lint: protodeps node_modules breaking
	$(BUF) lint proto
	$(GOLANGCI) run
	npm run --silent lint

## breaking: check that the protos break no client, pack or stored state of the newest release.
breaking: protodeps
	@scripts/breaking.sh $(BUF)

# The protos of others that we import, printed from their Go packages, so that buf needs no registry.
protodeps:
	cd tools/gen && go run ./protodeps ../../.build/protodeps

node_modules: package-lock.json
	npm ci
	@touch node_modules
