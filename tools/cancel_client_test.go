package tools_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// impatientClient writes JSON-RPC to the built binary by hand, since a library hides the answers to cancelled calls.
type impatientClient struct {
	t               *testing.T
	in              io.WriteCloser
	profile, output string
	lastID          int

	mu      sync.Mutex
	answers map[int][]rawAnswer
	// arrived gets a signal after each answer.
	arrived chan struct{}
}

type rawAnswer struct {
	ID     *int
	Error  json.RawMessage
	Result struct {
		IsError bool
		Content []struct{ Text string }
		Tools   []struct {
			Name        string
			InputSchema struct{ Required []string }
		}
	}
}

func (a rawAnswer) text() string {
	var blocks []string
	for _, block := range a.Result.Content {
		blocks = append(blocks, block.Text)
	}
	return strings.Join(blocks, "\n") + string(a.Error)
}

func newImpatientClient(t *testing.T, flags ...string) *impatientClient {
	t.Helper()
	c := &impatientClient{
		t:       t,
		profile: t.TempDir(),
		output:  t.TempDir(),
		answers: map[int][]rawAnswer{},
		arrived: make(chan struct{}, 1),
	}
	// The debugging port shows the background tabs, which no tool lists.
	cmd := toolstest.Command(t, nil, append(flags, "--caps", "all", "--allow-eval",
		"--profile-dir", c.profile, "--output-dir", c.output,
		"--browser-arg="+browsertest.LoopbackOnly, "--browser-arg=--remote-debugging-port=0")...)
	c.in, _ = cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	expect.NoError(t, cmd.Start())
	var reader sync.WaitGroup
	reader.Go(func() { c.read(out) })
	t.Cleanup(func() {
		defer time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = c.in.Close()
		reader.Wait()
		expect.NoError(t, cmd.Wait())
	})
	c.await(c.request("initialize", args{
		"protocolVersion": "2025-06-18", "capabilities": args{}, "clientInfo": args{"name": "test", "version": "1"},
	}))
	c.send(args{"method": "notifications/initialized"})
	return c
}

func (c *impatientClient) read(out io.Reader) {
	for decoder := json.NewDecoder(out); ; {
		var answer rawAnswer
		if decoder.Decode(&answer) != nil {
			return
		}
		if answer.ID == nil {
			continue
		}
		c.mu.Lock()
		c.answers[*answer.ID] = append(c.answers[*answer.ID], answer)
		c.mu.Unlock()
		select {
		case c.arrived <- struct{}{}:
		default:
		}
	}
}

func (c *impatientClient) send(message args) {
	c.t.Helper()
	message["jsonrpc"] = "2.0"
	expect.NoError(c.t, json.NewEncoder(c.in).Encode(message))
}

func (c *impatientClient) request(method string, params args) (id int) {
	c.t.Helper()
	c.lastID++
	c.send(args{"id": c.lastID, "method": method, "params": params})
	return c.lastID
}

func (c *impatientClient) begin(tool string, arguments args) (id int) {
	c.t.Helper()
	return c.request("tools/call", args{"name": tool, "arguments": arguments})
}

func (c *impatientClient) cancel(id any) {
	c.t.Helper()
	c.send(args{"method": "notifications/cancelled", "params": args{"requestId": id}})
}

func (c *impatientClient) answersTo(id int) []rawAnswer {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.answers[id])
}

func (c *impatientClient) await(id int) rawAnswer {
	c.t.Helper()
	overdue := time.After(time.Minute)
	for len(c.answersTo(id)) == 0 {
		select {
		case <-c.arrived:
		case <-overdue:
			c.t.Fatalf("request %d got no answer", id)
		}
	}
	return c.answersTo(id)[0]
}

// ok calls a tool that must succeed, and returns the text of its result.
func (c *impatientClient) ok(tool string, arguments args) string {
	c.t.Helper()
	answer := c.await(c.begin(tool, arguments))
	if answer.Result.IsError || answer.Error != nil {
		c.t.Fatalf("%s %v failed: %s", tool, arguments, answer.text())
	}
	return answer.text()
}

// tabs returns the addresses of all the browser's tabs.
func (c *impatientClient) tabs() (addresses []string) {
	c.t.Helper()
	port, _, _ := strings.Cut(content(c.t, filepath.Join(c.profile, "DevToolsActivePort")), "\n")
	address := fmt.Sprintf("http://127.0.0.1:%s/json/list", port)
	request, err := http.NewRequestWithContext(c.t.Context(), http.MethodGet, address, nil)
	expect.NoError(c.t, err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	expect.NoError(c.t, err)
	defer response.Body.Close()
	var targets []struct{ Type, URL string }
	expect.NoError(c.t, json.NewDecoder(response.Body).Decode(&targets))
	for _, target := range targets {
		if target.Type == "page" {
			addresses = append(addresses, target.URL)
		}
	}
	return addresses
}

// files returns the names in the output folder.
func (c *impatientClient) files() (names []string) {
	c.t.Helper()
	entries, err := os.ReadDir(c.output)
	expect.NoError(c.t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
