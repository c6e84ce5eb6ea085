package launch

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// attachTimeout leaves time for a user whose Chrome asks whether to allow the connection.
const attachTimeout = 15 * time.Second

// Attacher is the Launcher that connects to a browser which the user runs.
type Attacher struct {
	Endpoint *Endpoint
}

// Launch connects to the browser. Closing the connection leaves the browser running.
func (a Attacher) Launch(ctx context.Context, hooks Hooks) (*Connection, error) {
	ctx, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	conn, err := a.Endpoint.dial(ctx)
	if err != nil {
		return nil, a.explain(err)
	}
	socket := wire.NewSocket(conn)
	c := &Connection{Binary: a.Plan().Binary}
	// The client needs the connection and the connection needs the client, but no event comes before Start.
	var client Client
	c.Conn = wire.New(socket, func(event wire.Event) { client.OnEvent(event) })
	c.onClose(func() {
		_ = socket.Close()
		<-c.Conn.Done()
	})
	client = hooks.NewClient(c)
	c.Conn.Start()
	c.Build, err = identify(ctx, c.Conn.Session(""))
	if err == nil {
		err = client.Configure(ctx)
	}
	if err != nil {
		c.Close()
		return nil, a.explain(err)
	}
	slog.Info("Attached to the browser.", "address", a.Endpoint.String(), "version", c.Build.Version)
	return c, nil
}

func (a Attacher) explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("no answer within " + attachTimeout.String())
	}
	return fault.Errorf(fault.LaunchFailed, "could not attach to a browser at %s (%v). Ask the user to start Chrome "+
		"with --remote-debugging-port and a --user-data-dir, or to correct --attach. The next call tries again",
		a.Endpoint.String(), err)
}

// Plan knows only the address.
func (a Attacher) Plan() Plan {
	return Plan{Binary: Binary{Reason: "--attach names the browser at " + a.Endpoint.String()}}
}

// Identity fails, since the browser is as its user made it.
func (Attacher) Identity(context.Context) (persona.Identity, error) {
	return persona.Identity{}, fault.Errorf(fault.Unsupported, "an attached browser gets no persona. Drop --attach")
}
