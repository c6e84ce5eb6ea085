//go:build unix

package background

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// errRefused is what a socket gives when its server has died.
const errRefused = syscall.ECONNREFUSED

func checkPrivate(path string, info fs.FileInfo) error {
	if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user", path)
	}
	if info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s is open to other users (mode %o)", path, info.Mode().Perm())
	}
	return nil
}

// detach keeps the terminal's signals from a command, and also the descriptors that this process has inherited.
// Whoever reads such a pipe would wait for as long as the server runs.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if descriptor, err := strconv.Atoi(entry.Name()); err == nil && descriptor > syscall.Stderr {
			syscall.CloseOnExec(descriptor)
		}
	}
}
