package streamable

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/gate"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/inflight"
)

const (
	eventStream = "text/event-stream"
	eventStart  = "event: message\ndata: "
	// heartbeatInterval is below the time after which proxies and clients give up on a silent stream.
	heartbeatInterval = 15 * time.Second
)

// answerWriter is the response to one request. It notes whether the answer went out to a client that was still
// there, and keeps an event stream alive while a question to the user is open.
type answerWriter struct {
	http.ResponseWriter
	// connection ends when the client hangs up.
	connection context.Context

	mu        sync.Mutex
	status    int
	delivered bool
	heartbeat *time.Timer
}

func newAnswerWriter(w http.ResponseWriter, r *http.Request) *answerWriter {
	return &answerWriter{ResponseWriter: w, connection: r.Context()}
}

func (a *answerWriter) WriteHeader(status int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.status = status
	if a.Header().Get("Content-Type") == eventStream {
		// Without this, nginx holds progress and questions back.
		a.Header().Set("X-Accel-Buffering", "no")
		a.heartbeat = time.AfterFunc(heartbeatInterval, a.beat)
	}
	a.ResponseWriter.WriteHeader(status)
}

// Write takes one whole message, as mcp-go writes them.
func (a *answerWriter) Write(message []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	isConnected := a.connection.Err() == nil
	n, err := a.writeLocked(message)
	if err == nil && isConnected && inflight.IsAnswer(bytes.TrimPrefix(message, []byte(eventStart))) {
		a.delivered = true
	}
	return n, err
}

func (a *answerWriter) writeLocked(data []byte) (int, error) {
	_ = http.NewResponseController(a.ResponseWriter).SetWriteDeadline(time.Now().Add(gate.WriteTimeout))
	return a.ResponseWriter.Write(data)
}

// Flush tells mcp-go that the response can be a stream.
func (a *answerWriter) Flush() {
	a.mu.Lock()
	defer a.mu.Unlock()
	_ = http.NewResponseController(a.ResponseWriter).Flush()
}

func (a *answerWriter) beat() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.heartbeat == nil {
		return
	}
	_, _ = a.writeLocked([]byte(":\n\n"))
	_ = http.NewResponseController(a.ResponseWriter).Flush()
	a.heartbeat.Reset(heartbeatInterval)
}

// stopHeartbeat must be called before the handler returns.
func (a *answerWriter) stopHeartbeat() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.heartbeat != nil {
		a.heartbeat.Stop()
		a.heartbeat = nil
	}
}

// state returns the response's status, or 0 if it has not begun, and whether the client has been sent its answer.
func (a *answerWriter) state() (status int, delivered bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.status, a.delivered
}

// beginStream makes the response an event stream, which may stay empty.
func (a *answerWriter) beginStream() {
	a.Header().Set("Content-Type", eventStream)
	a.WriteHeader(http.StatusOK)
	// This renews the deadline for the headers.
	_, _ = a.Write(nil)
}

func (a *answerWriter) sendEvent(message any) {
	if encoded, err := json.Marshal(message); err == nil {
		_, _ = fmt.Fprintf(a, "%s%s\n\n", eventStart, encoded)
	}
}
