package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

const callTimeout = 3 * time.Minute

type object = map[string]any

// session is a running server with a client on its standard streams, or one client of a listener. One goroutine uses
// it at a time.
type session struct {
	dialect
	dir       string
	cmd       *exec.Cmd
	input     io.Closer
	transport transport.Interface
	started   time.Time
	lastID    int64
	// calls counts the tool calls, and returned the bytes of text in their results.
	calls, returned int
}

// start runs a server in a folder of its own and initialises it. The caller closes the session.
func (b *bench) start(ctx context.Context, name string, flags ...string) (*session, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	s := &session{dialect: dialects[name], dir: dir}
	s.cmd, err = s.command(b, dir)
	if err != nil {
		return nil, err
	}
	s.cmd.Args = append(s.cmd.Args, flags...)
	log, err := os.Create(filepath.Join(dir, "stderr"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s.cmd.Stderr = log
	input, inputErr := s.cmd.StdinPipe()
	output, outputErr := s.cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	s.input = input
	s.transport = transport.NewIO(output, input, nil)
	s.started = time.Now()
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	if err := s.initialize(ctx); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *session) initialize(ctx context.Context) error {
	if err := s.transport.Start(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	// Every server speaks this revision, so none spends a round trip on negotiation.
	hello := object{
		"protocolVersion": "2025-06-18",
		"capabilities":    object{},
		"clientInfo":      object{"name": "bench", "version": "1"},
	}
	if _, err := s.request(ctx, "initialize", hello); err != nil {
		return err
	}
	ready := mcp.JSONRPCNotification{
		JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{Method: "notifications/initialized"},
	}
	return s.transport.SendNotification(ctx, ready)
}

func (s *session) request(ctx context.Context, method string, params object) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	s.lastID++
	answer, err := s.transport.SendRequest(ctx, transport.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(s.lastID), Method: method, Params: params,
	})
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "stderr"))
		return nil, fmt.Errorf("%s: %w; the server's log: %.2000s", method, err, log)
	}
	if answer.Error != nil {
		return nil, fmt.Errorf("%s: %s", method, answer.Error.Message)
	}
	return answer.Result, nil
}

// toolCall is a tool's name and arguments.
type toolCall struct {
	name      string
	arguments object
}

// call runs tools that must succeed, in order, and returns the last one's text.
func (s *session) call(ctx context.Context, calls ...toolCall) (text string, err error) {
	for _, c := range calls {
		raw, err := s.request(ctx, "tools/call", object{"name": c.name, "arguments": c.arguments})
		if err != nil {
			return "", err
		}
		var result struct {
			Content []struct{ Text string }
			IsError bool
		}
		if err := json.Unmarshal(raw, &result); err != nil {
			return "", err
		}
		var blocks []string
		for _, block := range result.Content {
			blocks = append(blocks, block.Text)
		}
		text = strings.Join(blocks, "\n")
		if result.IsError {
			return "", fmt.Errorf("%s failed: %.1000s", c.name, text)
		}
		slog.Debug("answer", "tool", c.name, "bytes", len(text), "text", text)
		s.calls++
		s.returned += len(text)
	}
	return text, nil
}

// ownProcesses returns the server's id and, where it has one, its daemon's.
func (s *session) ownProcesses() []int {
	return append([]int{s.cmd.Process.Pid}, daemons(s.dir)...)
}

// close asks the server to end, and makes sure that its daemon and browser end too.
func (s *session) close() error {
	started := family(s.ownProcesses()...)
	if s.quit != "" {
		ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
		defer cancel()
		// Whatever a failure here leaves running is ended below.
		_, _ = s.call(ctx, toolCall{s.quit, object{}})
	}
	_ = s.input.Close()
	err := awaitExit(started)
	_ = s.transport.Close()
	_ = s.cmd.Wait()
	return err
}
