package background

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/gofrs/flock"
)

const (
	// marker is the variable that tells a process that it is the server.
	marker = "CHROMIUMFISH_IS_BACKGROUND_SERVER"
	// readyLine is what the server prints once it listens.
	readyLine = "ready\n"
)

// IsServer reports whether Start has started this process, which must then call Serve.
func IsServer() bool { return os.Getenv(marker) != "" }

// Start connects to the running server. If there is none, it runs this program with args as one, and says so.
// A standIn does not replace the record of a server that has died, so that each call can tell what it lacks.
func (f Folder) Start(ctx context.Context, args []string, standIn bool) (c *Client, started bool, err error) {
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
	if err := f.spawn(ctx, args); err != nil {
		return nil, false, err
	}
	c, err = f.Dial(ctx)
	if err != nil {
		return nil, false, err
	}
	if standIn && f.Recorded().PID != 0 {
		return c, true, nil
	}
	if err := f.record(c.Info); err != nil {
		c.Close()
		return nil, false, fmt.Errorf("the background server has started, but could not be recorded: %w", err)
	}
	return c, true, nil
}

// spawn returns once the new server listens.
func (f Folder) spawn(ctx context.Context, args []string) error {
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
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), marker+"=1")
	cmd.Stderr = log
	detach(cmd)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	spare := context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })
	line, _ := bufio.NewReader(output).ReadString('\n')
	if line == readyLine && spare() {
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

// Stop returns once the server has closed its browsers and ended, and says whether there was one.
func (f Folder) Stop(ctx context.Context) (wasRunning bool, err error) {
	lock, err := f.lock(ctx, changeLock)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	c, err := f.Dial(ctx)
	var closeErr error
	if err == nil {
		defer c.Close()
		closeErr = c.stop(ctx)
	} else if !errors.Is(err, ErrNotRunning) {
		return false, err
	}
	if errors.Is(closeErr, os.ErrDeadlineExceeded) {
		return true, fmt.Errorf("the background server has not ended yet. Run stop again, or end process %d",
			c.Info.PID)
	}
	wasEnding, err := f.awaitExit(ctx)
	if err != nil {
		return true, err
	}
	// A server that was killed has left its socket.
	socketErr := f.remove(socketName)
	recordErr := f.remove(recordName)
	return c != nil || wasEnding, errors.Join(closeErr, socketErr, recordErr)
}

// stop returns the error with which the server has closed its service.
func (c *Client) stop(ctx context.Context) error {
	var problem string
	_, err := fmt.Fprintln(c.conn, stopRequest)
	if err == nil {
		err = c.receive(ctx, patience, &problem)
	}
	if err != nil {
		return fmt.Errorf("the background server ended without saying that its browser is closed: %w", err)
	}
	if problem != "" {
		return fmt.Errorf("the background server has ended, with an error: %s", problem)
	}
	return nil
}
