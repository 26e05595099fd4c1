//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/suite"
)

// clone copies what `make run` needs into a folder with spaces in its path, which anyone can reach.
func clone(t *testing.T) string {
	dir := apptest.Must(os.MkdirTemp("", "my games "))(t) //nolint:usetesting // Only its owner can enter t.TempDir().
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	cp := exec.CommandContext(t.Context(), "cp", "-R", "Makefile", "go.mod", "go.sum", "cmd", "console", "content", "ent", "gen", "internal", "proto", "scripts", "services", dir)
	cp.Dir = filepath.Join("..", "..")
	if out, err := cp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestMakeRunKeepsEverythingAcrossARestart(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	dir := clone(t)
	var build []string
	if testing.Short() {
		// In a new folder the whole module is compiled again, so the test binary stands in for the result.
		build = []string{"--old-file=build"}
		apptest.Must(0, os.Mkdir(filepath.Join(dir, "bin"), 0o755))(t)
		apptest.Must(exec.CommandContext(t.Context(), "cp", apptest.Must(os.Executable())(t), filepath.Join(dir, "bin", "waystone")).Output())(t)
	}
	makeRun := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "make", append([]string{"run"}, args...)...)
		cmd.Dir, cmd.Env = dir, command(t).Env
		return cmd
	}
	twice := func(t *testing.T, run func() *exec.Cmd) {
		s := start(t, run())
		join := &pb.AcceptInvitationRequest{Code: s.await(t, `/console/setup\?code=(\S+)`), Email: "ada@example.com", Password: apptest.Password}
		apptest.Must(apptest.Dial(s.url, "").Account.AcceptInvitation(t.Context(), join))(t)
		apptest.Must(apptest.SignIn(t, s.url, "phone").Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren"}))(t)
		_ = s.Cancel() // Make passes the signal on, waits, and dies of it.
		_ = s.Wait()

		s = start(t, run())
		apptest.Must(apptest.Dial(s.url, "").Account.SignInStaff(t.Context(), &pb.SignInStaffRequest{Email: join.GetEmail(), Password: join.GetPassword()}))(t)
		if kept := apptest.Must(apptest.SignIn(t, s.url, "phone").Character.ListCharacters(t.Context(), &pb.ListCharactersRequest{}))(t); len(kept.GetCharacters()) != 1 {
			t.Errorf("after a restart the characters are %v", kept)
		}
	}
	t.Run("as this user", func(t *testing.T) { twice(t, func() *exec.Cmd { return makeRun(build...) }) })
	t.Run("as an ordinary user", func(t *testing.T) {
		if os.Geteuid() != 0 {
			t.Skip("this user is an ordinary one")
		}
		twice(t, func() *exec.Cmd {
			// That user has no build cache, so the binary from above is taken as built.
			cmd := makeRun("--old-file=build", "ARGS=--data 'their data'")
			cmd.Env = append(cmd.Env, "HOME="+dir)
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
			return cmd
		})
	})
}
