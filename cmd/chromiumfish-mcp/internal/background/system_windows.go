package background

import (
	"io/fs"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// errRefused is what a socket gives when its server has died.
const errRefused = windows.WSAECONNREFUSED

// checkPrivate has nothing to check, since the folder inherits the access rights of the user's temporary folder.
func checkPrivate(string, fs.FileInfo) error { return nil }

// detach keeps the console's Ctrl-C, and its closing, from a command.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
