//go:build unix && !linux

package postgres

import (
	"context"
	"fmt"
	"os/exec"
	"syscall"
)

// watchdog reads a pid, then signals it once its input closes, as it does when this process dies.
const watchdog = `read pid || exit; read _; kill -QUIT "$pid"`

// startTethered starts cmd beside a shell that shuts it down if this process dies.
// Call untether once cmd has exited, before its pid can be reused.
func startTethered(cmd *exec.Cmd) (untether func(), err error) {
	dog := exec.CommandContext(context.Background(), "/bin/sh", "-c", watchdog)
	dog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	leash, err := dog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := dog.Start(); err != nil {
		return nil, err
	}
	untether = func() {
		_ = dog.Process.Kill()
		_ = dog.Wait()
	}
	if err := cmd.Start(); err != nil {
		untether()
		return nil, err
	}
	_, _ = fmt.Fprintln(leash, cmd.Process.Pid)
	return untether, nil
}
