//go:build unix

package postgres

import (
	"os/exec"
	"syscall"
)

type shutdownMode = syscall.Signal

const (
	fastShutdown      = syscall.SIGINT
	immediateShutdown = syscall.SIGQUIT
)

func requestShutdown(cmd *exec.Cmd, mode shutdownMode) error { return cmd.Process.Signal(mode) }
