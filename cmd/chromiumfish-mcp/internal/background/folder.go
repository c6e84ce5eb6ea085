// Package background runs a server that outlives the command which started it, and connects later commands to it.
//
// They meet in a folder that only their user can open. On its socket the server greets each connection with its Info,
// and then answers JSON-RPC requests, one a line. A client cancels its request by closing its side.
package background

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

const (
	folderName = "chromiumfish-mcp"
	socketName = "server.sock"
	logName    = "server.log"
	recordName = "server.json"
	// serverLock is held by the server until its process ends.
	serverLock = "server.lock"
	// changeLock is held by a command while it starts or stops the server.
	changeLock = "change.lock"

	// waitLimit bounds a wait for a server to start or to end.
	waitLimit = time.Minute
	// maxSocketPath is the longest address of a socket that every system takes.
	maxSocketPath = 103
)

// Folder holds the server's socket, locks and log.
type Folder struct{ path string }

// Open returns this user's folder, and makes it if need be.
func Open() (Folder, error) {
	path := filepath.Join(os.TempDir(), fmt.Sprintf("%s-%d", folderName, max(0, os.Getuid())))
	// The XDG specification has a relative path ignored.
	if runtimeDir := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(runtimeDir) {
		path = filepath.Join(runtimeDir, folderName)
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = makePrivate(path)
	}
	if err != nil {
		return Folder{}, fmt.Errorf("the background server's folder can't be used: %w. "+
			"Remove it, or set XDG_RUNTIME_DIR to a folder of your own", err)
	}
	return Folder{path}, nil
}

// makePrivate refuses a folder in which another user could have put a socket of theirs.
func makePrivate(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is a symbolic link", path)
	}
	return checkPrivate(path, info)
}

func (f Folder) file(name string) string { return filepath.Join(f.path, name) }

// Socket returns the path of the server's socket.
func (f Folder) Socket() string { return f.file(socketName) }

// Log returns the path of the latest server's log.
func (f Folder) Log() string { return f.file(logName) }

// PreviousLog returns the path of the log of the server before that.
func (f Folder) PreviousLog() string { return f.Log() + ".1" }

// withAddress runs use with an address of the socket. One that would be too long goes through a temporary link.
func (f Folder) withAddress(use func(address string) error) error {
	if len(f.Socket()) <= maxSocketPath {
		return use(f.Socket())
	}
	short, err := os.MkdirTemp("/tmp", "cfm")
	if err == nil {
		defer os.RemoveAll(short)
		err = os.Symlink(f.path, filepath.Join(short, "link"))
	}
	if err != nil {
		return fmt.Errorf("%s is too long for a socket, and no link to it could be made (%s). "+
			"Set XDG_RUNTIME_DIR to a shorter path", f.Socket(), err.Error())
	}
	return use(filepath.Join(short, "link", socketName))
}

// lock waits for one of the folder's locks. The system releases it when its holder is killed.
func (f Folder) lock(ctx context.Context, name string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(ctx, waitLimit)
	defer cancel()
	lock := flock.New(f.file(name))
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process has held %s for %v. End that process", lock.Path(), waitLimit)
	}
	return lock, err
}

// Record is what a server writes of itself. It stays until Stop, so that one which has died can be started again.
type Record struct {
	Info
	// Args are the program's arguments, and Dir is its working folder.
	Args []string `json:"args"`
	Dir  string   `json:"dir"`
}

// Recorded returns the latest server's record, or a zero one if that has been stopped.
func (f Folder) Recorded() (Record, error) {
	var record Record
	data, err := os.ReadFile(f.file(recordName))
	if errors.Is(err, fs.ErrNotExist) {
		return record, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &record)
	}
	if err != nil {
		return record, fmt.Errorf("the last background server's flags are unknown (%s: %w). "+
			"Run start with yours, or stop to go on with the defaults", f.file(recordName), err)
	}
	return record, nil
}

func (f Folder) record(service Service) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	data, err := json.Marshal(Record{Info: service.Info, Args: service.Args, Dir: dir})
	if err != nil {
		return err
	}
	// A call may read it at any moment.
	return atomic.WriteFile(f.file(recordName), bytes.NewReader(data))
}

// remove deletes one of the folder's files, if it is there.
func (f Folder) remove(name string) error {
	if err := os.Remove(f.file(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
