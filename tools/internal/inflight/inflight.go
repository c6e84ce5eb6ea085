// Package inflight follows the MCP requests that are under way, so that one which the client has cancelled gets no
// answer. mcp-go ends such a request's context, but still writes whatever its handler returns.
package inflight

import (
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	// crossingTime is how long after an answer a cancellation is taken to have crossed it on the way.
	crossingTime = 2 * time.Second
	// reuseWait is how long a request waits for a cancelled one with the same id to end.
	reuseWait = 5 * time.Second
	// maxRequests is more than the transport takes at once. Only malformed requests, which get no answer, add up to it.
	maxRequests = 10_000
)

// Requests is safe for concurrent use, and its zero value is ready.
type Requests struct {
	mu   sync.Mutex
	open map[string]*request
	// answered holds the requests of the last crossingTime, oldest first.
	answered []*request
}

type request struct {
	key       string
	cancelled bool
	// stop ends the context of a request that Follow has begun.
	stop       func()
	onCancel   func()
	answeredAt time.Time
	// ended is closed once the answer has been sent or dropped.
	ended chan struct{}
}

// Key returns the name by which Requests knows the request with that JSON-RPC id.
func Key(id any) string { return mcp.NewRequestId(id).String() }

// Observe takes note of a line from the client. The server must get the line afterwards.
func (r *Requests) Observe(line []byte) {
	var message struct {
		ID     mcp.RequestId
		Method mcp.MCPMethod
		Params struct{ RequestID mcp.RequestId }
	}
	// The server answers a malformed line itself.
	if json.Unmarshal(line, &message) != nil {
		return
	}
	switch {
	case message.ID.IsNil() && message.Method == mcp.MethodNotificationCancelled:
		r.Cancel(message.Params.RequestID.String())
	case !message.ID.IsNil() && message.Method != "" && message.Method != mcp.MethodInitialize:
		r.awaitCancelled(message.ID.String())
		r.begin(message.ID.String(), func() {})
	}
}

// awaitCancelled lets a client use a cancelled request's id again at once, which the server would refuse.
func (r *Requests) awaitCancelled(key string) {
	r.mu.Lock()
	earlier := r.open[key]
	cancelled := earlier != nil && earlier.cancelled
	r.mu.Unlock()
	if !cancelled {
		return
	}
	select {
	case <-earlier.ended:
	case <-time.After(reuseWait):
	}
}

// begin reports whether the request is followed.
func (r *Requests) begin(key string, stop func()) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open[key] != nil || len(r.open) >= maxRequests {
		return false
	}
	if r.open == nil {
		r.open = map[string]*request{}
	}
	r.open[key] = &request{key: key, stop: stop, ended: make(chan struct{})}
	return true
}

// Cancel notes that the client will not read the answer to a request.
func (r *Requests) Cancel(key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.findLocked(key)
	if found == nil || found.cancelled {
		return
	}
	found.cancelled = true
	found.stop()
	if found.onCancel != nil {
		found.onCancel()
	}
}

// findLocked returns the latest request with that key that a cancellation can still mean, or nil.
func (r *Requests) findLocked(key string) *request {
	if found := r.open[key]; found != nil {
		return found
	}
	for _, found := range slices.Backward(r.answered) {
		if found.key == key && time.Since(found.answeredAt) <= crossingTime {
			return found
		}
	}
	return nil
}

// OnCancel has f run once if the client cancels a request, or has done so already. That includes a cancellation that
// crosses the answer, which the client then ignores. f must not block.
func (r *Requests) OnCancel(key string, f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.open[key]
	switch {
	case found == nil:
	case found.cancelled:
		f()
	default:
		found.onCancel = f
	}
}

// end closes a request, and says whether its answer is to be sent.
func (r *Requests) end(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.open[key]
	if found == nil {
		return true
	}
	delete(r.open, key)
	close(found.ended)
	found.answeredAt = time.Now()
	for len(r.answered) > 0 && (len(r.answered) >= maxRequests || time.Since(r.answered[0].answeredAt) > crossingTime) {
		r.answered = r.answered[1:]
	}
	r.answered = append(r.answered, found)
	return !found.cancelled
}

// Filter returns a writer that passes on all but the answers to cancelled requests. Each write must be one message.
func (r *Requests) Filter(out io.Writer) io.Writer { return filter{requests: r, out: out} }

type filter struct {
	requests *Requests
	out      io.Writer
}

// answerStart finds the id of an answer as mcp-go writes it, which saves decoding a result of many megabytes.
var answerStart = regexp.MustCompile(`^\{"jsonrpc":"2\.0","id":("(?:[^"\\]|\\.)*"|[^",]+),"(?:result|error)":`)

func (f filter) Write(message []byte) (int, error) {
	var id mcp.RequestId
	found := answerStart.FindSubmatch(message)
	isAnswer := found != nil && json.Unmarshal(found[1], &id) == nil
	if isAnswer && !f.requests.end(id.String()) {
		return len(message), nil
	}
	return f.out.Write(message)
}
