package toolstest

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"go.uber.org/goleak"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// nowhere is a loopback port where nothing listens, for the mirror and the lookup.
const nowhere = "http://127.0.0.1:1"

// stopLimit is how long a server may take to exit.
const stopLimit = 30 * time.Second

var scratch string

// Main runs a package's tests with a cache and a temporary folder of their own. It fails them if a goroutine or a
// browser profile is left. atEnd may be nil.
func Main(m *testing.M, atEnd func()) {
	var err error
	if scratch, err = os.MkdirTemp("", "cft"); err != nil {
		panic(err)
	}
	for name, value := range map[string]string{
		"TMPDIR": scratch, "CHROMIUMFISH_CACHE_DIR": filepath.Join(scratch, "cache"),
		"CHROMIUMFISH_MCP_DOWNLOAD_MIRROR": nowhere,
		"CHROMIUMFISH_MCP_IP_LOOKUP_URL":   nowhere,
		"CHROMIUMFISH_MCP_BROWSER_ARG":     browsertest.LoopbackOnly,
		// Many tests never need a browser.
		"CHROMIUMFISH_MCP_LAZY_START": "true",
	} {
		_ = os.Setenv(name, value)
	}
	slog.SetLogLoggerLevel(slog.LevelError)
	code := m.Run()
	if atEnd != nil {
		atEnd()
	}
	left, _ := filepath.Glob(filepath.Join(scratch, "chromiumfish-mcp-profile-*"))
	if leak := goleak.Find(); code == 0 && (leak != nil || len(left) > 0) {
		fmt.Println("FAIL: the tests left behind", left, leak)
		code = 1
	}
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// Config is a fast, loopback-only configuration with a fixed persona.
func Config(t testing.TB) tools.Config {
	c := tools.Config{}
	b := &c.Browser
	b.Path = browsertest.Chrome(t)
	b.Args = []string{browsertest.LoopbackOnly}
	b.Fast = true
	b.OutputDir = t.TempDir()
	b.Source.Mirror = nowhere
	b.LookupURL = nowhere
	b.Persona.Seed = "test"
	b.Persona.Window.Width, b.Persona.Window.Height = 1000, 800
	return c
}

// Attach connects a client to a server in this process.
func Attach(t testing.TB, server *tools.Server) *Client {
	return Connect(t, client.NewClient(transport.NewInProcessTransport(server.MCP())))
}

// Serve runs a server in this process until the test ends.
func Serve(t testing.TB, config tools.Config) *Client {
	t.Helper()
	server, err := tools.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	return Attach(t, server)
}

var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "chromiumfish-mcp")
	cmd := exec.Command("go", "build", "-o", path, "./cmd/chromiumfish-mcp")
	cmd.Dir = browsertest.Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

// Command prepares a run of the built binary. env holds NAME=value pairs to add.
func Command(t testing.TB, env []string, args ...string) *exec.Cmd {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(path, args...)
	cmd.Env = append(append(os.Environ(), "CHROME_BIN="+browsertest.Chrome(t)), env...)
	return cmd
}

// Run runs a command to its end.
func Run(t testing.TB, cmd *exec.Cmd) (stdout, stderr string, exitCode int) {
	t.Helper()
	var out, log bytes.Buffer
	cmd.Stdout = &out
	cmd.Stderr = &log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	awaitExit(t, cmd, 2*time.Minute)
	return out.String(), log.String(), cmd.ProcessState.ExitCode()
}

// awaitExit waits for a command to end. One that outlasts the limit is killed, and fails the test.
func awaitExit(t testing.TB, cmd *exec.Cmd, limit time.Duration) {
	t.Helper()
	killer := time.AfterFunc(limit, func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait()
	if !killer.Stop() {
		t.Errorf("%s had not exited after %v, and was killed", cmd, limit)
	}
}

// Process is a server that runs as a process, with a client on its standard streams.
type Process struct {
	*Client
	Cmd     *exec.Cmd
	logFile string
	// Stop closes the server's input and waits until it has exited.
	Stop func()
}

// Log returns the server's standard error so far.
func (p *Process) Log() string {
	data, _ := os.ReadFile(p.logFile)
	return strings.TrimSpace(string(data))
}

// Start runs a command as a server until the test ends.
func Start(t testing.TB, cmd *exec.Cmd, options ...client.ClientOption) *Process {
	t.Helper()
	p := &Process{Cmd: cmd, logFile: filepath.Join(t.TempDir(), "stderr")}
	log, err := os.Create(p.logFile)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stderr = log
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	p.Stop = sync.OnceFunc(func() {
		_ = in.Close()
		awaitExit(t, cmd, stopLimit)
	})
	t.Cleanup(func() {
		p.Stop()
		if t.Failed() {
			t.Logf("the server's log:\n%s", p.Log())
		}
	})
	p.Client = Connect(t, client.NewClient(transport.NewIO(out, in, nil), options...))
	return p
}
