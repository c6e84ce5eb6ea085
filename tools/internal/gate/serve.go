package gate

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// MaxConnections is how many connections may be open at once.
	MaxConnections = 256
	// WriteTimeout is how long a client has to take an answer. A handler that streams renews it before each write.
	WriteTimeout = time.Minute

	maxHeaderBytes = 32 << 10
	headerTimeout  = 10 * time.Second
	requestTimeout = 30 * time.Second
	dismissedWait  = time.Second
	idleTimeout    = 2 * time.Minute
	shutdownWait   = 6 * time.Second
)

// Serve answers HTTP/1 on the listener, and closes that. When ctx ends, so do the contexts of the requests, and
// their handlers get a few seconds to finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	open := &connections{}
	server := &http.Server{
		Handler:           handler,
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      WriteTimeout,
		IdleTimeout:       idleTimeout,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ConnState:         open.follow,
		// Anybody who reaches the port could fill the log with failed handshakes.
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	var stopping sync.WaitGroup
	stopping.Go(func() {
		<-ctx.Done()
		open.closeWaiting()
		limited, stop := context.WithTimeout(context.WithoutCancel(ctx), shutdownWait)
		defer stop()
		if server.Shutdown(limited) != nil {
			_ = server.Close()
		}
	})
	err := server.Serve(listener)
	wasAsked := ctx.Err() != nil
	cancel()
	stopping.Wait()
	if wasAsked {
		return nil
	}
	return err
}

// Dismiss ends the connection after the response to a request that has shown no token. net/http would wait for the
// rest of its body, so that anybody could keep all the connections at work.
func Dismiss(w http.ResponseWriter) {
	w.Header().Set("Connection", "close")
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(dismissedWait))
}

// connections keeps their number within MaxConnections. A plain limit on accepting would let silent connections,
// which need no token, lock the clients out.
type connections struct {
	mu sync.Mutex
	// waiting holds those with no request under way, the longest wait first.
	waiting []net.Conn
	active  []net.Conn
}

func (c *connections) follow(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	isThis := func(other net.Conn) bool { return other == conn }
	c.waiting = slices.DeleteFunc(c.waiting, isThis)
	c.active = slices.DeleteFunc(c.active, isThis)
	if state == http.StateActive {
		c.active = append(c.active, conn)
	}
	if state == http.StateNew || state == http.StateIdle {
		c.waiting = append(c.waiting, conn)
	}
	if state == http.StateNew && len(c.waiting)+len(c.active) > MaxConnections {
		hangUp(c.waiting[0])
		c.waiting = slices.Delete(c.waiting, 0, 1)
	}
}

// closeWaiting spares a shutdown the seconds that net/http gives a connection which has sent nothing yet.
func (c *connections) closeWaiting() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, conn := range c.waiting {
		hangUp(conn)
	}
}

// hangUp closes the connection under TLS, since closing TLS itself waits for a write.
func hangUp(conn net.Conn) {
	if secured, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = secured.NetConn()
	}
	_ = conn.Close()
}
