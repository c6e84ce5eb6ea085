package browser

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

type frameEvent struct {
	FrameID, ParentFrameID, LoaderID, URL, Name, Reason, Disposition, NavigationType string
}

func (p *Page) onFrameAttached(session wire.Session, e frameEvent) {
	f := p.in.frames[e.FrameID]
	switch {
	case f == nil:
		p.addFrameLocked(e.FrameID, cmp.Or(p.in.frames[e.ParentFrameID], p.main), session)
	case f.doc.session.ID != session.ID:
		// The frame has moved to another process.
		f.replaceDocumentLocked(session, "")
	}
}

func (f *frame) replaceDocumentLocked(session wire.Session, loaderID string) {
	f.doc.gone = true
	f.doc = newDocument(f, session, loaderID)
}

func (p *Page) onFrameDetached(_ wire.Session, e frameEvent) {
	if f := p.in.frames[e.FrameID]; f != nil && e.Reason != "swap" {
		f.removeLocked()
	}
}

func (p *Page) onNavigationRequested(_ wire.Session, e frameEvent) {
	f := p.in.frames[e.FrameID]
	if f == nil {
		return
	}
	f.page.demonstrationLocked().onNavigationRequested(f, e)
	byForm := strings.HasPrefix(e.Reason, "formSubmission")
	if p.in.config.NoSubmit && (byForm || e.Disposition == "currentTab") {
		f.navigations.announce(e.URL, byForm)
	}
	if e.Disposition == "newTab" || e.Disposition == "newWindow" {
		p.linkInNewTab.url = e.URL
		p.linkInNewTab.clicked = time.Now()
	}
	a := p.action
	switch {
	case !strings.HasPrefix(e.URL, "http"):
	case e.Disposition == "currentTab":
		f.requested = time.Now()
		if a != nil && (byForm || e.Reason == "anchorClick") {
			a.followLocked(f)
		}
	case a != nil && e.Disposition == "download":
		a.expectsDownload = true
	case a != nil:
		a.expectedPopups = 1
		a.popupURL = true
	}
}

func (p *Page) onNavigationStarted(_ wire.Session, e frameEvent) {
	f := p.in.frames[e.FrameID]
	if f == nil {
		return
	}
	f.requested = time.Time{}
	p.demonstrationLocked().onNavigationStarted(f, e)
	if strings.Contains(strings.ToLower(e.NavigationType), "samedocument") {
		return
	}
	f.pending = e.LoaderID
	if isExternal(e.URL) {
		f.noteExternalLocked(e.URL)
	}
	if p.in.config.NoSubmit {
		revisits := e.NavigationType != "differentDocument"
		f.navigations.started = startedNavigation{loaderID: e.LoaderID, url: e.URL, revisits: revisits}
	}
}

type navigatedEvent struct {
	Frame struct{ ID, ParentID, LoaderID, Name, URL, URLFragment, UnreachableURL string }
	Type  string
}

// onNavigated follows a frame to its next document.
func (p *Page) onNavigated(session wire.Session, e navigatedEvent) {
	f := p.in.frames[e.Frame.ID]
	if f == nil {
		f = p.addFrameLocked(e.Frame.ID, cmp.Or(p.in.frames[e.Frame.ParentID], p.main), session)
	}
	for _, child := range slices.Clone(f.children) {
		child.removeLocked()
	}
	f.replaceDocumentLocked(session, e.Frame.LoaderID)
	f.doc.request = p.requests.Open[e.Frame.LoaderID]
	f.doc.failed = e.Frame.UnreachableURL != ""
	f.url = keptURL(cmp.Or(e.Frame.UnreachableURL, e.Frame.URL+e.Frame.URLFragment))
	f.name = Clip(e.Frame.Name, 200)
	if f.pending == e.Frame.LoaderID {
		f.pending = ""
	}
	f.requested = time.Time{}
	if e.Type == "BackForwardCacheRestore" {
		f.restoreLocked(session)
	}
	p.dropRequestsLocked(f)
	p.bindLocked(session)
	p.demonstrationLocked().onArrived(f)
	if f != p.main {
		return
	}
	if p.action != nil {
		p.action.documents++
	}
	p.crashed = false
	p.timedOut = time.Time{}
	p.leaving = false
	p.forced = false
	p.chooser = nil
	p.refs.retire()
	p.noteOwnOriginLocked()
	p.useSeedLocked()
	p.hideIfExtensionLocked(f.url)
	p.in.renewOverridesLocked()
	p.evictIfForbiddenLocked()
}

func (p *Page) onNavigatedWithin(_ wire.Session, e frameEvent) {
	if f := p.in.frames[e.FrameID]; f != nil {
		f.url = keptURL(e.URL)
		f.requested = time.Time{}
		f.doc.moves++
		p.demonstrationLocked().onArrived(f)
		f.page.reviewSharingLocked()
	}
}

func (p *Page) onStoppedLoading(_ wire.Session, e frameEvent) {
	f := p.in.frames[e.FrameID]
	if f == nil {
		return
	}
	if f.pending != "" && p.requests.Open[f.pending] != nil {
		// This is late news of the document that is being left.
		return
	}
	f.doc.ready = true
	f.doc.loaded = true
	f.pending = ""
}

func (p *Page) onLifecycle(session wire.Session, e frameEvent) {
	f := p.in.frames[e.FrameID]
	if f == nil || f.doc.loaderID != e.LoaderID {
		return
	}
	switch e.Name {
	case "DOMContentLoaded":
		// A frame that its parent writes has no navigation.
		p.bindLocked(session)
		f.doc.ready = true
	case "load":
		f.doc.ready = true
		f.doc.loaded = true
	}
}

type windowOpenEvent struct {
	URL         string
	UserGesture bool
}

func (p *Page) onWindowOpen(_ wire.Session, e windowOpenEvent) {
	p.demonstrationLocked().onPopupAsked()
	// Without a gesture the popup blocker stops it.
	if p.action != nil && e.UserGesture {
		p.action.expectedPopups = 1
		p.action.popupURL = strings.HasPrefix(e.URL, "http")
	}
}
