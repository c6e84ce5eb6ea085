package browser

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/route"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// routePatterns pause the requests that a route may match.
func (in *instance) routePatterns() (patterns []wire.Params) {
	for _, wildcard := range in.b.routes.Wildcards() {
		patterns = append(patterns, wire.Params{"urlPattern": wildcard})
	}
	return patterns
}

// routeSetup keeps the memory cache and service workers from answering a request before a route has seen it.
func (in *instance) routeSetup(hasRoutes bool) []proto.Request {
	return []proto.Request{
		proto.NetworkSetCacheDisabled{CacheDisabled: hasRoutes},
		proto.NetworkSetBypassServiceWorker{Bypass: hasRoutes || in.config.guardsNavigations()},
	}
}

// routeOrProceedLocked is the last step for a request that the guards have let through.
func (in *instance) routeOrProceedLocked(e pausedRequest) {
	if !in.mayRouteLocked(e) {
		in.proceed(e)
		return
	}
	request := route.Request{
		Method:         e.Request.Method,
		URL:            e.Request.URL,
		Origin:         header(e.Request.Headers, "Origin"),
		AsksForMethod:  header(e.Request.Headers, "Access-Control-Request-Method"),
		AsksForHeaders: header(e.Request.Headers, "Access-Control-Request-Headers"),
		IsScript:       e.ResourceType == "Script",
		NearSecret:     in.isNearSecretLocked(e),
	}
	matched, found := in.b.routes.Match(request)
	if !found {
		in.proceed(e)
		return
	}
	in.routed = bounded(in.routed, maxKeptRequests, routedHop{requestID: e.NetworkID, url: request.URL})
	what := "aborted"
	if matched.Abort {
		id := proto.FetchRequestID(e.RequestID)
		e.session.Post(proto.FetchFailRequest{RequestID: id, ErrorReason: proto.NetworkErrorReasonFailed})
	} else {
		what = fulfil(e, matched.Answer(request))
	}
	if !request.IsPreflight() {
		address, _, _ := strings.Cut(request.URL, "?")
		in.b.routeHits.add(fmt.Sprintf("%s %s (%s)", request.Method, Clip(address, 150), what))
	}
}

// fulfil sends an answer, and describes it.
func fulfil(e pausedRequest, answer route.Answer) string {
	var headers []wire.Params
	for name, value := range answer.Headers {
		headers = append(headers, wire.Params{"name": name, "value": value})
	}
	e.session.Post(wire.Command{Method: "Fetch.fulfillRequest", Params: wire.Params{
		"requestId":    e.RequestID,
		"responseCode": answer.Status,
		// The browser refuses a status that it has no phrase for, and the request would stay paused.
		"responsePhrase":  cmp.Or(http.StatusText(answer.Status), "Routed"),
		"responseHeaders": headers,
		"body":            append([]byte{}, answer.Body...),
	}})
	if answer.Withheld != "" {
		return fmt.Sprintf("%d without the route's body and headers, as %s", answer.Status, answer.Withheld)
	}
	return fmt.Sprint(answer.Status)
}

// mayRouteLocked leaves a request alone if a later guard would refuse it, or if it is a person's.
func (in *instance) mayRouteLocked(e pausedRequest) bool {
	c := in.config
	address := e.Request.URL
	f := in.frames[e.FrameID]
	switch {
	case !strings.HasPrefix(address, "http"):
		return false
	case c.StrictHosts && !c.allowsEgress(hostPort(address)):
		return false
	case e.ResourceType == "Document" && !c.Hosts.AllowsRaw(address):
		return false
	case f == nil:
		return !in.b.isPersonsLocked()
	}
	return !f.page.isPrivateLocked() && !f.page.isUsersTurnLocked()
}

// isNearSecretLocked says whether an answer could get at a secret. Even data can, if the page puts it in its markup,
// and so can a redirect, which passes a form on.
func (in *instance) isNearSecretLocked(e pausedRequest) bool {
	c := in.config
	if len(c.SecretHosts) == 0 {
		return false
	}
	f := in.frames[e.FrameID]
	if f == nil || c.isSecretHost(e.Request.URL) || c.isSecretHost(header(e.Request.Headers, "Referer")) {
		return true
	}
	isAskedFor := e.ResourceType == "Document" && f.parent == nil && f.page.leaving
	if isAskedFor && e.Request.Method == http.MethodGet && e.RedirectedRequestID == "" {
		return false
	}
	for p := f.page; p != nil; p = p.opener {
		if p.showsSecretHostLocked() {
			return true
		}
	}
	return false
}

// showsSecretHostLocked also counts a document that is on its way, whose first requests may come before word of it.
func (p *Page) showsSecretHostLocked() bool {
	c := p.in.config
	for _, f := range p.main.subtreeLocked() {
		coming := p.requests.Open[f.pending]
		if c.isSecretHost(f.url) || (coming != nil && c.isSecretHost(coming.URL)) {
			return true
		}
	}
	return false
}
