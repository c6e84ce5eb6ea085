package tools

import (
	"sync"
	"time"
)

// idleWatch runs a function once no call has run for a while.
type idleWatch struct {
	mu      sync.Mutex
	timeout time.Duration
	timer   *time.Timer
	calls   int
	last    time.Time
}

func (w *idleWatch) start(timeout time.Duration, onIdle func()) {
	if timeout <= 0 {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timeout = timeout
	w.timer = time.AfterFunc(timeout, func() {
		// The lock makes a call that arrives now wait for the close, and then start afresh.
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.timer != nil && w.calls == 0 && time.Since(w.last) >= timeout {
			onIdle()
		}
	})
}

func (w *idleWatch) busy() (done func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls++
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.calls, w.last = w.calls-1, time.Now(); w.timer != nil {
			w.timer.Reset(w.timeout)
		}
	}
}

func (w *idleWatch) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
}
