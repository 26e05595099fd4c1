package postgres

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const pollInterval = 10 * time.Millisecond

// tuning is written to postgresql.conf once, so that an operator can change it.
// What Waystone relies on is passed on the command line, which overrides that file.
const tuning = `
# Waystone's starting values. Edit them freely, then restart it.
max_connections = 250
shared_buffers = 128MB
max_wal_size = 1GB
jit = off
log_checkpoints = off
`

// stagingPrefix starts the name of a cluster that initdb has not finished.
const stagingPrefix = "postgres.new-"

// inheritedCluster is the path by which a child on Linux reaches the first of its extra files.
const inheritedCluster = "/proc/self/fd/3"

// launcher runs the Postgres programs on a locked data folder.
type launcher struct {
	folder   folder
	programs programs
	endpoint *endpoint
	user     account
	log      *logFile
	volatile bool
}

// initdb builds a cluster under another name and then renames it, so that
// however it is interrupted, the folder has a whole cluster or none.
func (l launcher) initdb(ctx context.Context) error {
	l.removeStaging()
	defer l.removeStaging()
	staging, err := os.MkdirTemp(string(l.folder), stagingPrefix)
	if err != nil {
		return l.folder.unusable(err)
	}

	args := append(l.endpoint.initdbArgs(), "--username="+superuser, "--encoding=UTF8", "--locale=C", "--data-checksums")
	if l.volatile {
		args = append(args, "--no-sync")
	}
	p, err := l.spawn(ctx, "initdb", staging, args)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		p.abort()
		return ctx.Err()
	case <-p.done:
	}
	if p.err != nil {
		return l.log.explain("cannot create the database", p.err)
	}
	if err := l.install(staging); err != nil {
		return l.folder.unusable(err)
	}
	return nil
}

// removeStaging may fail while an orphaned initdb is still writing. That costs only space.
func (l launcher) removeStaging() {
	entries, _ := os.ReadDir(string(l.folder))
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), stagingPrefix) {
			_ = os.RemoveAll(l.folder.join(e.Name()))
		}
	}
}

func (l launcher) install(staging string) error {
	conf, err := os.OpenFile(filepath.Join(staging, "postgresql.conf"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = conf.WriteString(tuning)
	if err := cmp.Or(err, conf.Sync(), conf.Close()); err != nil {
		return err
	}

	_ = os.Remove(l.folder.cluster()) // an empty folder may be in the way
	if err := os.Rename(staging, l.folder.cluster()); err != nil {
		return err
	}
	// If a power cut undid the rename, the next start would discard the cluster as unfinished.
	dir, err := os.Open(string(l.folder))
	if err != nil {
		return err
	}
	_ = dir.Sync() // not every system can sync a folder
	return dir.Close()
}

// postgres starts the server and waits until it accepts connections.
func (l launcher) postgres(ctx context.Context) (*process, error) {
	durable := strconv.FormatBool(!l.volatile)
	settings := append(l.endpoint.settings(), "fsync="+durable, "full_page_writes="+durable, "synchronous_commit=on")
	var args []string
	for _, s := range settings {
		args = append(args, "-c", s)
	}
	p, err := l.spawn(ctx, "postgres", l.folder.cluster(), args)
	if err != nil {
		return nil, err
	}
	for {
		// Trying to connect instead would fill the log with refusals.
		if said := readPIDFile(l.folder.cluster()); said.pid == strconv.Itoa(p.pid()) && (said.status == "ready" || said.status == "standby") {
			return p, nil
		}
		select {
		case <-ctx.Done():
			p.abort()
			return nil, ctx.Err()
		case <-p.done:
			return nil, l.log.explain("postgres did not start", p.err)
		case <-time.After(pollInterval):
		}
	}
}

// spawn starts a program on a cluster folder. ctx bounds only the wait for that folder.
func (l launcher) spawn(ctx context.Context, program, cluster string, args []string) (*process, error) {
	cmd := exec.CommandContext(context.WithoutCancel(ctx), l.programs.path(program), args...)
	cmd.Stderr = l.log.file
	l.user.apply(cmd)
	release, err := l.handOver(ctx, cmd, cluster)
	if err != nil {
		return nil, err
	}
	defer release()

	p, err := startProcess(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w; reinstall postgres or pass another --postgres-bin", program, err)
	}
	return p, nil
}
