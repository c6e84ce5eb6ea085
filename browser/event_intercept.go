package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
)

var blockableKinds = map[string]string{"images": "Image", "fonts": "Font", "media": "Media"}

// interception pauses requests at the browser itself, which sees every target's and every redirect hop.
// Each pause costs a few milliseconds, so it asks only for those that the configuration needs, and with
// allDocuments for every document. In an attached browser it goes to each of our pages and frames instead.
func (in *instance) interception(allDocuments bool) proto.Request {
	c := in.config
	patterns := []wire.Params{{"resourceType": "Document", "requestStage": "Response"}}
	// Only a paused request's challenge reaches us. The browser keeps the forwarder's login for all other requests.
	if allDocuments || c.guardsNavigations() || c.hasAnyLogin() {
		patterns = append(patterns, wire.Params{"resourceType": "Document"})
	}
	for _, kind := range c.Block {
		patterns = append(patterns, wire.Params{"resourceType": blockableKinds[kind]})
	}
	if !c.Hosts.Empty() {
		// This is the kind that the browser gives a link's prefetch.
		patterns = append(patterns, wire.Params{"resourceType": "Fetch"})
	}
	patterns = append(patterns, c.headerPatterns()...)
	patterns = append(patterns, c.OffLimits.patterns()...)
	patterns = append(patterns, in.routePatterns()...)
	if len(c.Logins) > 0 {
		patterns = append(patterns, wire.Params{"urlPattern": "*"})
	} else if c.hasAnyLogin() {
		// A site on the forwarder's own address can make the browser forget that login, by Clear-Site-Data.
		patterns = append(patterns, wire.Params{"urlPattern": "http*://127.0.0.1*"})
	}
	return wire.Command{
		Method: "Fetch.enable",
		Params: wire.Params{"patterns": patterns, "handleAuthRequests": c.hasAnyLogin() || in.isAttached()},
	}
}

// interceptAllDocuments has every request for a document paused. Our pages in an attached browser have that already.
func (in *instance) interceptAllDocuments(ctx context.Context) error {
	if in.isAttached() {
		return nil
	}
	in.pausesAllDocuments.Store(true)
	return in.renewInterception(ctx)
}

// renewInterception sends the patterns again, to a browser that we have started.
func (in *instance) renewInterception(ctx context.Context) error {
	in.intercepting.Lock()
	defer in.intercepting.Unlock()
	return in.call(ctx, in.interception(in.pausesAllDocuments.Load()), nil)
}

type pausedRequest struct {
	RequestID, FrameID, ResourceType, NetworkID string
	Request                                     struct {
		URL, Method string
		Headers     map[string]string
	}
	RedirectedRequestID string
	ResponseStatusCode  int
	ResponseErrorReason string
	ResponseHeaders     []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	// session is the one that has paused the request.
	session wire.Session
}

func (in *instance) proceed(e pausedRequest) {
	command := proto.FetchContinueRequest{RequestID: proto.FetchRequestID(e.RequestID)}
	if e.ResponseStatusCode == 0 && e.ResponseErrorReason == "" {
		command.Headers = in.config.headersFor(e.Request.URL, e.Request.Headers)
	}
	e.session.Post(command)
}

// abort leaves the page as it is, where any other failure would put an error page in its place.
func (in *instance) abort(e pausedRequest) {
	e.session.Post(proto.FetchFailRequest{
		RequestID: proto.FetchRequestID(e.RequestID), ErrorReason: proto.NetworkErrorReasonAborted,
	})
}

