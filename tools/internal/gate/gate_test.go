package gate

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestHostsBeyondLoopback(t *testing.T) {
	hosts := Hosts{Names: []string{"MCP.example", "*.lab.example"}, AnyAddress: true}
	for host, want := range map[string]bool{
		"mcp.example": true, "mcp.example.:8931": true, "a.lab.example:1": true, "192.0.2.1:80": true,
		"[2001:db8::1]": true, "localhost": true,
		"a.mcp.example": false, "lab.example": false, "a.b.lab.example": false, "a.localhost": false, "": false,
	} {
		if hosts.Allows(&http.Request{Host: host}) != want {
			t.Errorf("%q should be %v", host, want)
		}
	}
}

func TestAnEmptyTokenMatchesNone(t *testing.T) {
	if SameToken("", "") || SameToken("a", "ab") || !SameToken("ab", "ab") {
		t.Error("the tokens were misjudged")
	}
}

// pipes is a listener in memory, whose deadlines follow the clock of synctest.
type pipes struct {
	accepted chan net.Conn
	closed   chan struct{}
}

func (p pipes) Addr() net.Addr { return &net.UnixAddr{} }

func (p pipes) Close() error {
	close(p.closed)
	return nil
}

func (p pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.accepted:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

// serveOnPipes returns what opens a connection and sends some text on it. The path /slow takes ten minutes.
func serveOnPipes(t *testing.T) (open func(text string) net.Conn) {
	listener := pipes{make(chan net.Conn), make(chan struct{})}
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/refused" {
			Dismiss(w)
			return
		}
		_, _ = io.ReadAll(r.Body)
		if r.URL.Path == "/slow" {
			select {
			case <-time.After(10 * time.Minute):
			case <-r.Context().Done():
				return
			}
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(WriteTimeout))
		}
		_, _ = io.WriteString(w, "served")
	})
	go func() { ended <- Serve(ctx, listener, handler) }()
	t.Cleanup(func() {
		stop()
		expect.NoError(t, <-ended)
	})
	return func(text string) net.Conn {
		ours, theirs := net.Pipe()
		t.Cleanup(func() { _ = ours.Close() })
		listener.accepted <- theirs
		if text != "" {
			_, _ = io.WriteString(ours, text)
		}
		synctest.Wait()
		return ours
	}
}

func request(path string) string { return "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n" }

func TestAConnectionThatStallsIsClosed(t *testing.T) {
	for text, limit := range map[string]time.Duration{
		"":                          headerTimeout,
		"GET / HTTP/1.1\r\nHost: l": headerTimeout,
		"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{":        requestTimeout,
		"POST /refused HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{": dismissedWait,
		request("/"): idleTimeout,
	} {
		synctest.Test(t, func(t *testing.T) {
			conn := serveOnPipes(t)(text)
			expect.NoError(t, conn.SetReadDeadline(time.Now().Add(limit+time.Second)))
			if _, err := io.ReadAll(conn); err != nil {
				t.Errorf("after %q the connection stayed open: %v", text, err)
			}
		})
	}
}

func TestSilentConnectionsLockNobodyOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		open := serveOnPipes(t)
		working := open(request("/slow"))
		var silent []net.Conn
		for range MaxConnections + 50 {
			silent = append(silent, open(""))
		}
		late := open(request("/"))
		stillOpen := 0
		for _, conn := range silent {
			_ = conn.SetReadDeadline(time.Now().Add(time.Millisecond))
			if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
				stillOpen++
			}
		}
		if stillOpen != MaxConnections-2 {
			t.Errorf("%d silent connections are open beside two others, with a limit of %d", stillOpen, MaxConnections)
		}
		for _, conn := range []net.Conn{late, working} {
			if answer, _ := io.ReadAll(conn); !strings.HasSuffix(string(answer), "served") {
				t.Errorf("a client got %q", answer)
			}
		}
	})
}
