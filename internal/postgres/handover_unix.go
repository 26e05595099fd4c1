//go:build unix

package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// orphanPatience is how long the Postgres of a killed Waystone may take to exit.
const orphanPatience = 30 * time.Second

// handOver points cmd at a cluster folder, once no earlier server is left in it.
// Call release after starting cmd.
//
// The child inherits the folder as an open, locked file, which does two jobs. The lock lasts
// until the last process of that server has exited, which no pid can tell. And on Linux the
// file is a way in that skips the folders above, so that a borrowed user can work under
// root's home with no capability, mount or change of permissions.
func (l launcher) handOver(ctx context.Context, cmd *exec.Cmd, cluster string) (release func(), err error) {
	if err := os.Chmod(cluster, 0o700); err != nil { // this is what keeps others from the socket
		return nil, l.folder.unusable(err)
	}
	if err := l.user.own(cluster); err != nil {
		return nil, fmt.Errorf("postgres cannot run as root and no other user can be given its files (%w); run waystone as an ordinary user", err)
	}
	dir, err := os.Open(cluster)
	if err != nil {
		return nil, l.folder.unusable(err)
	}
	release = func() { _ = dir.Close() }

	// Any other error is a file system that cannot lock folders. Postgres's own checks remain.
	switch err := awaitLock(ctx, dir, orphanPatience); {
	case err == nil:
		l.removeStalePIDFiles(ctx, cluster)
	case errors.Is(err, errLocked):
		release()
		return nil, fmt.Errorf("an earlier postgres is still running in %s; end the process named in its postmaster.pid and start again", cluster)
	}

	path := cluster
	if l.user.borrowed != nil {
		path = inheritedCluster
	}
	cmd.ExtraFiles = []*os.File{dir}
	cmd.Args = append(cmd.Args, "-D", path)
	return release, nil
}

// removeStalePIDFiles clears up after a server of ours that is known to be gone. Postgres would
// refuse to start if the pid were now a zombie's or another process's, as is usual in a container.
// A server started by hand holds no lock on the folder, so its files are told apart and left.
func (l launcher) removeStalePIDFiles(ctx context.Context, cluster string) {
	if readPIDFile(cluster).socketDir != socketDirSetting || !l.endpoint.abandoned(ctx) {
		return
	}
	_ = os.Remove(filepath.Join(cluster, socketName+".lock"))
	_ = os.Remove(pidFilePath(cluster))
}
