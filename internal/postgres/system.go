package postgres

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// packagedPlaces is where packages put the programs when they keep them off the PATH.
// scripts/need.sh looks in the same places.
var packagedPlaces = []string{
	"/usr/lib/postgresql/*/bin",                      // Debian, Ubuntu
	"/usr/pgsql-*/bin",                               // RHEL, Fedora
	"/usr/libexec/postgresql*",                       // Alpine
	"/usr/lib/postgresql*/bin",                       // SUSE
	"/usr/local/pgsql/bin",                           // built from source
	"/opt/homebrew/opt/postgresql*/bin",              // Homebrew
	"/usr/local/opt/postgresql*/bin",                 // Homebrew on Intel
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin", // Homebrew on Linux
	"/Applications/Postgres.app/Contents/Versions/*/bin",
	"/opt/conda/bin",
	"$CONDA_PREFIX/bin",
	"$CONDA_PREFIX/Library/bin",
	"$HOME/miniforge3/bin",
	"$HOME/miniconda3/bin",
	"$ProgramFiles/PostgreSQL/*/bin",
}

// systemPlaces lists the folders that may hold programs, those on the PATH first.
func systemPlaces() []string {
	var dirs []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) { // like exec.LookPath, never trust the working folder
			dirs = append(dirs, dir)
		}
	}
	for _, place := range packagedPlaces {
		known := true
		pattern := os.Expand(place, func(name string) string {
			value := os.Getenv(name)
			known = value != ""
			return value
		})
		if known {
			matches, _ := filepath.Glob(pattern)
			dirs = append(dirs, matches...)
		}
	}
	return dirs
}

// installCommand returns the command that installs a major version, or for anyMajor the usual one.
func installCommand(major int) string {
	managers := []struct{ program, usual, versioned string }{
		{"apt-get", "sudo apt-get install postgresql", "sudo apt-get install postgresql-%d"},
		{"dnf", "sudo dnf install postgresql-server", "sudo dnf install postgresql%d-server"},
		{"apk", "sudo apk add postgresql", "sudo apk add postgresql%d"},
		{"pacman", "sudo pacman -S postgresql", ""},
		{"brew", "brew install postgresql@17", "brew install postgresql@%d"},
		{"winget", "winget install PostgreSQL.PostgreSQL.17", "winget install PostgreSQL.PostgreSQL.%d"},
	}
	for _, m := range managers {
		if _, err := exec.LookPath(m.program); err != nil {
			continue
		}
		if major == anyMajor {
			return m.usual
		}
		if m.versioned != "" {
			return fmt.Sprintf(m.versioned, major)
		}
	}
	return "see https://www.postgresql.org/download/"
}

// cacheDir returns the folder for fetched builds, or "" if there is none.
// Root's own will not do, because the user it borrows cannot enter it.
func cacheDir() string {
	if os.Geteuid() == 0 {
		return "/var/cache/waystone"
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "waystone")
}
