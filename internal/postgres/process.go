package postgres

import (
	"os/exec"
	"runtime"
	"time"
)

// How long a process gets to obey before it is asked more firmly.
const (
	stopPatience  = time.Minute
	abortPatience = 10 * time.Second
)

// process is a child that cannot outlive this process.
type process struct {
	cmd  *exec.Cmd
	done chan struct{}
	err  error // how it exited; read it only after done is closed
}

func startProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux signals the child when the thread that started it exits, not the process.
		// Holding the thread keeps another goroutine from taking it and ending it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()

		untether, err := startTethered(cmd)
		started <- err
		if err != nil {
			return
		}
		p.err = cmd.Wait()
		untether()
		close(p.done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

func (p *process) pid() int { return p.cmd.Process.Pid }

// stop asks for a fast shutdown, which leaves nothing to recover, and returns how the process exited.
func (p *process) stop() error {
	if !p.ask(fastShutdown, stopPatience) {
		p.abort()
	}
	return p.err
}

// abort ends the process without a checkpoint, and waits for it.
func (p *process) abort() {
	if !p.ask(immediateShutdown, abortPatience) {
		_ = p.cmd.Process.Kill()
		<-p.done
	}
}

// ask requests a shutdown and reports whether the process exited in time.
func (p *process) ask(mode shutdownMode, patience time.Duration) bool {
	if err := requestShutdown(p.cmd, mode); err != nil {
		patience = time.Second // it has exited already, or it did not hear
	}
	select {
	case <-p.done:
		return true
	case <-time.After(patience):
		return false
	}
}
