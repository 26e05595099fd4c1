#!/bin/sh
# Usage: scripts/release.sh VERSION OS/ARCH...
#
# Writes an archive for each platform into dist/, with SHA256SUMS for all of that version's.
set -eu

version=$1
shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p dist
dist=$PWD/dist

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=waystone_${version}_${os}_$arch
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.release=$version" -o "$stage/$name/" ./cmd/waystone
	cp -R LICENSE README.md docs "$stage/$name"
	if [ "$os" = windows ]; then
		rm -f "$dist/$name.zip"
		(cd "$stage" && zip -qr "$dist/$name.zip" "$name")
	else
		tar -czf "$dist/$name.tar.gz" -C "$stage" "$name"
	fi
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum "waystone_${version}_"*; else shasum -a 256 "waystone_${version}_"*; fi >SHA256SUMS
cat SHA256SUMS
