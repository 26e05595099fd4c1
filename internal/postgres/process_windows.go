package postgres

import (
	"context"
	"os/exec"
	"path/filepath"
	"strconv"
)

type shutdownMode string

const (
	fastShutdown      shutdownMode = "INT"
	immediateShutdown shutdownMode = "QUIT"
)

// requestShutdown goes through pg_ctl, which knows how Postgres emulates signals on Windows.
func requestShutdown(cmd *exec.Cmd, mode shutdownMode) error {
	ctx, cancel := context.WithTimeout(context.Background(), abortPatience)
	defer cancel()
	pgCtl := programs{dir: filepath.Dir(cmd.Path)}.path("pg_ctl")
	return exec.CommandContext(ctx, pgCtl, "kill", string(mode), strconv.Itoa(cmd.Process.Pid)).Run()
}
