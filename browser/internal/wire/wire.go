// Package wire carries CDP between the server and a browser.
//
// rod's client matches calls with replies. This package adds the two things that it lacks: commands written in
// order with no wait for a reply, and events that are handled before any later reply is delivered.
package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"
)

// ErrClosed says that the browser's end of the connection is gone.
var ErrClosed = errors.New("the connection to the browser is closed")

// Closed is the method of a last event, which is handled before any call fails with ErrClosed.
const Closed = "closed"

// Event is a notification from the browser.
type Event = cdp.Event

// Conn is safe for concurrent use.
type Conn struct {
	transport cdp.WebSocketable
	client    *cdp.Client
	onEvent   func(Event)
	posted    atomic.Int32
	open      context.Context
	markDone  context.CancelFunc
}

// New prepares a connection. onEvent runs on the reading goroutine, so it may Post but must not Call.
func New(transport cdp.WebSocketable, onEvent func(Event)) *Conn {
	c := &Conn{transport: transport, onEvent: onEvent, client: cdp.New().Logger(utils.LoggerQuiet)}
	c.open, c.markDone = context.WithCancel(context.Background())
	return c
}

// Start begins reading. The reader ends when the transport is closed.
func (c *Conn) Start() { c.client.Start(replies{c}) }

// Done is closed once the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.open.Done() }

// Session addresses one attached target; the empty id is the browser itself.
func (c *Conn) Session(id string) Session { return Session{conn: c, ID: id} }

// replies is the transport as rod's client sees it: nothing but replies to its own calls.
type replies struct{ *Conn }

func (r replies) Send(message []byte) error {
	if r.transport.Send(message) == nil {
		return nil
	}
	select {
	case <-r.Done():
	case <-time.After(time.Second):
	}
	return ErrClosed
}

func (r replies) Read() ([]byte, error) {
	for {
		message, err := r.transport.Read()
		switch {
		case err != nil:
			r.onEvent(Event{Method: Closed})
			r.markDone()
			return nil, ErrClosed
		case bytes.HasPrefix(message, []byte(`{"id":-`)):
			if bytes.Contains(message, []byte(`"error":`)) {
				slog.Debug("a posted command failed", "reply", string(message))
			}
		case bytes.HasPrefix(message, []byte(`{"id":`)):
			// rod panics on a reply that is not JSON.
			if json.Valid(message) {
				return message, nil
			}
		default:
			var event Event
			if json.Unmarshal(message, &event) == nil && event.Method != "" {
				r.onEvent(event)
			}
		}
	}
}

// Session sends commands to one target.
type Session struct {
	conn *Conn
	ID   string
}

// Call sends a command and decodes its result into out, which may be nil. If ctx ends first it returns the cause.
func (s Session) Call(ctx context.Context, command proto.Request, out any) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.conn.open, func() { cancel(ErrClosed) })()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	result, err := s.conn.client.Call(ctx, s.ID, command.ProtoReq(), command)
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fmt.Errorf("%s: %w", command.ProtoReq(), err)
	case out == nil:
		return nil
	}
	return json.Unmarshal(result, out)
}

// Post writes commands in order and drops their replies. A paused target answers nothing until it is resumed.
func (s Session) Post(commands ...proto.Request) {
	for _, command := range commands {
		// Negative ids keep these replies apart from those that rod waits for.
		id := -1 - int(s.conn.posted.Add(1)&0x3fffffff)
		message, err := json.Marshal(cdp.Request{ID: id, SessionID: s.ID, Method: command.ProtoReq(), Params: command})
		if err == nil {
			err = s.conn.transport.Send(message)
		}
		if err != nil {
			slog.Debug("a command was not posted", "method", command.ProtoReq(), "error", err)
		}
	}
}

// Params holds the parameters of a Command.
type Params = map[string]any

// Command is a request that rod's protocol types lack or can't express.
type Command struct {
	Method string
	Params any
}

// ProtoReq names the method.
func (c Command) ProtoReq() string { return c.Method }

// MarshalJSON writes the parameters alone.
func (c Command) MarshalJSON() ([]byte, error) {
	if c.Params == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(c.Params)
}

// Refusal returns the browser's own error, if that is what err is.
func Refusal(err error) (*cdp.Error, bool) { return errors.AsType[*cdp.Error](err) }
