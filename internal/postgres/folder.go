package postgres

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// folder is the absolute path of a data folder.
type folder string

func makeFolder(dir string) (folder, error) {
	if dir == "" {
		return "", errors.New("no data folder was named; pass --data")
	}
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", folder(dir).unusable(err)
	}
	if err := os.MkdirAll(abs, 0o700); err != nil {
		return "", folder(abs).unusable(err)
	}
	return folder(abs), nil
}

func (f folder) join(name string) string { return filepath.Join(string(f), name) }
func (f folder) cluster() string         { return f.join("postgres") }
func (f folder) lock() string            { return f.join("postgres.lock") }
func (f folder) log() string             { return f.join("postgres.log") }

// major returns the major version of Postgres that made the cluster, or anyMajor if there is no cluster yet.
func (f folder) major() (int, error) {
	entries, err := os.ReadDir(f.cluster())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, f.unusable(err)
	}
	if len(entries) == 0 {
		return anyMajor, nil
	}
	text, err := os.ReadFile(filepath.Join(f.cluster(), "PG_VERSION"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, f.unusable(err)
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || major < oldestMajor {
		return 0, fmt.Errorf("%s is not a postgres cluster that waystone can use; move it away or pass another --data", f.cluster())
	}
	return major, nil
}

// unusable words a failure to read or write in the folder.
func (f folder) unusable(err error) error {
	return fmt.Errorf("cannot use the data folder %s: %w; fix that or pass another --data", f, err)
}

// pidFile is what a server says of itself in postmaster.pid. A line it has yet to write is empty.
type pidFile struct{ pid, socketDir, status string }

func pidFilePath(cluster string) string { return filepath.Join(cluster, "postmaster.pid") }

func readPIDFile(cluster string) pidFile {
	text, _ := os.ReadFile(pidFilePath(cluster))
	var lines [8]string
	copy(lines[:], strings.Split(string(text), "\n"))
	return pidFile{
		pid:       strings.TrimSpace(lines[0]),
		socketDir: strings.TrimSpace(lines[4]),
		status:    strings.TrimSpace(lines[7]),
	}
}
