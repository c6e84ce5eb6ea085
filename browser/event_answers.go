package browser

import (
	"context"
	"encoding/json"
	"mime"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/traffic"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// answerInterception pauses the answers to a page's scripts. The browser's own log lacks a body that is large, that
// the page reads as a blob, or that it does not read.
func answerInterception() proto.Request {
	return wire.Command{Method: "Fetch.enable", Params: wire.Params{"patterns": []wire.Params{
		{"resourceType": "XHR", "requestStage": "Response"},
		{"resourceType": "Fetch", "requestStage": "Response"},
	}}}
}

// onAnswerPaused takes a copy of a JSON answer that the page's capture wants, and lets the page have it.
func (p *Page) onAnswerPaused(e pausedRequest) {
	id := proto.FetchRequestID(e.RequestID)
	proceed := func() { p.session.Post(proto.FetchContinueRequest{RequestID: id}) }
	capture, r := p.capture, p.requests.Open[e.NetworkID]
	mediaType, _, _ := mime.ParseMediaType(e.responseHeader("Content-Type"))
	length, _ := strconv.Atoi(e.responseHeader("Content-Length"))
	isWanted := capture != nil && r != nil && capture.Entry(r) != nil && !capture.Entry(r).Done
	isJSON := strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
	if !isWanted || !isJSON || e.ResponseStatusCode/100 == 3 || length > traffic.MaxAnswerBytes {
		proceed()
		return
	}
	entry := capture.Entry(r)
	entry.Reading = true
	finishLocked := func(body json.RawMessage) {
		if body != nil {
			r.Status = e.ResponseStatusCode
		}
		capture.Take(entry, body, false)
		proceed()
	}
	p.b.spawn(func() {
		ctx, cancel := context.WithTimeout(p.b.life, traffic.AnswerWait)
		defer cancel()
		// The protocol sends this body in base64, which JSON decodes into bytes.
		var reply struct{ Body []byte }
		// If this fails, the browser's log is asked later.
		_ = p.session.Call(ctx, proto.FetchGetResponseBody{RequestID: id}, &reply)
		body := traffic.JSONOf(strings.ToValidUTF8(string(reply.Body), "\uFFFD"))
		p.b.update(func() { finishLocked(body) })
	}, func() { finishLocked(nil) })
}

// readAnswerLocked asks the browser's log for a body that the page's capture wants. That must happen at once, since
// the log drops a document's bodies when the page navigates.
func (p *Page) readAnswerLocked(r *request) {
	capture := p.capture
	if capture == nil {
		return
	}
	entry := capture.Entry(r)
	if entry == nil || entry.Reading || entry.Done {
		return
	}
	// The copy may be read without the lock.
	seen := *r
	if seen.Status == 0 {
		capture.Take(entry, nil, seen.Ended)
		return
	}
	entry.Reading = true
	takeLocked := func(body json.RawMessage) { capture.Take(entry, body, seen.Ended) }
	p.b.spawn(func() {
		// A body that can't be had is empty, which the capture reports.
		text, _ := p.responseBody(p.b.life, &seen)
		body := traffic.JSONOf(text)
		p.b.update(func() { takeLocked(body) })
	}, func() { takeLocked(nil) })
}
