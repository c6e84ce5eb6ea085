package liveview

import (
	"bytes"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
)

const (
	maxViewers = 32
	// maxMessage bounds what a viewer sends at once, which a paste comes nearest to.
	maxMessage = 1 << 20
	// refreshInterval is how often the state is looked at, for the changes that wake no viewer.
	refreshInterval = 200 * time.Millisecond
	// Each side takes the other for gone if it misses several beats.
	beatInterval = 3 * time.Second
	silenceLimit = 12 * time.Second
)

// viewer is one connection of the page.
type viewer struct {
	view *View
	conn *websocket.Conn
	// person stays the same when the page reconnects or is reloaded.
	person string
	woken  chan struct{}
	// remarks holds messages for this viewer alone.
	remarks chan any

	// The View's mu guards these.
	gaze gaze
	// isDrawing says that the page has yet to acknowledge a picture. It gets no other until then.
	isDrawing bool

	// The goroutine that sends owns these.
	titles       map[*browser.Page]knownTitle
	sentState    []byte
	sentRevision int
	screen       screen
}

// gaze is what a viewer looks at. An empty Page follows the current one.
type gaze struct {
	Session, Page string
	// Visible is false while the page is in a hidden tab.
	Visible bool
}

func (v *View) serveViewer(response http.ResponseWriter, r *http.Request) {
	w := &viewer{
		view:    v,
		person:  r.URL.Query().Get("person"),
		woken:   make(chan struct{}, 1),
		remarks: make(chan any, 8),
	}
	if !v.join(w) {
		http.Error(response, "Too many people have the live view open.", http.StatusServiceUnavailable)
		return
	}
	defer v.leave(w)
	var err error
	w.conn, err = websocket.Accept(response, r, nil)
	if err != nil {
		// Accept has answered.
		return
	}
	defer func() { _ = w.conn.CloseNow() }()
	w.conn.SetReadLimit(maxMessage)

	ctx, cancel := context.WithCancel(v.life)
	defer cancel()
	var loops sync.WaitGroup
	for _, loop := range []func(context.Context) error{w.receive, w.send, w.beat} {
		loops.Go(func() {
			defer cancel()
			// Whatever ends a loop ends the connection, and the page makes a new one.
			_ = browser.Catch(func() error { return loop(ctx) })
		})
	}
	loops.Wait()
}

func (v *View) join(w *viewer) (joined bool) {
	v.update(func() {
		if len(v.viewers) >= maxViewers || v.life.Err() != nil {
			return
		}
		joined = true
		v.workers.Add(1)
		v.viewers[w] = struct{}{}
	})
	return joined
}

func (v *View) leave(w *viewer) {
	defer v.workers.Done()
	v.update(func() { delete(v.viewers, w) })
}

func (w *viewer) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

// tell queues a message, and drops it for a viewer that is far behind.
func (w *viewer) tell(message jsontext.Object) {
	select {
	case w.remarks <- message:
	default:
	}
}

func (w *viewer) write(ctx context.Context, message any) error {
	ctx, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	return w.conn.Write(ctx, websocket.MessageText, jsontext.Encode(message))
}

// beat shows the page that the server is there, and returns once the page is not.
func (w *viewer) beat(ctx context.Context) error {
	for {
		select {
		case <-time.After(beatInterval):
		case <-ctx.Done():
			return nil
		}
		w.tell(jsontext.Object{"type": "beat"})
		patience, cancel := context.WithTimeout(ctx, silenceLimit)
		err := w.conn.Ping(patience)
		cancel()
		if err != nil {
			return err
		}
	}
}

// send keeps the page up to date.
func (w *viewer) send(ctx context.Context) error {
	defer w.watch(ctx, nil)
	ticker := time.NewTicker(refreshInterval)
	defer ticker.Stop()
	for {
		var err error
		select {
		case <-ctx.Done():
			return nil
		case remark := <-w.remarks:
			err = w.write(ctx, remark)
		case w.screen.latest = <-w.screen.views:
		case <-w.woken:
			err = w.refresh(ctx)
		case <-ticker.C:
			err = w.refresh(ctx)
		}
		if err != nil {
			return err
		}
		if err := w.sendScreen(ctx); err != nil {
			return err
		}
	}
}

// refresh sends the state and the calls, where they have changed.
func (w *viewer) refresh(ctx context.Context) error {
	w.view.mu.Lock()
	gaze := w.gaze
	w.view.mu.Unlock()
	state, page := w.state(ctx, gaze)
	if !gaze.Visible {
		page = nil
	}
	w.watch(ctx, page)
	if encoded := jsontext.Encode(state); !bytes.Equal(encoded, w.sentState) {
		w.sentState = encoded
		if err := w.write(ctx, encoded); err != nil {
			return err
		}
	}
	calls, revision := w.view.callsSince(w.sentRevision)
	w.sentRevision = revision
	if calls == nil {
		return nil
	}
	return w.write(ctx, jsontext.Object{"type": "calls", "calls": calls})
}
