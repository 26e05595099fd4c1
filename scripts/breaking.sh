#!/bin/sh
# Usage: scripts/breaking.sh BUF...
#
# Compares the protos with those of the newest release that HEAD descends from. A release is a tag
# such as v1.2.3. BUF is the command that runs buf.
set -eu

tag=$(git tag --merged HEAD --sort=-version:refname 2>/dev/null | grep -E '^v[0-9]+\.[0-9]+\.[0-9]+$' | head -n 1)
if [ -z "$tag" ]; then
	if [ "$(git rev-parse --is-shallow-repository 2>/dev/null)" = true ]; then
		echo "buf breaking: this clone is shallow and shows no release; to be sure, run: git fetch --unshallow --tags"
	else
		echo "buf breaking: there is no release tag to compare with"
	fi
	exit 0
fi

# The imports are not in git, so the release is unpacked beside a copy of today's.
release=$(mktemp -d)
trap 'rm -rf "$release"' EXIT
git archive "$tag" buf.yaml proto | tar -x -C "$release"
mkdir "$release/.build"
cp -R .build/protodeps "$release/.build"
echo "buf breaking: comparing with $tag"
"$@" breaking proto --against "$release/proto"
