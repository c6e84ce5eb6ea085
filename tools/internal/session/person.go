package session

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// AnswerTimeout is how long the user has for an answer.
const AnswerTimeout = 10 * time.Minute

// Person is the state of the questions to a session's user.
type Person struct {
	// Questions holds those that await an answer on the stateless protocol, under the token that the client echoes.
	Questions Store[Question]

	mu    sync.Mutex
	holds map[*hold]struct{}
}

// Question is a question that the client has yet to bring the answer to.
type Question struct {
	// Subject identifies the call and the wording that the answer counts for.
	Subject string
	// Release ends the hold that lasts as long as the question is open.
	Release func()
	// Stopped is set if the question is about a risky press.
	Stopped *StoppedCall
}

// StoppedCall is how far a call had got when it came to a risky press, so that its repetition goes on from there.
type StoppedCall struct {
	// Call identifies the client's call, and Step the one that presses, which may be the same.
	Call, Step string
	Press      browser.Press
	// Approved says that the user had confirmed the tools that --confirm names.
	Approved bool
	// Batch is nil unless the call is a batch.
	Batch *Batch
}

// hold is one question's claim on the browser.
type hold struct {
	released  chan struct{}
	expiry    *time.Timer
	onRelease func()
}

// hold keeps actions waiting until release is called or the answer is overdue. Each question has a hold of its own.
func (p *Person) hold(onRelease func()) (release func()) {
	h := &hold{released: make(chan struct{}), onRelease: onRelease}
	release = func() { p.release(h) }
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.holds == nil {
		p.holds = map[*hold]struct{}{}
	}
	p.holds[h] = struct{}{}
	h.expiry = time.AfterFunc(AnswerTimeout, release)
	return release
}

func (p *Person) release(h *hold) {
	p.mu.Lock()
	_, held := p.holds[h]
	delete(p.holds, h)
	p.mu.Unlock()
	if !held {
		return
	}
	h.expiry.Stop()
	close(h.released)
	h.onRelease()
}

func (p *Person) releaseAll() {
	for _, h := range p.currentHolds() {
		p.release(h)
	}
}

func (p *Person) currentHolds() []*hold {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Keys(p.holds))
}

// Wait returns once no question holds the browser, or ctx ends.
func (p *Person) Wait(ctx context.Context) error {
	for {
		holds := p.currentHolds()
		if len(holds) == 0 {
			return nil
		}
		select {
		case <-holds[0].released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
