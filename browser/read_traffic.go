package browser

import (
	"context"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/traffic"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// ConsoleLine is a console message, an uncaught exception or a complaint of the browser's.
type ConsoleLine = traffic.ConsoleLine

// RequestInfo summarises a request.
type RequestInfo = traffic.RequestInfo

// RequestDetail is a request in full, less its credentials.
type RequestDetail = traffic.RequestDetail

// Console returns the page's latest console lines. It needs Config.Debug.
func (p *Page) Console() []ConsoleLine {
	lines := locked(p.b, func() []ConsoleLine { return p.console.Lines(p.main.doc.loaderID) })
	for i := range lines {
		lines[i].Text = p.conceal(lines[i].Text)
		lines[i].Source = p.concealQuery(lines[i].Source)
	}
	return lines
}

// Requests returns the page's latest requests, oldest first.
func (p *Page) Requests() []RequestInfo {
	requests := locked(p.b, p.requests.List)
	for i := range requests {
		requests[i].URL = p.concealQuery(requests[i].URL)
	}
	return requests
}

// Request returns one of Requests in full, with at most limit characters of each body. It needs Config.Debug.
func (p *Page) Request(ctx context.Context, index, limit int) (RequestDetail, error) {
	r := locked(p.b, func() *request { return p.requests.Find(index) })
	if r == nil {
		return RequestDetail{}, fault.Errorf(fault.NotFound,
			"request %d is not among this page's latest %d. List the requests again", index, traffic.MaxKept)
	}
	body, err := p.responseBody(ctx, r)
	r.URL = p.concealQuery(r.URL)
	r.SentBody = p.conceal(r.SentBody)
	detail := r.Detail(p.conceal(body), limit)
	for name, value := range detail.RequestHeaders {
		detail.RequestHeaders[name] = p.concealQuery(value)
	}
	if _, refused := wire.Refusal(err); refused {
		detail.Note = "The browser no longer holds the response body."
	} else if err != nil {
		return detail, err
	}
	return detail, context.Cause(ctx)
}

// conceal hides what a person has typed, which a page may go on sending after they have handed it back.
func (p *Page) conceal(text string) string {
	if p.in.config.Conceal == nil {
		return text
	}
	return p.in.config.Conceal(text)
}

// concealQuery leaves the host and the path alone, where a typed word would match by chance.
func (p *Page) concealQuery(address string) string {
	start, query, found := strings.Cut(address, "?")
	if !found {
		return address
	}
	return start + "?" + p.conceal(query)
}
