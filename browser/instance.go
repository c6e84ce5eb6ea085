package browser

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/process"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/profile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// instance is one run of a browser process.
type instance struct {
	b      *Browser
	config *Config

	// These are set during the launch and do not change after it.
	binary           binary
	build            persona.Build
	identity         persona.Identity
	zone, zoneSource string
	profile          *profile.Profile
	forwarder        *proxy.Forwarder
	process          *process.Process
	conn             *wire.Conn
	root             wire.Session

	stopped sync.Once
	// opening lets one call at a time make a page, so that racing first calls share one.
	opening   chan struct{}
	cookieJar sync.Mutex
	// savedCookies is what the profile's session-cookie file holds. cookieJar guards it.
	savedCookies []Cookie

	gone    bool
	pages   []*Page
	current *Page
	// placeholder keeps the window open while there is no other page.
	placeholder *Page
	sessions    map[string]*Page
	frames      map[string]*frame
	// answeredAuth holds the requests that were given a login, so that a wrong one is not sent again.
	answeredAuth []string
	origins      []string
}

func newInstance(b *Browser, chosen binary, build persona.Build) *instance {
	return &instance{
		b: b, config: &b.config, binary: chosen, build: build,
		opening: make(chan struct{}, 1), sessions: map[string]*Page{}, frames: map[string]*frame{},
	}
}

// shutDown ends the browser and frees what it held. Every caller returns only once that is done.
func (in *instance) shutDown() {
	in.stopped.Do(func() {
		if in.conn != nil {
			in.root.Post(proto.BrowserClose{})
			in.process.Stop(5 * time.Second)
		}
		if in.forwarder != nil {
			_ = in.forwarder.Close()
		}
		if in.profile != nil {
			in.profile.Release()
		}
	})
}

// eventHandler gets the page whose session sent the event, or nil for the browser's own. It runs with mu held
// on the connection's reader, so it must not wait for the browser.
type eventHandler func(in *instance, p *Page, event wire.Event)

func onBrowser[E any](handle func(*instance, E)) eventHandler {
	return func(in *instance, _ *Page, event wire.Event) {
		if params, ok := decodeEvent[E](event); ok {
			handle(in, params)
		}
	}
}

func onPage[E any](handle func(*Page, wire.Session, E)) eventHandler {
	return func(in *instance, p *Page, event wire.Event) {
		if params, ok := decodeEvent[E](event); ok && p != nil {
			handle(p, in.conn.Session(event.SessionID), params)
		}
	}
}

func decodeEvent[E any](event wire.Event) (params E, ok bool) {
	if len(event.Params) == 0 {
		return params, true
	}
	err := json.Unmarshal(event.Params, &params)
	if err != nil {
		slog.Debug("an event was not understood", "method", event.Method, "error", err)
	}
	return params, err == nil
}

var eventHandlers = map[string]eventHandler{
	wire.Closed:                 onBrowser((*instance).onClosed),
	"Target.attachedToTarget":   (*instance).onAttached,
	"Target.detachedFromTarget": onBrowser((*instance).onDetached),
	"Fetch.requestPaused":       onBrowser((*instance).onPaused),
	"Fetch.authRequired":        onBrowser((*instance).onAuthRequired),
	"Browser.downloadWillBegin": onBrowser((*instance).onDownloadBegin),
	"Browser.downloadProgress":  onBrowser((*instance).onDownloadProgress),

	"Inspector.targetCrashed":       onPage((*Page).onCrashed),
	"Page.frameAttached":            onPage((*Page).onFrameAttached),
	"Page.frameDetached":            onPage((*Page).onFrameDetached),
	"Page.frameRequestedNavigation": onPage((*Page).onNavigationRequested),
	"Page.frameStartedNavigating":   onPage((*Page).onNavigationStarted),
	"Page.frameNavigated":           onPage((*Page).onNavigated),
	"Page.navigatedWithinDocument":  onPage((*Page).onNavigatedWithin),
	"Page.frameStoppedLoading":      onPage((*Page).onStoppedLoading),
	"Page.lifecycleEvent":           onPage((*Page).onLifecycle),
	"Page.windowOpen":               onPage((*Page).onWindowOpen),
	"Page.javascriptDialogOpening":  onPage((*Page).onDialogOpening),
	"Page.javascriptDialogClosed":   onPage((*Page).onDialogClosed),
	"Page.fileChooserOpened":        onPage((*Page).onFileChooser),
	"Input.dragIntercepted":         onPage((*Page).onDragIntercepted),
	"Network.requestWillBeSent":     onPage((*Page).onRequest),
	"Network.responseReceived":      onPage((*Page).onResponse),
	"Network.loadingFinished":       onPage((*Page).onRequestEnded),
	"Network.loadingFailed":         onPage((*Page).onRequestEnded),
	"Console.messageAdded":          onPage((*Page).onConsoleMessage),
	"Log.entryAdded":                onPage((*Page).onLogEntry),
}

func (in *instance) onEvent(event wire.Event) {
	if handle := eventHandlers[event.Method]; handle != nil {
		in.b.update(func() { handle(in, in.sessions[event.SessionID], event) })
	}
}

func (in *instance) call(ctx context.Context, command proto.Request, out any) error {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	return in.root.Call(ctx, command, out)
}
