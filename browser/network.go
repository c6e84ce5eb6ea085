package browser

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const (
	maxOpenRequests = 2000
	maxKeptRequests = 500
	maxKeptBody     = 64 << 10
)

// request follows one request through its redirects. The Browser's mu guards its fields.
type request struct {
	id, loaderID, frameID string
	index                 int
	session               wire.Session
	kind, method, url     string
	started, answered     time.Time
	ended                 bool
	status                int
	mimeType, failure     string
	retryAfter            string
	// small says that the whole body is known to be short, so it came with the headers.
	small bool
	// afterInput says that it began amid an action on its document, not with that document's load.
	afterInput bool
	// pdf is the saved copy of a PDF that was navigated to.
	pdf *Download
	// The rest is kept only for debugging.
	sentHeaders, gotHeaders map[string]string
	sentBody                string
}

// route is what the requests of one poll have in common.
func (r *request) route() string { return r.method + " " + withoutQuery(r.url) }

// traffic is what a page has on the network.
type traffic struct {
	requests    map[string]*request
	recent      []*request
	lastRequest int
	lastTraffic time.Time
	// unprompted holds the latest requests that began while no action ran.
	unprompted []*request
}

func header(headers map[string]string, name string) string {
	for key, value := range headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (p *Page) onRequest(session wire.Session, e struct {
	RequestID, LoaderID, FrameID, Type string
	Request                            struct {
		URL, Method, PostData string
		Headers               map[string]string
	}
},
) {
	// A worker's script has no loader, and its end is reported to the worker alone.
	if !strings.HasPrefix(e.Request.URL, "http") || e.LoaderID == "" {
		return
	}
	r, redirected := p.requests[e.RequestID]
	if !redirected {
		if len(p.requests) >= maxOpenRequests {
			// A response that the page never reads is never reported as ended.
			maps.DeleteFunc(p.requests, func(_ string, old *request) bool {
				return old.kind != "Document" && old.index < p.lastRequest-maxOpenRequests/2
			})
		}
		p.lastRequest++
		r = &request{id: e.RequestID, loaderID: e.LoaderID, frameID: e.FrameID, index: p.lastRequest, session: session, kind: e.Type, started: time.Now()}
		p.requests[r.id], p.recent = r, bounded(p.recent, maxKeptRequests, r)
	}
	if f := p.in.frames[e.FrameID]; f != nil && e.RequestID == e.LoaderID {
		f.pending = e.LoaderID
	}
	r.method, r.url, p.lastTraffic = e.Request.Method, keptURL(e.Request.URL), time.Now()
	if p.in.config.Debug {
		r.sentHeaders, r.sentBody = e.Request.Headers, cmp.Or(e.Request.PostData, r.sentBody)
	}
	switch {
	case redirected:
	case p.action != nil:
		p.action.noteRequest(r)
	case r.kind == "XHR" || r.kind == "Fetch":
		p.unprompted = bounded(p.unprompted, 50, r)
	}
}

func (p *Page) onResponse(session wire.Session, e struct {
	RequestID string
	Response  struct {
		Status   int
		MimeType string
		Headers  map[string]string
	}
},
) {
	r := p.requests[e.RequestID]
	if r == nil {
		return
	}
	r.session, r.answered, r.status, r.mimeType = session, time.Now(), e.Response.Status, e.Response.MimeType
	r.retryAfter = Clip(header(e.Response.Headers, "Retry-After"), 100)
	length, err := strconv.Atoi(header(e.Response.Headers, "Content-Length"))
	r.small = (err == nil && length <= 16<<10) || r.status == 204
	if p.in.config.Debug {
		r.gotHeaders = e.Response.Headers
	}
}

func (p *Page) onRequestEnded(session wire.Session, e struct{ RequestID, ErrorText string }) {
	r := p.requests[e.RequestID]
	if r == nil {
		return
	}
	r.session, r.ended, r.failure, p.lastTraffic = session, true, e.ErrorText, time.Now()
	f := p.in.frames[r.frameID]
	if f != nil && f.pending == r.id {
		if r.failure != aborted {
			// A document or an error page is about to commit, and takes the request from here.
			return
		}
		f.pending = ""
		if p.action != nil && r.status == 200 {
			p.action.downloadDue = true
		}
	}
	delete(p.requests, r.id)
}

const aborted = "net::ERR_ABORTED"

// dropRequestsOf forgets the requests of documents that are gone, since the browser reports no end for them.
func (p *Page) dropRequestsOf(navigated *frame) {
	for id, r := range p.requests {
		f := p.in.frames[r.frameID]
		if r.ended || f == nil || (f == navigated && r.loaderID != f.doc.loaderID && r.loaderID != f.pending) {
			r.ended = true
			delete(p.requests, id)
		}
	}
}

// isPoll says whether a request repeats what the page was doing by itself. The caller holds mu.
func (a *action) isPoll(r *request) bool {
	route := r.route()
	renews := func(open *request) bool {
		// Two quick posts to one endpoint are more likely two different things.
		return open.route() == route && (open.ended || open.small) && (r.method == "GET" || time.Since(open.started) > time.Second)
	}
	if at := slices.IndexFunc(a.inFlight, renews); at >= 0 {
		a.inFlight[at] = r
		return true
	}
	if !a.settling {
		return false
	}
	repeats := func(earlier []*request) (count int) {
		for _, other := range earlier {
			if other.route() == route && r.started.Sub(other.started) < 5*time.Second {
				count++
			}
		}
		return count
	}
	return repeats(a.page.unprompted) >= 2 || repeats(a.requests) >= 5
}
