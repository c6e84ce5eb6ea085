package browser

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/exchange"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// archiveHandler returns what the Archive needs done after an event's own handler, or nil.
func archiveHandler(method string) eventHandler {
	switch method {
	case "Network.requestWillBeSent", "Network.requestWillBeSentExtraInfo", "Network.requestServedFromCache",
		"Network.responseReceived", "Network.responseReceivedExtraInfo", "Network.dataReceived",
		"Network.loadingFinished", "Network.loadingFailed":
		return (*instance).onTraffic
	case "Page.frameNavigated", "Target.detachedFromTarget":
		return (*instance).onDocumentsLeft
	}
	return nil
}

// onTraffic gets no page for a worker's event.
func (in *instance) onTraffic(p *Page, event wire.Event) {
	e, ok := decodeEvent[exchange.Event](event)
	if !ok || in.gone {
		return
	}
	origin := exchange.Origin{Hidden: in.b.isPersonsLocked()}
	if p != nil {
		origin.PageID = p.id
		origin.Hidden = p.isPrivateLocked() || p.servesBlank || p.isUsersTurnLocked()
		id, inLog := e.RequestID, p.requests.Open[e.RequestID] != nil
		origin.IsGone = func() bool { return p.closed || (inLog && p.requests.Open[id] == nil) }
	}
	in.archiveLocked(in.conn.Session(event.SessionID), in.exchanges.Apply(event.Method, e, origin))
}

func (in *instance) onDocumentsLeft(*Page, wire.Event) {
	in.archiveLocked(in.root, in.exchanges.Sweep())
}

// followWorker has a new worker report its requests to the Archive. A service worker is attached through its pages
// too, and only the browser's own session with it counts.
func (in *instance) followWorker(session wire.Session, kind string, isOfBrowser bool) {
	isWorker := kind == "worker" || (isOfBrowser && (kind == "service_worker" || kind == "shared_worker"))
	if isWorker && in.config.Archive != nil {
		session.Post(enableNetwork())
	}
}
