// Command demo starts the server as an MCP client would, signs in to a local site, and prints each call and result.
package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// localOnly keeps the server on this machine: it downloads nothing, looks up no zone and resolves no name.
var localOnly = []string{
	"--engine", "system", "--timezone", "system", "--allowed-host", "127.0.0.1",
	"--browser-arg=--host-resolver-rules=MAP * ~NOTFOUND,EXCLUDE 127.0.0.1",
}

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "Usage: demo BINARY [SERVER FLAGS...]")
		os.Exit(1)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, os.Args[1], os.Args[2:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, binary string, flags []string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	password := rand.Text()
	shop, err := newShop(password)
	if err != nil {
		return err
	}
	site := httptest.NewServer(shop)
	defer site.Close()

	dir, err := os.MkdirTemp("", "demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	secrets := filepath.Join(dir, "secrets.env")
	if err := os.WriteFile(secrets, []byte("PASSWORD="+password+"\nPASSWORD_HOSTS=127.0.0.1\n"), 0o600); err != nil {
		return err
	}

	args := slices.Concat([]string{"--persona-seed", "demo", "--secrets", secrets}, localOnly, flags)
	server := exec.CommandContext(ctx, binary, args...)
	server.Stderr = os.Stderr
	requests, inErr := server.StdinPipe()
	replies, outErr := server.StdoutPipe()
	// The end of its input makes the server close the browser and exit.
	server.Cancel = requests.Close
	server.WaitDelay = 15 * time.Second
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return fmt.Errorf("the server can't be started: %w. `make build` makes it", err)
	}
	c := client.NewClient(transport.NewIO(replies, requests, nil))
	err = signIn(ctx, conversation{c, out, password}, site.URL)
	_ = c.Close()
	return errors.Join(err, server.Wait())
}

type arguments = map[string]any

func signIn(ctx context.Context, c conversation, url string) error {
	if err := c.open(ctx); err != nil {
		return err
	}
	if _, err := c.call(ctx, "navigate", arguments{"url": url}); err != nil {
		return err
	}
	snapshot, err := c.call(ctx, "snapshot", arguments{})
	if err != nil {
		return err
	}
	fields := []arguments{
		{"target": ref(snapshot, `"Name"`), "value": user},
		{"target": ref(snapshot, `"Password"`), "value": "{{secret:PASSWORD}}"},
	}
	if _, err := c.call(ctx, "fill_form", arguments{"fields": fields}); err != nil {
		return err
	}
	if _, err := c.call(ctx, "click", arguments{"target": ref(snapshot, `button "Sign in"`)}); err != nil {
		return err
	}
	orders, err := c.call(ctx, "read_page", arguments{})
	if err != nil {
		return err
	}
	if !strings.Contains(orders, "Welcome, "+user) {
		return errors.New("the site did not accept the sign-in")
	}
	fmt.Fprintf(c.out, "\nSigned in as %s. The password was in no call and no result.\n", user)
	return nil
}

// ref returns the ref of the snapshot line that holds part, or "", which the server refuses.
func ref(snapshot, part string) string {
	if found := regexp.MustCompile(`\[(e\d+)\].*` + regexp.QuoteMeta(part)).FindStringSubmatch(snapshot); found != nil {
		return found[1]
	}
	return ""
}

// conversation is an MCP client that prints what it sends and gets.
type conversation struct {
	client *client.Client
	out    io.Writer
	// password must appear in nothing that is sent or got.
	password string
}

func (c conversation) open(ctx context.Context) error {
	if err := c.client.Start(ctx); err != nil {
		return err
	}
	hello, err := c.client.Initialize(ctx, mcp.InitializeRequest{
		Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "demo", Version: "1"}},
	})
	if err != nil {
		return fmt.Errorf("the server did not answer: %w", err)
	}
	fmt.Fprintf(c.out, "Connected to %s %s over MCP %s.\n", hello.ServerInfo.Name, hello.ServerInfo.Version,
		hello.ProtocolVersion)
	return nil
}

func (c conversation) call(ctx context.Context, tool string, input arguments) (string, error) {
	shown, _ := json.Marshal(input)
	fmt.Fprintf(c.out, "\n> %s %s\n", tool, shown)
	result, err := c.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: input}})
	if err != nil {
		return "", fmt.Errorf("%s: %w", tool, err)
	}
	var text strings.Builder
	for _, block := range result.Content {
		fmt.Fprintln(&text, mcp.GetTextFromContent(block))
	}
	if strings.Contains(string(shown)+text.String(), c.password) {
		return "", fmt.Errorf("the call of %s or its result holds the password", tool)
	}
	fmt.Fprint(c.out, text.String())
	if result.IsError {
		return "", fmt.Errorf("%s failed; its result above says why", tool)
	}
	return text.String(), nil
}
