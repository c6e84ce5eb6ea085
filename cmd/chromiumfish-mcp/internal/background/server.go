package background

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	// MaxRequest bounds a request, in bytes.
	MaxRequest = 4 << 20
	// maxConnections is well above the calls that a server runs at once. Further ones wait to be accepted.
	maxConnections = 256
	// writeLimit is how long a client may take to read an answer.
	writeLimit = 10 * time.Second
	// stopRequest is the one line that is not JSON-RPC. Its answer is a JSON string with the error of closing, if any.
	stopRequest = "stop"
)

// Info describes a running server. Commands of other versions read it, so its fields stay as they are.
type Info struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
	// Settings has a digest of the value of each flag that was set.
	Settings map[string]string `json:"settings"`
	// NamesSessions says whether a call may name its session.
	NamesSessions bool `json:"namesSessions"`
}

// Service is what a background server offers.
type Service struct {
	Info Info
	// Args start the server again if it dies. They are written to a file.
	Args []string
	// Answer returns the answer to a JSON-RPC request. It is called concurrently.
	Answer func(ctx context.Context, request []byte) any
	// Close is called once, after the last answer.
	Close func() error
}

// heldServerLock is never released, so that whoever gets it next knows that this process has ended.
var heldServerLock *flock.Flock //nolint:unused // The garbage collector would close a lock that nothing holds.

type server struct {
	Service
	stop context.CancelFunc

	mu sync.Mutex
	// stoppers are the connections that wait to hear that the service is closed.
	stoppers []net.Conn
}

// Serve runs a service until ctx ends, a client stops it or its socket is removed. It is for a process that Start has
// started.
func (f Folder) Serve(ctx context.Context, service Service) error {
	listener, err := f.listen(ctx, service)
	if err != nil {
		closeErr := service.Close()
		return errors.Join(err, closeErr)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{Service: service, stop: stop}
	var workers sync.WaitGroup
	workers.Go(func() {
		f.watchSocket(ctx)
		stop()
		_ = listener.Close()
	})
	slog.Info("The background server is ready.", "pid", service.Info.PID, "version", service.Info.Version)
	fmt.Print(readyLine)

	slots := make(chan struct{}, maxConnections)
	for ctx.Err() == nil {
		slots <- struct{}{}
		conn, err := listener.Accept()
		if err != nil {
			if ctx.Err() == nil {
				slog.Error("The socket has failed, so the server ends.", "error", err)
			}
			break
		}
		workers.Go(func() {
			defer func() { <-slots }()
			s.serveConnection(ctx, conn)
		})
	}
	stop()
	workers.Wait()
	slog.Info("The background server is stopping.")
	return s.close()
}

func (f Folder) listen(ctx context.Context, service Service) (listener *net.UnixListener, err error) {
	heldServerLock, err = f.lock(ctx, serverLock)
	if err != nil {
		return nil, err
	}
	if err := f.record(service); err != nil {
		return nil, err
	}
	// Whoever made a socket that is still there has ended, or we would not have the lock.
	if err := f.remove(socketName); err != nil {
		return nil, err
	}
	err = f.withAddress(func(address string) error {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: address, Net: "unix"})
		return err
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	return listener, os.Chmod(f.Socket(), 0o600)
}

// watchSocket removes the socket when ctx ends. It returns early if another has removed it, as a logout does, since
// nobody could then reach the server to stop it.
func (f Folder) watchSocket(ctx context.Context) {
	ours, _ := os.Lstat(f.Socket())
	ticker := time.NewTicker(2 * time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
		if current, err := os.Lstat(f.Socket()); err != nil || !os.SameFile(ours, current) {
			slog.Warn("The socket has been removed, so the server ends.")
			return
		}
		if ctx.Err() != nil {
			_ = f.remove(socketName)
			return
		}
	}
}

// serveConnection answers one connection's requests in turn.
func (s *server) serveConnection(ctx context.Context, conn net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	requests := make(chan string)
	go func() {
		defer hangUp()
		readRequests(ctx, conn, requests)
	}()
	for err := writeLine(conn, s.Info); err == nil; {
		select {
		case request := <-requests:
			if request == stopRequest {
				s.stopFor(conn)
				return
			}
			err = writeLine(conn, s.Answer(ctx, []byte(request)))
		case <-ctx.Done():
			err = ctx.Err()
		case <-time.After(waitLimit):
			err = os.ErrDeadlineExceeded
		}
	}
	_ = conn.Close()
}

// readRequests returns when either side has closed the connection.
func readRequests(ctx context.Context, conn net.Conn, requests chan<- string) {
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, MaxRequest)
	for lines.Scan() {
		select {
		case requests <- lines.Text():
		case <-ctx.Done():
			return
		}
	}
}

func (s *server) stopFor(conn net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stoppers = append(s.stoppers, conn)
	s.stop()
}

// close runs after the last connection has been served.
func (s *server) close() error {
	err := s.Close()
	var problem string
	if err != nil {
		problem = err.Error()
	}
	for _, conn := range s.stoppers {
		_ = writeLine(conn, problem)
		_ = conn.Close()
	}
	return err
}

func writeLine(conn net.Conn, value any) error {
	_ = conn.SetWriteDeadline(time.Now().Add(writeLimit))
	return json.NewEncoder(conn).Encode(value)
}
