//go:build unix

package postgres

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// account is the user that the Postgres programs run as. They refuse to run as
// root, so root borrows an unprivileged user; anyone else runs them as themselves.
type account struct {
	borrowed *syscall.Credential // nil unless this process is root
}

// accountFor borrows the owner of the cluster if that is an ordinary user, else postgres, else nobody.
func accountFor(cluster string) (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	if _, err := os.Stat("/proc/self/fd"); err != nil || runtime.GOOS != "linux" { // handOver relies on it
		return account{}, errors.New("postgres cannot run as root on this system; run waystone as an ordinary user")
	}
	if owner := ownerOf(cluster); owner != nil && owner.Uid != 0 {
		return account{owner}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		u, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(u.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(u.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, nil
		}
	}
	return account{}, errors.New("postgres cannot run as root and there is no user named postgres or nobody; run waystone as an ordinary user")
}

func ownerOf(path string) *syscall.Credential {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return nil
	}
	return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
}

// apply makes cmd run as the account, out of reach of the terminal's signals,
// and with none of this process's secrets, locale or time zone.
func (a account) apply(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: a.borrowed, Setsid: true}
	cmd.Dir = "/"
	cmd.Env = []string{"LC_ALL=C", "TZ=UTC"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
}

// own gives a borrowed user the cluster, if root has just made, copied or restored it.
func (a account) own(cluster string) error {
	if a.borrowed == nil {
		return nil
	}
	if owner := ownerOf(cluster); owner != nil && owner.Uid == a.borrowed.Uid {
		return nil
	}
	cluster, err := filepath.EvalSymlinks(cluster)
	if err != nil {
		return err
	}
	uid, gid := int(a.borrowed.Uid), int(a.borrowed.Gid)
	err = filepath.WalkDir(cluster, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == cluster {
			return err
		}
		return os.Lchown(path, uid, gid)
	})
	if err != nil {
		return err
	}
	return os.Lchown(cluster, uid, gid) // last, so that an interrupted walk is repeated
}
