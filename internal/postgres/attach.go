package postgres

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Attach returns the URL of the cluster that another process is running in a data folder, or ""
// if none is. It waits for one that is starting, and unsets the PG* variables as [Start] does.
func Attach(ctx context.Context, dir string) (url string, err error) {
	unsetPGVariables()
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", folder(dir).unusable(err)
	}
	for f := folder(abs); held(f); {
		if text, _ := os.ReadFile(f.lock()); strings.Count(string(text), "\n") == 2 {
			return strings.Split(string(text), "\n")[1], nil
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return "", nil
}

func held(f folder) bool {
	file, err := os.OpenFile(f.lock(), os.O_RDWR, 0)
	if err != nil {
		return false
	}
	defer (&lock{file}).release()
	return errors.Is(tryLock(file), errLocked)
}
