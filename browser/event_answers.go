package browser

import (
	"encoding/json"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/traffic"
)

// readAnswerLocked asks for the body of a request that the page's capture wants. That must happen at once, since the
// browser drops a document's bodies when the page navigates.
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
