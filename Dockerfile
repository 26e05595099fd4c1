FROM --platform=$BUILDPLATFORM golang:1.26 AS build
ARG TARGETOS TARGETARCH VERSION=dev
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.release=$VERSION" -o /waystone ./cmd/waystone

# The image has no Postgres, so it needs WAYSTONE_DATABASE_URL.
FROM alpine:3
COPY --from=build /waystone /usr/local/bin/waystone
USER 65532:65532
ENV WAYSTONE_LISTEN=:7420 WAYSTONE_LOG_FORMAT=json WAYSTONE_NO_POSTGRES_DOWNLOAD=true WAYSTONE_DATA=/tmp/waystone
EXPOSE 7420
ENTRYPOINT ["waystone"]
CMD ["serve"]
