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
	var requests []RequestInfo
	for _, r := range locked(p.b, p.requests.Latest) {
		// Concealing comes before Info's cut, which could leave the start of a typed text.
		r.URL = p.concealQuery(r.URL)
		requests = append(requests, r.Info())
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
	r.SentHeaders = p.concealHeaders(r.SentHeaders)
	r.GotHeaders = p.concealHeaders(r.GotHeaders)
	detail := r.Detail(p.conceal(body), limit)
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
	at := strings.IndexAny(address, "?#")
	if at < 0 {
		return address
	}
	return address[:at] + p.conceal(address[at:])
}

// concealHeaders returns a copy, since the log keeps the headers that it was given.
func (p *Page) concealHeaders(headers map[string]string) map[string]string {
	concealed := make(map[string]string, len(headers))
	for name, value := range headers {
		switch strings.ToLower(name) {
		case "referer", "origin", "location":
			concealed[name] = p.concealQuery(value)
		default:
			concealed[name] = p.conceal(value)
		}
	}
	return concealed
}
