package postgres

import "os/exec"

// startTethered starts cmd so that the kernel shuts it down when the calling thread exits.
func startTethered(cmd *exec.Cmd) (untether func(), err error) {
	cmd.SysProcAttr.Pdeathsig = immediateShutdown
	return func() {}, cmd.Start()
}
