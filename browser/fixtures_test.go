package browser

import (
	"encoding/json"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/launch"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// recordingTransport stands in for a browser that never answers, and keeps what was sent to it.
type recordingTransport struct {
	mu   sync.Mutex
	sent strings.Builder
}

func (r *recordingTransport) Send(message []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sent.Write(message)
	return nil
}

func (r *recordingTransport) Read() ([]byte, error) { return nil, io.EOF }

func (r *recordingTransport) has(part string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Contains(r.sent.String(), part)
}

// offline is a running instance with no browser behind it. Tests send it the events that a browser would.
type offline struct {
	*instance
	t         *testing.T
	transport *recordingTransport
}

func newOffline(t *testing.T, config Config) offline {
	b := New(config)
	transport := &recordingTransport{}
	in := newInstance(b, &launch.Connection{Conn: wire.New(transport, nil), Owned: true})
	b.running = in
	t.Cleanup(func() {
		b.update(func() { in.forgetLocked("") })
		b.Close()
	})
	return offline{instance: in, t: t, transport: transport}
}

// emit delivers an event to a page, or with "" to the browser itself.
func (o offline) emit(sessionID, method string, params wire.Params) {
	o.t.Helper()
	encoded, err := json.Marshal(params)
	if err != nil {
		o.t.Fatal(err)
	}
	o.onEvent(wire.Event{SessionID: sessionID, Method: method, Params: encoded})
}

// attach adds a page whose session and main frame both have that id.
func (o offline) attach(id string) *Page {
	target := wire.Params{"targetId": id, "type": "page"}
	o.emit("", "Target.attachedToTarget", wire.Params{"sessionId": id, "targetInfo": target})
	return o.sessions[id]
}

// navigate gives a page's main frame a new document.
func (o offline) navigate(p *Page, address string) {
	o.emit(p.session.ID, "Page.frameNavigated", wire.Params{"frame": wire.Params{"id": p.main.cdpID, "url": address}})
}
