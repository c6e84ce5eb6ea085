package browser

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/traffic"
)

const (
	// firstRequestWait is how long a page gets to make a request that its capture wants.
	firstRequestWait = 2 * time.Second
	// answersWait bounds the wait for a page that always has such a request open.
	answersWait = 20 * time.Second
)

// Captured is the JSON that a page's own requests have got.
type Captured = traffic.Captured

// Capture starts to keep the JSON answers to those of the page's own requests whose address matches a pattern, in
// which * is anything. With sinceLoad, the current document's earlier requests count too. The caller must call stop.
func (p *Page) Capture(pattern string, sinceLoad bool) (stop func()) {
	capture := traffic.NewCapture(pattern)
	p.b.update(func() {
		p.capture = capture
		if sinceLoad {
			capture.NoteSince(&p.requests, p.main.doc.request)
		}
	})
	// In an attached browser the host guard has the page's one interception, so the browser's log must do.
	intercepts := !p.in.isAttached()
	if intercepts {
		p.session.Post(answerInterception())
	}
	return func() {
		if intercepts {
			p.session.Post(proto.FetchDisable{})
		}
		p.b.update(func() { p.capture = nil })
	}
}

// Captured waits for the answers that are on their way, and returns all since Capture, which must not have stopped.
func (p *Page) Captured(ctx context.Context) (Captured, error) {
	if _, err := p.b.await(ctx, firstRequestWait, func() bool { return !p.capture.IsEmpty() }); err != nil {
		return Captured{}, err
	}
	if err := p.awaitAnswers(ctx); err != nil {
		return Captured{}, err
	}
	return locked(p.b, func() Captured { return p.capture.Result() }), nil
}

// awaitAnswers returns once the page's capture, if it has one, would lose nothing by a navigation. It polls, since no
// event tells of a body that the page does not read.
func (p *Page) awaitAnswers(ctx context.Context) error {
	return poll(ctx, answersWait, func() (bool, error) {
		var open []*traffic.CaptureEntry
		p.b.update(func() {
			if p.capture != nil {
				open = p.capture.Open()
			}
			for _, entry := range open {
				p.readAnswerLocked(entry.Request)
			}
		})
		return len(open) == 0, nil
	})
}
