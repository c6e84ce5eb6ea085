package browser

import (
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// A link that is clicked with the middle button or with Ctrl opens a tab that names no opener, and whose request is
// under way before an attached browser can hold the tab. Only the browser's own session can stop that request.

// newTabWait is how long after such a click a new tab may be its result.
const newTabWait = 2 * time.Second

// clickerLocked returns the page that has just opened a link to that address in a new tab, or nil. Of several, it is
// the latest.
func (in *instance) clickerLocked(address string) (clicker *Page) {
	latest := time.Now().Add(-newTabWait)
	for _, p := range in.pages {
		link := p.linkInNewTab
		if link.clicked.After(latest) && withoutFragment(link.url) == withoutFragment(address) {
			clicker = p
			latest = link.clicked
		}
	}
	return clicker
}

// screenNewTabs has an attached browser show us every request for a document, until the returned function is called.
// It is for the time of an action alone, since the requests of the user's tabs then pass through us too.
func (in *instance) screenNewTabs() (end func()) {
	if !in.isAttached() || !in.config.guardsNavigations() {
		return func() {}
	}
	in.b.update(func() {
		in.screenings++
		if in.screenings == 1 {
			patterns := []wire.Params{{"resourceType": "Document"}}
			in.root.Post(wire.Command{Method: "Fetch.enable", Params: wire.Params{"patterns": patterns}})
		}
	})
	return func() {
		in.b.update(func() {
			in.screenings--
			if in.screenings == 0 {
				in.root.Post(proto.FetchDisable{})
			}
		})
	}
}

// onScreened judges the first request of a tab that one of our pages has opened, and passes on all others.
func (in *instance) onScreened(e pausedRequest) {
	f := in.frames[e.FrameID]
	switch {
	case f != nil && f.parent == nil && f.page.startedEarly && f.url == "about:blank":
		in.onPaused(e)
	case f == nil && in.clickerLocked(e.Request.URL) != nil:
		in.b.spawn(func() { in.screenLater(e) }, func() { in.abort(e) })
	default:
		// Unlike proceed, this adds no header of ours to what may be the user's request.
		e.session.Post(proto.FetchContinueRequest{RequestID: proto.FetchRequestID(e.RequestID)})
	}
}

// screenLater judges a request that has overtaken the news of its tab.
func (in *instance) screenLater(e pausedRequest) {
	b := in.b
	// If the tab does not come, the request is judged without it.
	_, _ = b.await(b.life, newTabWait, func() bool { return in.frames[e.FrameID] != nil })
	b.update(func() { in.onPaused(e) })
}
