package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// lockPatience covers the moment between a process being killed and the system closing its files.
const lockPatience = 500 * time.Millisecond

// errLocked means that another open file, in this process or any other, holds the lock.
var errLocked = errors.New("locked")

// lock is the right to run the cluster in a data folder. The system takes it
// back when its process dies, so the file left behind means nothing.
type lock struct{ file *os.File }

func lockFolder(ctx context.Context, f folder) (*lock, error) {
	file, err := os.OpenFile(f.lock(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, f.unusable(err)
	}
	if err := awaitLock(ctx, file, lockPatience); err != nil {
		_ = file.Close()
		if errors.Is(err, errLocked) {
			return nil, fmt.Errorf("the data folder %s is in use by %s; stop it or pass another --data", f, holder(f))
		}
		return nil, f.unusable(err)
	}
	// The pid only improves the message above.
	_ = file.Truncate(0)
	_, _ = fmt.Fprintln(file, os.Getpid())
	return &lock{file}, nil
}

// announce adds the line that [Attach] waits for.
func (l *lock) announce(url string) error {
	_, err := fmt.Fprintln(l.file, url)
	return err
}

// release unlocks before it closes, because a child between fork and exec shares the file.
func (l *lock) release() {
	_ = unlock(l.file)
	_ = l.file.Close()
}

func holder(f folder) string {
	text, _ := os.ReadFile(f.lock())
	first, _, _ := strings.Cut(string(text), "\n")
	if pid, err := strconv.Atoi(first); err == nil {
		return fmt.Sprintf("another waystone (pid %d)", pid)
	}
	return "another waystone"
}

// awaitLock locks file, or returns errLocked once patience or ctx runs out.
func awaitLock(ctx context.Context, file *os.File, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		if err := tryLock(file); !errors.Is(err, errLocked) {
			return err
		}
		select {
		case <-ctx.Done():
			return errLocked
		case <-time.After(pollInterval):
		}
	}
}
