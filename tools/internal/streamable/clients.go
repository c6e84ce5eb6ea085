package streamable

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	// MaxClients is how many session ids an endpoint remembers. Most clients never end theirs.
	MaxClients = 512
	// clientLife is how long an unused session id is remembered. Few clients recover from a forgotten one.
	clientLife = 7 * 24 * time.Hour
)

// client is one that speaks a revision of MCP with session ids. Its id ties its cancellations and its answers to its
// calls, and nothing in a browser depends on it.
type client struct {
	id       string
	lastSeen time.Time
	// running holds what cancels each of its requests.
	running map[*context.CancelFunc]struct{}
	// outbox holds the notifications for its stream, and endStream ends the latest of those that it has opened.
	outbox    chan mcp.JSONRPCNotification
	endStream context.CancelFunc
}

// key names one of the client's requests among those of all clients.
func (c *client) key(request mcp.RequestId) string { return c.id + " " + request.String() }

// clients is mcp-go's SessionIdManager. It is safe for concurrent use, and its zero value is ready.
type clients struct {
	mu    sync.Mutex
	known map[string]*client
}

// Generate adds a client.
func (c *clients) Generate() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known == nil {
		c.known = map[string]*client{}
	}
	id := rand.Text()
	c.known[id] = &client{
		id:       id,
		lastSeen: time.Now(),
		running:  map[*context.CancelFunc]struct{}{},
		outbox:   make(chan mcp.JSONRPCNotification, maxUnsent),
	}
	return id
}

// Validate also accepts a request with no id, which is served as a stateless one is.
func (c *clients) Validate(id string) (isTerminated bool, err error) {
	return id != "" && c.find(id) == nil, nil
}

// Terminate forgets a client and cancels its requests.
func (c *clients) Terminate(id string) (isNotAllowed bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found := c.known[id]; found != nil {
		for cancel := range found.running {
			(*cancel)()
		}
	}
	delete(c.known, id)
	return false, nil
}

// find returns the client with that id, or nil, and counts it as seen.
func (c *clients) find(id string) *client {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := c.known[id]
	if found != nil {
		found.lastSeen = time.Now()
	}
	return found
}

// begin counts a request as running until done is called.
func (c *clients) begin(from *client, cancel context.CancelFunc) (done func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	from.running[&cancel] = struct{}{}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(from.running, &cancel)
	}
}

// stale returns the ids that have expired, and those that must go to make room for one more.
func (c *clients) stale() (ids []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	byAge := slices.SortedFunc(maps.Values(c.known), func(a, b *client) int { return a.lastSeen.Compare(b.lastSeen) })
	for _, each := range byAge {
		isFull := len(c.known)-len(ids) >= MaxClients
		if len(each.running) == 0 && (isFull || time.Since(each.lastSeen) > clientLife) {
			ids = append(ids, each.id)
		}
	}
	return ids
}
