// Package streamable serves MCP's Streamable HTTP transport to the holders of one token. mcp-go speaks the protocol.
// This package adds what several clients need of it: that a cancellation reaches only its sender's call, that a lost
// answer is noticed, and that what is kept for each client is bounded.
package streamable

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/inflight"
)

// Config is what an Endpoint needs of the server.
type Config struct {
	MCP      *server.MCPServer
	Requests *inflight.Requests
	// Acts reports whether a call of the tool does more than give an answer.
	Acts func(tool string) bool
	// HasStream says that the server may have notifications which belong to no request.
	HasStream bool
}

// Endpoint is the handler of /mcp. It checks neither tokens nor hosts.
type Endpoint struct {
	config Config
	// life ends when the server shuts down.
	life      context.Context
	transport *server.StreamableHTTPServer
	clients   *clients
	// streams counts the GET requests that are open.
	streams atomic.Int32
}

// New returns an endpoint whose calls last no longer than life.
func New(life context.Context, config Config) *Endpoint {
	e := &Endpoint{config: config, life: life, clients: &clients{}}
	e.transport = server.NewStreamableHTTPServer(config.MCP,
		server.WithSessionIdManager(e.clients),
		server.WithDisableLocalhostProtection(true),
		// Its complaints are about clients that have gone away.
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
	)
	return e
}

func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodPost:
		e.post(w, r)
	case r.Method == http.MethodDelete && clientID(r, nil) != "":
		if e.clients.find(clientID(r, nil)) == nil {
			refuseUnknownClient(w)
			return
		}
		e.transport.ServeHTTP(w, r)
	case r.Method == http.MethodGet && clientID(r, nil) != "" && e.config.HasStream:
		e.serveStream(w, r)
	default:
		w.Header().Set("Allow", http.MethodPost)
		refuse(w, http.StatusMethodNotAllowed, "this is MCP's Streamable HTTP transport. Send each message with POST")
	}
}

// clientID returns the Mcp-Session-Id of a request, or "" if it has none or its revision of MCP is stateless.
func clientID(r *http.Request, meta *mcp.Meta) string {
	if mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)) || mcp.IsModernProtocol(meta.ProtocolVersion()) {
		return ""
	}
	return r.Header.Get(server.HeaderKeySessionID)
}

func (e *Endpoint) post(w http.ResponseWriter, r *http.Request) {
	m, ok := readMessage(w, r)
	if !ok {
		return
	}
	var from *client
	if id := clientID(r, m.Params.Meta); id != "" && m.Method != mcp.MethodInitialize {
		from = e.clients.find(id)
		if from == nil {
			refuseUnknownClient(w)
			return
		}
	}
	switch {
	case m.Method == mcp.MethodNotificationCancelled:
		// Without a session id the sender is unknown, and the request's id may be that of another client's call.
		if from != nil {
			e.config.Requests.Cancel(from.key(m.Params.RequestID))
		}
		w.WriteHeader(http.StatusAccepted)
	case m.Method == mcp.MethodInitialize:
		e.dropStaleClients(r)
		e.transport.ServeHTTP(w, r)
	case m.Method == "" || m.ID.IsNil():
		e.transport.ServeHTTP(w, r)
	default:
		e.serveRequest(w, r, m, from)
	}
}

// serveRequest runs a request to its answer. from is nil for a client without a session id.
func (e *Endpoint) serveRequest(w http.ResponseWriter, r *http.Request, m message, from *client) {
	ctx := context.WithValue(r.Context(), outboxKey{}, from)
	key := rand.Text()
	if from != nil {
		key = from.key(m.ID)
		// The revisions with session ids say that a dropped connection is no cancellation, so an action goes on.
		if m.Method == mcp.MethodToolsCall && e.config.Acts(m.Params.Name) {
			ctx = context.WithoutCancel(ctx)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stopAtShutdown := context.AfterFunc(e.life, cancel)
	defer stopAtShutdown()
	if from != nil {
		done := e.clients.begin(from, cancel)
		defer done()
	}
	ctx, end := e.config.Requests.Follow(ctx, key)
	defer end()

	answer := newAnswerWriter(w, r)
	defer answer.stopHeartbeat()
	e.transport.ServeHTTP(answer, r.WithContext(ctx))
	status, delivered := answer.state()
	if delivered || status > http.StatusOK {
		return
	}
	// The next result then tells what the call has done.
	e.config.Requests.Abandon(ctx)
	if status == 0 {
		answer.beginStream()
	}
	// A client that has cancelled expects no answer, but any other would wait for one.
	if e.life.Err() != nil {
		answer.sendEvent(mcp.NewJSONRPCError(m.ID, mcp.INTERNAL_ERROR,
			"the server is shutting down. The call was cut off, and may have taken effect", nil))
	}
}

// dropStaleClients ends their sessions as a client does, which is the only way to have mcp-go forget one.
func (e *Endpoint) dropStaleClients(initialize *http.Request) {
	for _, id := range e.clients.stale() {
		deletion := initialize.Clone(initialize.Context())
		deletion.Method = http.MethodDelete
		deletion.Header = http.Header{}
		deletion.Header.Set(server.HeaderKeySessionID, id)
		e.transport.ServeHTTP(discardedResponse{}, deletion)
	}
}

// discardedResponse takes a response that nobody reads.
type discardedResponse struct{}

func (discardedResponse) Header() http.Header            { return http.Header{} }
func (discardedResponse) Write(data []byte) (int, error) { return len(data), nil }
func (discardedResponse) WriteHeader(int)                {}

func refuseUnknownClient(w http.ResponseWriter) {
	refuse(w, http.StatusNotFound, "this Mcp-Session-Id is unknown or has ended. Send initialize again")
}

func refuse(w http.ResponseWriter, status int, reason string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(mcp.NewJSONRPCError(mcp.NewRequestId(nil), mcp.INVALID_REQUEST, reason, nil))
}
