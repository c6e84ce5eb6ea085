package background

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"syscall"
	"time"
)

const (
	// greetingLimit is how long a server may take to greet before it counts as hung.
	greetingLimit = 10 * time.Second
	// cancelLimit is how long a cancelled request waits for its answer, which says what became of it.
	cancelLimit = 3 * time.Second
)

// ErrNotRunning says that no server listens.
var ErrNotRunning = errors.New("no background server is running")

var errHung = errors.New("the background server does not answer")

// Client is a connection to the server, for one goroutine.
type Client struct {
	Info    Info
	conn    *net.UnixConn
	answers *json.Decoder
}

// Dial connects to the running server, or returns ErrNotRunning.
func (f Folder) Dial(ctx context.Context) (*Client, error) {
	c := &Client{}
	err := f.withAddress(func(address string) (err error) {
		c.conn, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: address, Net: "unix"})
		return err
	})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errRefused) {
		return nil, ErrNotRunning
	}
	if err != nil {
		return nil, err
	}
	c.answers = json.NewDecoder(c.conn)
	err = c.receive(ctx, greetingLimit, &c.Info)
	if err == nil {
		return c, nil
	}
	c.Close()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET):
		// The server was ending.
		return nil, ErrNotRunning
	}
	return nil, fmt.Errorf("%w (%w). Run stop to end it", errHung, err)
}

// Close cancels the request that is under way, if any.
func (c *Client) Close() { _ = c.conn.Close() }

// receive reads one line. A limit of 0 leaves the deadline to the server, where each tool has its own.
func (c *Client) receive(ctx context.Context, limit time.Duration, into any) error {
	var deadline time.Time
	if limit > 0 {
		deadline = time.Now().Add(limit)
	}
	_ = c.conn.SetReadDeadline(deadline)
	stop := context.AfterFunc(ctx, func() {
		_ = c.conn.CloseWrite()
		_ = c.conn.SetReadDeadline(time.Now().Add(cancelLimit))
	})
	defer stop()
	return c.answers.Decode(into)
}

// Request sends a JSON-RPC request and decodes its result. If ctx ends, the request is cancelled, and a result that
// comes soon after is still returned.
func (c *Client) Request(ctx context.Context, method string, params, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	request, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	if err != nil {
		return err
	}
	if len(request) >= MaxRequest {
		return fmt.Errorf("the request is too large, with %d bytes. Send less in one call", len(request))
	}
	if err := writeLine(c.conn, json.RawMessage(request)); err != nil {
		return fmt.Errorf("the background server did not take the request, so nothing was done: %w", err)
	}
	answer := struct {
		Result any
		Error  *struct{ Message string }
	}{Result: result}
	err = c.receive(ctx, 0, &answer)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded) || (err != nil && ctx.Err() != nil):
		return errors.New("the call was cancelled, and its outcome is unknown. Look at the page before you repeat it")
	case err != nil:
		return fmt.Errorf("the background server ended before it answered (%w), so the call's outcome is unknown", err)
	case answer.Error != nil:
		return errors.New(answer.Error.Message)
	}
	return nil
}