// onPaused decides on a paused request, or has that done off the reader if it needs more than the state.
func (in *instance) onPaused(e pausedRequest) {
	f := in.frames[e.FrameID]
	inMainFrame := f != nil && f.parent == nil
	forbidden := in.config.forbids(e.Request.URL)
	switch {
	case in.isOffLimits(e):
		in.stopOffLimitsLocked(f, e)
	case e.ResponseStatusCode != 0 || e.ResponseErrorReason != "":
		in.onDocumentResponse(f, e)
	case inMainFrame && f.page == in.placeholder && e.Request.URL == proxy.LoginURL:
		in.proceed(e)
	case e.ResourceType != "Document":
		in.onResourceRequest(e, forbidden)
	case inMainFrame && f.page.servesBlank:
		in.serveBlank(e)
	case inMainFrame && forbidden:
		in.abort(e)
		f.page.noteBlockedNavigationLocked(e.Request.URL)
	case f != nil && f.page.supervision != nil:
		in.superviseRequestLocked(f, e)
	case forbidden && f == nil:
		in.b.spawn(func() { in.judgeUnknownFrame(e) }, func() { in.abort(e) })
	default:
		in.admitDocumentLocked(e)
	}
}

// admitDocumentLocked passes on a request for a document that the host guard has nothing against.
func (in *instance) admitDocumentLocked(e pausedRequest) {
	if in.config.NoSubmit {
		in.guardSubmissionLocked(e)
		return
	}
	in.routeOrProceedLocked(e)
}

// onResourceRequest stops the kinds of resource that are blocked, and a prefetch of a forbidden page.
func (in *instance) onResourceRequest(e pausedRequest, forbidden bool) {
	isPrefetch := strings.Contains(header(e.Request.Headers, "Sec-Purpose"), "prefetch")
	matches := func(kind string) bool { return blockableKinds[kind] == e.ResourceType }
	if (forbidden && isPrefetch) || slices.ContainsFunc(in.config.Block, matches) {
		in.abort(e)
		return
	}
	in.routeOrProceedLocked(e)
}

// serveBlank answers a request with an empty document, whose icon link keeps the browser from asking for one.
func (in *instance) serveBlank(e pausedRequest) {
	e.session.Post(proto.FetchFulfillRequest{
		RequestID:       proto.FetchRequestID(e.RequestID),
		ResponseCode:    200,
		ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		Body:            []byte("<link rel=icon href=data:,>"),
	})
}

// judgeUnknownFrame decides on a forbidden document for a frame that no event has told of yet.
func (in *instance) judgeUnknownFrame(e pausedRequest) {
	b := in.b
	ctx, cancel := context.WithTimeout(b.life, replyTimeout)
	defer cancel()
	var target struct{ TargetInfo struct{ Type string } }
	err := in.root.Call(ctx, proto.TargetGetTargetInfo{TargetID: proto.TargetTargetID(e.FrameID)}, &target)
	// Only a child frame has no target. Any other doubt blocks.
	_, noTarget := wire.Refusal(err)
	b.update(func() {
		if noTarget || target.TargetInfo.Type == "iframe" {
			in.admitDocumentLocked(e)
			return
		}
		in.abort(e)
		b.noteBlockedHostLocked(hostOf(e.Request.URL))
	})
}

// cancelNavigationLocked deals with a navigation that was stopped: it closes the page if that is a popup with nothing
// else to show. It returns the action that caused the navigation, or nil.
func (p *Page) cancelNavigationLocked() *activity {
	if p.opener != nil && p.main.url == "about:blank" && p.action == nil {
		p.discardLocked()
		return p.openerActionLocked()
	}
	return p.action
}

func (p *Page) noteBlockedNavigationLocked(address string) {
	host := hostOf(address)
	p.b.noteBlockedHostLocked(host)
	if a := p.cancelNavigationLocked(); a != nil {
		a.blocked = addHost(a.blocked, host)
	} else if !p.background {
		p.b.notifyLocked(fmt.Sprintf("A navigation to %s was blocked, as --allowed-host does not include it.", host))
	}
}

// evictIfForbiddenLocked leaves a forbidden document that arrived with no request for the guard to stop.
func (p *Page) evictIfForbiddenLocked() {
	if p.shared {
		// The user's tab keeps what it shows, and stops being shared.
		p.reviewSharingLocked()
		return
	}
	if !p.servesBlank && strings.HasPrefix(p.main.url, "http") && p.in.config.forbids(p.main.url) {
		p.noteBlockedNavigationLocked(p.main.url)
		p.session.Post(proto.PageNavigate{URL: "about:blank"})
	}
}
