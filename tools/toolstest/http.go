package toolstest

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// Listen runs a server in this process on a loopback port until the test ends, and returns its address with no path.
func Listen(t testing.TB, config tools.Config, tokens ...tools.Token) string {
	t.Helper()
	server, err := tools.New(config)
	expect.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	expect.NoError(t, err)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- server.ServeListener(ctx, listener, tools.HTTPConfig{Tokens: tokens}) }()
	t.Cleanup(func() {
		stop()
		expect.NoError(t, <-ended)
		expect.NoError(t, server.Close())
	})
	return "http://" + listener.Addr().String()
}

// Dial connects a client to the server at an address with no path.
func Dial(t testing.TB, address, token string, options ...client.ClientOption) *Client {
	t.Helper()
	connections := &http.Client{Transport: &http.Transport{}}
	t.Cleanup(connections.CloseIdleConnections)
	streamable, err := transport.NewStreamableHTTP(address+"/mcp",
		transport.WithHTTPBasicClient(connections),
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
	expect.NoError(t, err)
	return Connect(t, client.NewClient(streamable, options...))
}

// Listener is a server that runs as a process with --listen, and whose standard input is closed.
type Listener struct {
	// Address has no path.
	Address string
	Cmd     *exec.Cmd
	// Stop sends SIGTERM to the server and waits until it has exited.
	Stop    func()
	logFile string
}

// Log returns the server's standard error so far.
func (l *Listener) Log() string {
	data, _ := os.ReadFile(l.logFile)
	return string(data)
}

// StartListener runs a command that has --listen until the test ends. It returns once the server is listening.
func StartListener(t testing.TB, cmd *exec.Cmd) *Listener {
	t.Helper()
	l := &Listener{Cmd: cmd, logFile: filepath.Join(t.TempDir(), "stderr")}
	log, err := os.Create(l.logFile)
	expect.NoError(t, err)
	defer log.Close()
	cmd.Stderr = log
	expect.NoError(t, cmd.Start())
	l.Stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		awaitExit(t, cmd, stopLimit)
	})
	t.Cleanup(func() {
		l.Stop()
		if t.Failed() {
			t.Logf("the server's log:\n%s", l.Log())
		}
	})
	announcement := regexp.MustCompile(`url=(\S+)/mcp`)
	browsertest.Eventually(t, "the server's address", func() bool { return announcement.MatchString(l.Log()) })
	l.Address = announcement.FindStringSubmatch(l.Log())[1]
	return l
}
