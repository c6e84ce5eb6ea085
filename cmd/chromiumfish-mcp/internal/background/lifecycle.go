package background

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
)

const (
	// marker is the variable that tells a process that it is the server.
	marker = "CHROMIUMFISH_IS_BACKGROUND_SERVER"
	// These are the values of marker.
	fresh, restarted = "fresh", "restarted"
	// readyLine is what the server prints once it listens.
	readyLine = "ready\n"
)

// IsServer reports whether Start has started this process, which must then call Serve.
func IsServer() bool { return os.Getenv(marker) != "" }

// IsRestarted reports whether this server takes the place of one that has died, whose record is still there.
func IsRestarted() bool { return os.Getenv(marker) == restarted }

// Start connects to the running server. If there is none, it runs this program with args as one, and says so.
func (f Folder) Start(ctx context.Context, args []string) (c *Client, started bool, err error) {
	return f.start(ctx, Record{Args: args}, fresh)
}

// Restart is Start with the arguments and the working folder of a server that has died.
func (f Folder) Restart(ctx context.Context, dead Record) (c *Client, started bool, err error) {
	return f.start(ctx, dead, restarted)
}

func (f Folder) start(ctx context.Context, wanted Record, kind string) (c *Client, started bool, err error) {
	lock, err := f.lock(ctx, changeLock)
	if err != nil {
		return nil, false, err
	}
	defer lock.Close()
	c, err = f.Dial(ctx)
	if !errors.Is(err, ErrNotRunning) {
		return c, false, err
	}
	if _, err := f.awaitExit(ctx); err != nil {
		return nil, false, err
	}
	if err := f.spawn(ctx, wanted, kind); err != nil {
		return nil, false, err
	}
	c, err = f.Dial(ctx)
	return c, err == nil, err
}

// spawn returns once the new server listens.
func (f Folder) spawn(ctx context.Context, wanted Record, kind string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	// The last log may say why its server died.
	_ = os.Rename(f.Log(), f.PreviousLog())
	log, err := os.OpenFile(f.Log(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	ctx, cancel := context.WithTimeout(ctx, waitLimit)
	defer cancel()
	cmd := exec.Command(program, wanted.Args...)
	cmd.Dir = wanted.Dir
	cmd.Env = append(cmd.Environ(), marker+"="+kind)
	cmd.Stderr = log
	detach(cmd)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	cancelKill := context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })
	line, _ := bufio.NewReader(output).ReadString('\n')
	if line == readyLine && cancelKill() {
		return output.Close()
	}
	exit := cmd.Wait()
	if ctx.Err() != nil {
		return fmt.Errorf("the background server did not start: %w. Its log is %s", context.Cause(ctx), f.Log())
	}
	logged, _ := os.ReadFile(f.Log())
	return fmt.Errorf("the background server did not start (%w):\n%.2000s", exit, strings.TrimSpace(string(logged)))
}

// awaitExit returns once no server's process is left, and says whether there was one.
func (f Folder) awaitExit(ctx context.Context) (waited bool, err error) {
	probe := flock.New(f.file(serverLock))
	if isFree, _ := probe.TryLock(); isFree {
		return false, probe.Close()
	}
	lock, err := f.lock(ctx, serverLock)
	if err != nil {
		return true, err
	}
	return true, lock.Close()
}

// Ending says what Stop has found.
type Ending int

// A server is Killed if it hangs.
const (
	NotRunning Ending = iota
	Stopped
	Killed
)

// Stop returns once the server has ended, and forgets its record.
func (f Folder) Stop(ctx context.Context) (Ending, error) {
	lock, err := f.lock(ctx, changeLock)
	if err != nil {
		return NotRunning, err
	}
	defer lock.Close()
	ending := Stopped
	closeErr := f.askToStop(ctx)
	switch {
	case ctx.Err() != nil:
		return ending, fmt.Errorf("the background server may not have ended (%w). Run stop again", context.Cause(ctx))
	case errors.Is(closeErr, ErrNotRunning):
		ending, closeErr = NotRunning, nil
	case errors.Is(closeErr, errHung) || errors.Is(closeErr, os.ErrDeadlineExceeded):
		if err := f.kill(); err != nil {
			return ending, err
		}
		ending, closeErr = Killed, nil
	}
	wasEnding, err := f.awaitExit(ctx)
	if err != nil {
		return ending, err
	}
	if wasEnding && ending == NotRunning {
		ending = Stopped
	}
	// A server that was killed has left its socket.
	socketErr := f.remove(socketName)
	recordErr := f.remove(recordName)
	return ending, errors.Join(closeErr, socketErr, recordErr)
}

// kill ends the recorded process, which is the one that listens, since each server records itself before it does.
func (f Folder) kill() error {
	record, err := f.Recorded()
	if err != nil || record.PID <= 0 || !f.writesLog(record.PID) {
		return fmt.Errorf("%w, and its process is not to be found from here. End the one that %s names",
			errHung, f.Log())
	}
	process, err := os.FindProcess(record.PID)
	if err != nil {
		return err
	}
	return process.Kill()
}

// writesLog tells the server from another process with its id, as in a container that shares only the folder.
func (f Folder) writesLog(pid int) bool {
	if runtime.GOOS != "linux" {
		return true
	}
	stderr, _ := os.Stat(fmt.Sprintf("/proc/%d/fd/2", pid))
	log, _ := os.Stat(f.Log())
	return os.SameFile(stderr, log)
}

// askToStop returns the error with which the server has closed its service.
func (f Folder) askToStop(ctx context.Context) error {
	c, err := f.Dial(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	var problem string
	_, err = fmt.Fprintln(c.conn, stopRequest)
	if err == nil {
		err = c.receive(ctx, waitLimit, &problem)
	}
	if err != nil {
		return fmt.Errorf("the background server ended without saying that its browser is closed: %w", err)
	}
	if problem != "" {
		return fmt.Errorf("the background server has ended, with an error: %s", problem)
	}
	return nil
}
