package postgres

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// account is the user that the Postgres programs run as. On Windows it is always the current one.
type account struct{}

func accountFor(string) (account, error) {
	if windows.GetCurrentProcessToken().IsElevated() {
		return account{}, errors.New("postgres cannot run as an administrator; run waystone from an ordinary terminal or pass --database-url")
	}
	return account{}, nil
}

// apply keeps the console's Ctrl-C from cmd, and fixes its locale and time zone.
func (account) apply(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
	cmd.Env = append(os.Environ(), "LC_ALL=C", "TZ=UTC")
}

// handOver points cmd at a cluster folder. No earlier server can linger there: it ended with its job.
func (launcher) handOver(_ context.Context, cmd *exec.Cmd, cluster string) (release func(), err error) {
	cmd.Args = append(cmd.Args, "-D", cluster)
	return func() {}, nil
}
