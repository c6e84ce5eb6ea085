// Package natstest runs the real nats-server for tests, on loopback.
package natstest

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// Server is a nats-server that ends with the test.
type Server struct {
	// Address is its host and port, which it keeps over a restart.
	Address string

	t             testing.TB
	config, store string
	cmd           *exec.Cmd
}

// Start runs a server with JetStream. config holds more lines for its file.
func Start(t testing.TB, config ...string) *Server {
	t.Helper()
	store := t.TempDir()
	s := StartPlain(t, append(config, fmt.Sprintf("jetstream {store_dir: %q}", store))...)
	s.store = store
	return s
}

// StartPlain runs a server with no JetStream.
func StartPlain(t testing.TB, config ...string) *Server {
	t.Helper()
	s := &Server{Address: "127.0.0.1:-1", t: t, config: filepath.Join(t.TempDir(), "nats.conf")}
	expect.Write(t, s.config, strings.Join(config, "\n"))
	t.Cleanup(s.Kill)
	s.Restart()
	return s
}

// URL is the server's address for --queue.
func (s *Server) URL() string { return "nats://" + s.Address }

// program returns the binary that .ci/setup has installed.
func program() string {
	home, _ := os.UserHomeDir()
	tools := cmp.Or(os.Getenv("TOOLS"), filepath.Join(home, ".cache", "chromiumfish-mcp-dev"))
	return cmp.Or(os.Getenv("NATS_SERVER"), filepath.Join(tools, "nats-server", "bin", "nats-server"))
}

// Restart starts a server that has been killed, and waits until it is ready.
func (s *Server) Restart() {
	s.t.Helper()
	host, port, _ := strings.Cut(s.Address, ":")
	cmd := exec.Command(program(), "--config", s.config, "--addr", host, "--port", port)
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.t.Fatalf("these tests need nats-server; `make setup` installs it: %v", err)
	}
	s.cmd = cmd
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	listening := regexp.MustCompile(`Listening for client connections on (\S+)`)
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said = append(said, lines.Text())
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			s.Address = match[1]
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return
		}
	}
	s.t.Fatalf("nats-server did not start:\n%s", strings.Join(said, "\n"))
}

// Kill ends the server with no warning.
func (s *Server) Kill() {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
		s.cmd = nil
	}
}

// LoseStore deletes all that a killed server has stored.
func (s *Server) LoseStore() {
	expect.NoError(s.t, os.RemoveAll(s.store))
}
