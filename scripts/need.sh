#!/bin/sh
# Usage: scripts/need.sh [--optional] NAME...
#
# Makes sure that each NAME (postgres, pgbouncer, chromium, chromium-headless-shell, protoc, godot3-server, tiled)
# is present, and is silent if it is.
# Otherwise installs it from the system's packages or, failing that, prints the
# command to run and exits 1; with --optional, 0.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" -eq 0 ]; }

# Root runs Postgres as another user, who must be able to reach the programs.
others_can_enter() (
	cd -P "$1" || exit
	until [ "$PWD" = / ]; do
		[ -n "$(find . -prune -perm -001)" ] && cd .. || exit
	done
)

postgres_in() {
	for dir; do
		[ -x "$dir/postgres" ] && [ -x "$dir/initdb" ] || continue
		if ! is_root || others_can_enter "$dir"; then return 0; fi
	done
	return 1
}

# The same places as in internal/postgres/system.go, then the builds that Waystone has fetched.
has_postgres() (
	IFS=:
	# shellcheck disable=SC2086 # PATH is split on purpose
	postgres_in "${WAYSTONE_POSTGRES_BIN:-}" $PATH \
		/usr/lib/postgresql/*/bin \
		/usr/pgsql-*/bin \
		/usr/libexec/postgresql* \
		/usr/lib/postgresql*/bin \
		/usr/local/pgsql/bin \
		/opt/homebrew/opt/postgresql*/bin \
		/usr/local/opt/postgresql*/bin \
		/home/linuxbrew/.linuxbrew/opt/postgresql*/bin \
		/Applications/Postgres.app/Contents/Versions/*/bin \
		/opt/conda/bin \
		"${CONDA_PREFIX:-}/bin" \
		"${HOME:-}/miniforge3/bin" \
		"${HOME:-}/miniconda3/bin" \
		"${XDG_CACHE_HOME:-${HOME:-}/.cache}"/waystone/postgres-*/bin \
		"${HOME:-}"/Library/Caches/waystone/postgres-*/bin \
		/var/cache/waystone/postgres-*/bin
)

has_chromium() {
	has chromium || has chromium-browser || has google-chrome || has google-chrome-stable ||
		[ -d /Applications/Chromium.app ] || [ -d "/Applications/Google Chrome.app" ]
}

present() {
	case $1 in
	postgres) has_postgres ;;
	pgbouncer) has pgbouncer || has /usr/sbin/pgbouncer ;;
	chromium) has_chromium ;;
	# It only makes the tests quicker, so it is not missed where there is no such package.
	chromium-headless-shell) has "$1" || ! apt-cache show "$1" >/dev/null 2>&1 ;;
	protoc | godot3-server | tiled) has "$1" ;;
	*)
		echo "usage: $0 [--optional] postgres|pgbouncer|chromium|chromium-headless-shell|protoc|godot3-server|tiled..." >&2
		exit 2
		;;
	esac
}

package_manager() {
	for candidate in apt-get dnf apk pacman brew; do
		if has "$candidate"; then
			echo "$candidate"
			return
		fi
	done
}

# install_command NAME prints the command that installs NAME, without sudo.
install_command() {
	case $manager:$1 in
	dnf:postgres) package="postgresql-server postgresql-contrib" ;;
	brew:postgres) package=postgresql@17 ;;
	*:postgres) package=postgresql ;;
	brew:chromium) package="--cask chromium" ;;
	apt-get:protoc | dnf:protoc) package=protobuf-compiler ;;
	*:protoc) package=protobuf ;;
	*) package=$1 ;;
	esac
	case $manager in
	apt-get | dnf) echo "$manager install -y $package" ;;
	apk) echo "apk add $package" ;;
	pacman) echo "pacman -S --needed --noconfirm $package" ;;
	brew) echo "brew install $package" ;;
	esac
}

needs_sudo() { [ "$manager" != brew ] && ! is_root; }

# sudo may ask for a password only when there is someone to answer.
can_sudo() { has sudo && { sudo -n true 2>/dev/null || { [ -t 0 ] && [ -t 2 ]; }; }; }

privileged() {
	if needs_sudo; then sudo env "$@"; else env "$@"; fi </dev/null >&2
}

try_install() {
	[ -n "$manager" ] || return 1
	if needs_sudo && ! can_sudo; then return 1; fi
	echo "installing $1 with $manager" >&2
	if [ "$manager" = apt-get ]; then
		privileged apt-get update -qq || true # one broken source need not stop the install
	fi
	# shellcheck disable=SC2046 # the command is split on purpose
	privileged DEBIAN_FRONTEND=noninteractive $(install_command "$1")
}

advice() {
	if [ -z "$manager" ]; then
		echo "install it with your system's package manager"
		return
	fi
	sudo=
	if needs_sudo; then sudo="sudo "; fi
	update=
	if [ "$manager" = apt-get ]; then update="${sudo}apt-get update && "; fi
	echo "run: $update$sudo$(install_command "$1")"
}

failure=1
if [ "${1:-}" = --optional ]; then
	failure=0
	shift
fi

manager=$(package_manager)
status=0
for name; do
	if present "$name" || { try_install "$name" && present "$name"; }; then continue; fi
	echo "$name is not installed; $(advice "$name")" >&2
	status=$failure
done
exit "$status"
