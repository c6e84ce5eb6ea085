package browser

import (
	"encoding/json"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/asynclog"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// eventHandler gets the page whose session sent the event, or nil for the browser's own. It runs with mu held
// on the connection's reader, so it must not wait for the browser.
type eventHandler func(in *instance, p *Page, event wire.Event)

// onBrowser adapts a handler of an event of the browser itself.
func onBrowser[E any](handle func(*instance, E)) eventHandler {
	return func(in *instance, _ *Page, event wire.Event) {
		if params, ok := decodeEvent[E](event); ok {
			handle(in, params)
		}
	}
}

// onPage adapts a handler of a page's event. The session is the page's own, or that of one of its frames or workers.
func onPage[E any](handle func(*Page, wire.Session, E)) eventHandler {
	return func(in *instance, p *Page, event wire.Event) {
		if params, ok := decodeEvent[E](event); ok && p != nil {
			handle(p, in.conn.Session(event.SessionID), params)
		}
	}
}

// onRequestPaused notes which session has paused a request, since only that one can let it go on.
func onRequestPaused(in *instance, p *Page, event wire.Event) {
	e, ok := decodeEvent[pausedRequest](event)
	if !ok {
		return
	}
	e.session = in.conn.Session(event.SessionID)
	if in.isAttached() && event.SessionID == "" {
		in.onScreened(e)
		return
	}
	if !in.isAttached() && event.SessionID != "" {
		// Only a capture pauses requests at a page of our own browser.
		if p != nil {
			p.onAnswerPaused(e)
		}
		return
	}
	in.onPaused(e)
}

// onLoginAsked notes which session has paused a request that needs a login.
func onLoginAsked(in *instance, p *Page, event wire.Event) {
	if e, ok := decodeEvent[authEvent](event); ok {
		e.session = in.conn.Session(event.SessionID)
		in.onAuthRequired(p, e)
	}
}

func decodeEvent[E any](event wire.Event) (params E, ok bool) {
	if len(event.Params) == 0 {
		return params, true
	}
	err := json.Unmarshal(event.Params, &params)
	if err != nil {
		asynclog.Debug("an event was not understood", "method", event.Method, "error", err)
	}
	return params, err == nil
}

var eventHandlers = map[string]eventHandler{
	wire.Closed:                 onBrowser((*instance).onClosed),
	"Target.attachedToTarget":   (*instance).onAttached,
	"Target.detachedFromTarget": onBrowser((*instance).onDetached),
	"Fetch.requestPaused":       onRequestPaused,
	"Fetch.authRequired":        onLoginAsked,
	"Browser.downloadWillBegin": onBrowser((*instance).onDownloadBegin),
	"Browser.downloadProgress":  onBrowser((*instance).onDownloadProgress),

	"Target.targetCreated":     onBrowser((*instance).onTabSeen),
	"Target.targetInfoChanged": onBrowser((*instance).onTabSeen),
	"Target.targetDestroyed":   onBrowser((*instance).onTabClosed),
	"Page.downloadWillBegin":   onPage((*Page).onPageDownloadBegin),
	"Page.downloadProgress":    onPage((*Page).onPageDownloadProgress),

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
	"Page.screencastFrame":          onPage((*Page).onScreencastFrame),
	"Input.dragIntercepted":         onPage((*Page).onDragIntercepted),
	"Network.requestWillBeSent":     onPage((*Page).onRequest),
	"Network.responseReceived":      onPage((*Page).onResponse),
	"Network.loadingFinished":       onPage((*Page).onRequestEnded),
	"Network.loadingFailed":         onPage((*Page).onRequestEnded),
	"Network.webSocketCreated":      onPage((*Page).onSent),
	"Network.webSocketFrameSent":    onPage((*Page).onSent),

	"Storage.indexedDBListUpdated":       onPage((*Page).onSent),
	"Storage.indexedDBContentUpdated":    onPage((*Page).onSent),
	"Storage.cacheStorageListUpdated":    onPage((*Page).onSent),
	"Storage.cacheStorageContentUpdated": onPage((*Page).onSent),

	"Runtime.bindingCalled": onPage((*Page).onBindingCalled),

	"Console.messageAdded": onPage((*Page).onConsoleMessage),
	"Log.entryAdded":       onPage((*Page).onLogEntry),
}

// onEvent applies an event to the state. It runs on the connection's reader.
func (in *instance) onEvent(event wire.Event) {
	if handle := eventHandlers[event.Method]; handle != nil {
		in.dispatch(handle, event)
	}
	if handle := archiveHandler(event.Method); handle != nil && in.config.Archive != nil {
		in.dispatch(handle, event)
	}
}

// dispatch runs a handler with mu held. A handler that panics may leave the state half changed, and results from
// that state could be false. So its page counts as crashed, or for an event of no page, the browser is closed.
func (in *instance) dispatch(handle eventHandler, event wire.Event) {
	in.b.update(func() {
		p := in.sessions[event.SessionID]
		err := catch(func() { handle(in, p, event) })
		if err == nil {
			return
		}
		if p == nil && in.isAttached() {
			in.b.spawn(in.shutDown, nil)
			in.forgetLocked(fmt.Sprintf("The connection to the attached browser was closed, as %v", err))
			return
		}
		if p == nil {
			in.root.Post(proto.BrowserClose{})
			in.forgetLocked(fmt.Sprintf("The browser was closed, as %v", err))
			return
		}
		p.onCrashed(p.session, struct{}{})
		in.b.notifyLocked(fmt.Sprintf("A page has to be loaded again, as %v.", err))
	})
}

func (in *instance) onClosed(struct{}) {
	if in.isAttached() {
		in.forgetLocked(fmt.Sprintf("The attached browser at %s went away", in.config.Attach))
		return
	}
	in.forgetLocked("The browser exited unexpectedly")
}
