package tools

import (
	"context"
	"sync"
	"time"
)

// person is the state of questions to the user.
type person struct {
	// asked holds the calls that await an answer, under the state that the client must echo.
	asked shelf[string]

	mu sync.Mutex
	// free is open while the user has the browser, and nil otherwise.
	free      chan struct{}
	expiry    *time.Timer
	onRelease func()
}

// hold keeps actions waiting until letGo, or until the answer is overdue.
func (p *person) hold(onRelease func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.free != nil {
		onRelease()
		return
	}
	p.free, p.onRelease, p.expiry = make(chan struct{}), onRelease, time.AfterFunc(answerTimeout, p.letGo)
}

func (p *person) letGo() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.free != nil {
		p.expiry.Stop()
		close(p.free)
		p.free = nil
		p.onRelease()
	}
}

func (p *person) wait(ctx context.Context) error {
	p.mu.Lock()
	free := p.free
	p.mu.Unlock()
	if free == nil {
		return nil
	}
	select {
	case <-free:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
