package streamable

import (
	"context"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	// maxUnsent is how many notifications wait for a client that has no stream open.
	maxUnsent = 32
	// maxStreams bounds an endpoint's open streams, each of which keeps a connection.
	maxStreams = 32
)

type outboxKey struct{}

// Outbox returns the channel of notifications for a request's client, which outlasts the request. It is nil for a
// client with no session id, which can open no stream. A sender must not wait for it.
func Outbox(ctx context.Context) (outbox chan<- mcp.JSONRPCNotification, isHTTP bool) {
	from, isHTTP := ctx.Value(outboxKey{}).(*client)
	if from == nil {
		return nil, isHTTP
	}
	return from.outbox, true
}

// serveStream answers a GET with the client's notifications that belong to no request.
func (e *Endpoint) serveStream(w http.ResponseWriter, r *http.Request) {
	to := e.clients.find(clientID(r, nil))
	if to == nil {
		refuseUnknownClient(w)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	e.clients.replaceStream(to, cancel)
	open := e.streams.Add(1)
	defer e.streams.Add(-1)
	if open > maxStreams {
		refuse(w, http.StatusTooManyRequests, "too many streams are open with this token. Close one")
		return
	}
	done := e.clients.begin(to, cancel)
	defer done()
	stream := newAnswerWriter(w, r)
	defer stream.stopHeartbeat()
	stream.beginStream()
	for {
		stream.Flush()
		select {
		case message := <-to.outbox:
			stream.sendEvent(message)
		case <-ctx.Done():
			return
		}
	}
}

// replaceStream ends the client's earlier stream, whose connection may be dead and would swallow notifications.
func (c *clients) replaceStream(of *client, end context.CancelFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if of.endStream != nil {
		of.endStream()
	}
	of.endStream = end
}
