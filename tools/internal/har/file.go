package har

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

const (
	// signature starts every file of ours, and tells it from any other.
	signature = `{"log":{"version":"1.2","creator":{"name":"chromiumfish-mcp","version":`
	// trailer ends the file after each entry, and the next entry is written over it.
	trailer = "\n]}}\n"
)

// file is a HAR file that is whole JSON after each write. It is not safe for concurrent use.
type file struct {
	handle *os.File
	lock   *flock.Flock
	// end is where the trailer starts.
	end     int64
	entries int
}

// create starts a file, in place of one that an earlier run has written. version is a JSON string.
func create(path string, version []byte) (*file, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a folder, a pipe or a device. Name a file, such as run.har", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("%w. Give a path that you can write", err)
	}
	handle, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("%w. Give a path that you can write", err)
	}
	lockPath := path
	if runtime.GOOS == "windows" {
		// There, a lock on the file itself would bar our own writes.
		lockPath += ".lock"
	}
	f := &file{handle: handle, lock: flock.New(lockPath)}
	if err := f.start(path, version); err != nil {
		return nil, errors.Join(err, f.close())
	}
	return f, nil
}

func (f *file) start(path string, version []byte) error {
	isOurs, err := f.lock.TryLock()
	if err != nil {
		return fmt.Errorf("%s can't be locked (%w). Put it on a local disk", path, err)
	}
	if !isOurs {
		return fmt.Errorf("another run or session is writing to %s. Give each its own file", path)
	}
	start := make([]byte, len(signature))
	// A file that is shorter gives an error too, and its count says enough.
	if count, _ := f.handle.ReadAt(start, 0); count > 0 && string(start) != signature {
		return fmt.Errorf("%s exists, and is no HAR file of this program's. Remove it, or give another name", path)
	}
	// Not every file system has modes.
	_ = f.handle.Chmod(0o600)
	if err := f.handle.Truncate(0); err != nil {
		return err
	}
	return f.write(signature + string(version) + `},"entries":[`)
}

func (f *file) add(entry []byte) error {
	separator := ",\n"
	if f.entries == 0 {
		separator = "\n"
	}
	if err := f.write(separator + string(entry)); err != nil {
		return err
	}
	f.entries++
	return nil
}

// write puts text before the trailer. If that fails, as on a full disk, the file is left as it was.
func (f *file) write(text string) error {
	if _, err := f.handle.WriteAt([]byte(text+trailer), f.end); err != nil {
		_, restoreErr := f.handle.WriteAt([]byte(trailer), f.end)
		cutErr := f.handle.Truncate(f.end + int64(len(trailer)))
		return errors.Join(err, restoreErr, cutErr)
	}
	f.end += int64(len(text))
	return nil
}

func (f *file) close() error {
	closeErr := f.handle.Close()
	return errors.Join(closeErr, f.lock.Close())
}
