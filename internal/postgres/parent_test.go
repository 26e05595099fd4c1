//go:build unix

package postgres

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// parentDirVariable makes the test binary stand in for Waystone, on the data folder it names.
const parentDirVariable = "POSTGRES_TEST_PARENT_DIR"

func TestMain(m *testing.M) {
	if dir := os.Getenv(parentDirVariable); dir != "" {
		if err := actAsParent(dir); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// actAsParent prints the cluster's URL, and runs it until standard input closes.
func actAsParent(dir string) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	var c *Cluster
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread that calls Start exits
		var err error
		c, err = Start(context.Background(), options(dir))
		started <- err
	}()
	if err := <-started; err != nil {
		return err
	}
	fmt.Println(c.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
	return c.Stop()
}

// startParent runs a cluster from another process, which leads its own group as it would in a terminal.
func startParent(t *testing.T, binary, dir string, as *syscall.Credential) (pid int, url string) {
	t.Helper()
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), binary)
	cmd.Env = append(os.Environ(), parentDirVariable+"="+dir)
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: as}
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	if !strings.HasPrefix(line, "postgres://") {
		t.Fatalf("the parent said %q", line)
	}
	return cmd.Process.Pid, strings.TrimSpace(line)
}

func testBinary(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	must(t, err)
	return path
}

func TestSignalsToTheParent(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pid, url := startParent(t, testBinary(t), dir, nil)

	_, err := Start(t.Context(), options(dir))
	wantLine(t, err, "is in use", fmt.Sprint("pid ", pid))

	must(t, syscall.Kill(-pid, syscall.SIGINT)) // Ctrl-C
	query(t, url, "CREATE TABLE heroes AS SELECT 'Åsa' AS name")

	// Each start must wait for the postgres before it, so it succeeds only if that one has gone.
	for range 3 {
		must(t, syscall.Kill(pid, syscall.SIGKILL))
		pid, url = startParent(t, testBinary(t), dir, nil)
		wantValue(t, url, "SELECT name FROM heroes", "Åsa")
	}
}

func TestRootInAPrivateFolder(t *testing.T) {
	needRoot(t)
	t.Parallel()
	home := t.TempDir()
	must(t, os.Chmod(home, 0o700))
	o := options(filepath.Join(home, "my game", ".waystone"))
	c := start(t, o)

	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.server.pid()))
	must(t, err)
	if !strings.Contains(string(status), "CapPrm:\t0000000000000000") {
		t.Errorf("postgres has capabilities:\n%s", status)
	}
	for dir := o.Dir; dir != filepath.Dir(home); dir = filepath.Dir(dir) {
		info, err := os.Stat(dir)
		must(t, err)
		if info.Mode().Perm() != 0o700 || ownerOf(dir).Uid != 0 {
			t.Errorf("%s was opened up", dir)
		}
	}

	// A copy made by root belongs to root, and must hold all the data.
	query(t, c.URL(), "CREATE TABLE heroes AS SELECT 'Åsa' AS name")
	must(t, c.Stop())
	backup := filepath.Join(home, "backup")
	must(t, os.CopyFS(backup, os.DirFS(o.Dir)))
	wantValue(t, start(t, options(backup)).URL(), "SELECT name FROM heroes", "Åsa")
}

func TestRootAndAnOrdinaryUserShareAFolder(t *testing.T) {
	needRoot(t)
	t.Parallel()
	nobody, err := user.Lookup("nobody")
	must(t, err)
	uid, err := strconv.Atoi(nobody.Uid)
	must(t, err)
	home := publicDir(t)
	must(t, os.Chown(home, uid, uid))
	binary, dir := filepath.Join(home, "waystone"), filepath.Join(home, "data")
	must(t, exec.CommandContext(t.Context(), "install", testBinary(t), binary).Run())

	t.Run("the user makes it", func(t *testing.T) {
		_, url := startParent(t, binary, dir, &syscall.Credential{Uid: uint32(uid), Gid: uint32(uid)})
		query(t, url, "CREATE TABLE heroes AS SELECT 'Åsa' AS name")
	})
	wantValue(t, start(t, options(dir)).URL(), "SELECT name FROM heroes", "Åsa")
	if owner := ownerOf(folder(dir).cluster()); owner.Uid != uint32(uid) {
		t.Errorf("root gave the user's cluster to uid %d", owner.Uid)
	}
}
