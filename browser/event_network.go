package browser

import (
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/traffic"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// maxKeptBody is how much of a request's body the browser reports.
const maxKeptBody = 64 << 10

type requestEvent struct {
	RequestID, LoaderID, FrameID, Type string
	Request                            struct {
		URL, Method, PostData string
		Headers               map[string]string
	}
}

func (p *Page) onRequest(session wire.Session, e requestEvent) {
	// A worker's script has no loader, and its end is reported to the worker alone.
	if !strings.HasPrefix(e.Request.URL, "http") || e.LoaderID == "" {
		p.onSent(session, struct{}{})
		return
	}
	r, redirected := p.requests.Open[e.RequestID]
	if !redirected {
		r = &request{ID: e.RequestID, LoaderID: e.LoaderID, FrameID: e.FrameID, Session: session, Kind: e.Type}
		r.FirstMethod = e.Request.Method
		r.Private = p.isPrivateLocked()
		p.requests.Add(r)
		p.demonstrationLocked().onRequest(p, r)
	}
	r.Method = e.Request.Method
	r.URL = keptURL(e.Request.URL)
	if r.Private {
		r.URL = withoutQuery(r.URL)
	}
	if p.in.config.OffLimits.covers(r.URL) {
		r.URL = offLimitsHost
	}
	if p.capture != nil && r.URL != offLimitsHost {
		p.capture.Note(r)
	}
	if p.in.config.Debug && !r.Private {
		r.SentHeaders = e.Request.Headers
		if e.Request.PostData != "" {
			r.SentBody = e.Request.PostData
		}
	}
	p.requests.LastActivity = time.Now()
	isNavigation := e.RequestID == e.LoaderID
	if f := p.in.frames[e.FrameID]; f != nil && isNavigation {
		f.pending = e.LoaderID
	}
	if redirected {
		return
	}
	isBackground := p.action == nil || p.action.isBackgroundLocked(r)
	if p.action != nil {
		p.action.noteRequestLocked(r)
	}
	if isBackground {
		p.requests.NoteUnprompted(r)
	} else {
		p.action.sent = true
	}
}

// onSent notes that the page has sent something, has opened a socket to do so, or has written to a database.
func (p *Page) onSent(wire.Session, struct{}) {
	if p.action != nil {
		p.action.sent = true
	}
}

type responseEvent struct {
	RequestID string
	Response  traffic.Response
}

func (p *Page) onResponse(session wire.Session, e responseEvent) {
	r := p.requests.Open[e.RequestID]
	if r == nil {
		return
	}
	r.Session = session
	r.Routed = p.in.wasRoutedLocked(r.ID)
	r.Answer(e.Response)
	if p.in.config.Debug {
		r.GotHeaders = e.Response.Headers
	}
}

type requestEndedEvent struct {
	RequestID, ErrorText string
}

func (p *Page) onRequestEnded(session wire.Session, e requestEndedEvent) {
	r := p.requests.Open[e.RequestID]
	if r == nil {
		return
	}
	r.Session = session
	r.Ended = true
	r.Failure = e.ErrorText
	r.Routed = r.Routed || p.in.wasRoutedLocked(r.ID)
	p.readAnswerLocked(r)
	p.requests.LastActivity = time.Now()
	if f := p.in.frames[r.FrameID]; f != nil && f.pending == r.ID {
		if r.Failure != traffic.Aborted {
			// A document or an error page is about to commit, and takes the request from here.
			return
		}
		f.pending = ""
		// A navigation that is answered and then aborted has turned into a download.
		if p.action != nil && r.Status == 200 {
			p.action.expectsDownload = true
		}
	}
	delete(p.requests.Open, r.ID)
}

// dropRequestsLocked forgets the requests of documents that are gone, since the browser reports no end for them.
func (p *Page) dropRequestsLocked(navigated *frame) {
	for id, r := range p.requests.Open {
		f := p.in.frames[r.FrameID]
		leftBehind := f == navigated && r.LoaderID != f.doc.loaderID && r.LoaderID != f.pending
		if r.Ended || f == nil || leftBehind {
			r.Ended = true
			delete(p.requests.Open, id)
		}
	}
}
